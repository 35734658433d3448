// Sends the phone's camera to the table, a frame at a time. Whatever fails is tried again, for as long as the page is open.
import { acceptInvitation, pause, send, stayAwake } from "./lending.js";

const RETRY_MS = 1000;
const STALLED_MS = 3000;
const QUALITY = 0.85;
const panel = document.getElementById("phone-camera");
const video = panel.querySelector("video");
const lens = document.getElementById("lens");
const canvas = document.createElement("canvas");
const [width, height] = JSON.parse(panel.dataset.size);
let shown = { time: -1, atMs: 0 };

function say(message, good = false) {
  const notice = document.getElementById("seeing");
  if (notice.textContent !== message) notice.textContent = message;
  notice.classList.toggle("c-seen", good);
}

function closeCamera() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}

async function openCamera() {
  closeCamera();
  const chosen = localStorage.getItem("lens");
  const which = chosen ? { deviceId: { exact: chosen } } : { facingMode: "environment" };
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width, height, frameRate: 15, ...which } });
    await video.play();
  } catch {
    localStorage.removeItem("lens");
    closeCamera();
    say(panel.dataset.refused);
    return;
  }
  shown = { time: -1, atMs: performance.now() };
  await offerLenses();
}

// An iPhone's "Dual" cameras change lenses by themselves, which would move the picture.
async function offerLenses() {
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const open = video.srcObject.getVideoTracks()[0].getSettings().deviceId;
  lens.replaceChildren(...cameras.map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === open)));
  lens.parentElement.hidden = cameras.length < 2;
  const plain = cameras.find(({ label }) => /^(Back Camera|背面カメラ)$/.test(label));
  if (plain && plain.deviceId !== open && !localStorage.getItem("lens")) chooseLens(plain.deviceId);
}

function chooseLens(deviceId) {
  localStorage.setItem("lens", deviceId);
  closeCamera();
}

// A browser turns the video with the screen, and a phone that lies flat turns its screen at a touch. This undoes that.
function frame() {
  const zoom = Math.min(1, Math.max(width, height) / Math.max(video.videoWidth, video.videoHeight));
  const sides = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * zoom));
  let turnDeg = screen.orientation?.angle ?? window.orientation ?? 0;
  if (sides[0] < sides[1] === (turnDeg % 180 === 0)) turnDeg -= 90;
  [canvas.width, canvas.height] = [Math.max(...sides), Math.min(...sides)];
  const pen = canvas.getContext("2d");
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((turnDeg * Math.PI) / 180);
  pen.drawImage(video, -sides[0] / 2, -sides[1] / 2, ...sides);
  // Android can put off toBlob for four seconds.
  const text = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

// How long until the next step.
async function step() {
  if (document.hidden) return RETRY_MS;
  const refusal = location.hash && (await acceptInvitation("/page/camera/accept"));
  if (refusal) return say(refusal), RETRY_MS;
  await stayAwake();
  const track = video.srcObject?.getVideoTracks()[0];
  const hasNewFrame = track?.readyState === "live" && !track.muted && video.videoWidth && video.currentTime !== shown.time;
  if (!hasNewFrame) {
    if (!track || performance.now() - shown.atMs > STALLED_MS) await openCamera();
    return video.srcObject ? 50 : RETRY_MS;
  }
  shown = { time: video.currentTime, atMs: performance.now() };
  const answer = await send("/page/camera/frame", frame());
  say(answer.message, answer.good);
  return answer.pause_ms ?? RETRY_MS;
}

async function run() {
  for (;;) {
    const beganMs = performance.now();
    const periodMs = await step().catch(() => (say(panel.dataset.away), RETRY_MS));
    await pause(periodMs - (performance.now() - beganMs));
  }
}

lens.addEventListener("change", () => chooseLens(lens.value));
if (navigator.mediaDevices) run();
else say(panel.dataset.insecure);
