// Short sounds for a screen that has no voice. Each note is a pitch in hertz and a length in seconds.
const TUNES = {
  read: [[880, 0.07]],
  refused: [[220, 0.16], [175, 0.3]],
  won: [[660, 0.1], [880, 0.22]],
  bell: [[659, 0.45], [523, 0.7]],
  coins: [[1319, 0.07], [1760, 0.07], [1319, 0.07], [1760, 0.3]],
  finished: [[523, 0.14], [659, 0.14], [784, 0.14], [1047, 0.6]],
};
const LOUDNESS = 0.3;
let audio;

export function wakeSounds() {
  // Otherwise an iPhone's silent switch mutes them.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  (audio ??= new AudioContext()).resume();
}

export function playSound(name) {
  if (!name) return;
  wakeSounds();
  // Until the page has been tapped, notes would pile up and then all sound at once.
  if (audio.state !== "running" && navigator.userActivation?.hasBeenActive === false) return;
  let atS = audio.currentTime;
  for (const [hertz, lengthS] of TUNES[name]) {
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: hertz });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(LOUDNESS, atS).exponentialRampToValueAtTime(0.001, atS + 2 * lengthS);
    tone.connect(volume).connect(audio.destination);
    tone.start(atS);
    tone.stop(atS + 2 * lengthS);
    atS += lengthS;
  }
}
