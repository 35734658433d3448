// Says what the table announces, with one of the browser's offline voices, or else plays a short sound.
// The server chooses the words, and lets only one screen listen.
import { playSound, wakeSounds } from "./sounds.js";

const NEXT_LEVEL = { off: "full", full: "short", short: "off" };
const SILENCE_MS = 25000;
const RETRY_MS = 1000;
const NOTE_MS = 10000;
// Some browsers never report the end of a sentence.
const LONGEST_MS = { sentence: 2000, character: 250 };
const button = document.getElementById("voice");
const words = button.dataset;
const language = document.documentElement.lang;
const storeKey = `voice ${new URLSearchParams(location.search).get("table") ?? "main"}`;
const screenId = (sessionStorage.screen ??= String(Math.random()).slice(2));
const failedVoices = new Set();
let level = sessionStorage.getItem(storeKey) ?? "off";
let source;
let sourceTimer;
let speaking;
let speakingTimer;
let waiting;
let noteTimer;

function offlineVoice() {
  const usable = (voice) => voice.localService && voice.lang.startsWith(language) && !failedVoices.has(voice.name);
  const voices = window.speechSynthesis?.getVoices().filter(usable) ?? [];
  return voices.find((voice) => voice.default) ?? voices[0];
}

function note(message) {
  const line = document.getElementById("voice-note");
  line.textContent = message ?? "";
  line.hidden = !message;
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => (line.hidden = true), NOTE_MS);
}

function showLevel() {
  button.dataset.level = level;
  button.querySelector("span").textContent = level !== "off" && !offlineVoice() ? words.sounds : words[level];
}

// Of those that come while another is being said, only the newest is kept.
function announce(announcement) {
  if (announcement.urgent) hush();
  if (speaking) waiting = announcement;
  else say(announcement);
}

function say(announcement) {
  const voice = offlineVoice();
  if (!voice) return playSound(announcement.sound);
  const utterance = (speaking = new SpeechSynthesisUtterance(announcement.text));
  const finish = () => {
    if (speaking !== utterance) return;
    const next = waiting;
    hush();
    if (next) say(next);
  };
  Object.assign(utterance, { voice, lang: voice.lang, onend: finish });
  utterance.onerror = ({ error }) => {
    if (speaking !== utterance) return;
    if (error === "not-allowed") note(words.tap);
    else if (!["canceled", "interrupted"].includes(error)) {
      // Android lists voices that are not installed.
      failedVoices.add(voice.name);
      waiting ??= announcement;
      explainSilence();
    }
    finish();
  };
  speakingTimer = setTimeout(finish, LONGEST_MS.sentence + LONGEST_MS.character * announcement.text.length);
  speechSynthesis.speak(utterance);
}

function hush() {
  speaking = waiting = undefined;
  clearTimeout(speakingTimer);
  if (window.speechSynthesis?.speaking) speechSynthesis.cancel();
}

function explainSilence() {
  showLevel();
  note(level !== "off" && !offlineVoice() ? words.noVoice : null);
}

function listen(take = false) {
  source?.close();
  clearTimeout(sourceTimer);
  if (level === "off") return;
  const retryIn = (delayMs) => {
    clearTimeout(sourceTimer);
    sourceTimer = setTimeout(listen, delayMs);
  };
  source = new EventSource(`/page/stage/voice?${new URLSearchParams({ screen: screenId, full: level === "full", take })}`);
  retryIn(SILENCE_MS);
  source.onerror = () => {
    source.close();
    delete button.dataset.listening;
    retryIn(RETRY_MS);
  };
  source.onmessage = ({ data }) => {
    retryIn(SILENCE_MS);
    button.dataset.listening = "";
    const message = JSON.parse(data);
    if (message.text) announce(message);
    if (message.taken) {
      choose("off");
      note(words.taken);
    }
  };
}

function choose(chosen) {
  level = chosen;
  sessionStorage.setItem(storeKey, level);
  delete button.dataset.listening;
  hush();
  explainSilence();
  listen(true);
}

button.addEventListener("click", () => {
  choose(NEXT_LEVEL[level]);
  // A browser lets a page make sound only once it has done so within a tap.
  if (level !== "off") say({ text: words[level], sound: "won" });
});
document.addEventListener("click", () => level !== "off" && wakeSounds());
// The voices load late.
window.speechSynthesis?.addEventListener("voiceschanged", explainSilence);
showLevel();
listen();
if (level !== "off" && navigator.userActivation?.hasBeenActive === false) note(words.tap);
