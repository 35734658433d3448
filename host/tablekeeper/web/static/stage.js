// Keeps the stage fitted to its screen, awake, and free of controls while nobody touches it.
import "./motion.js";
import { recentPictures } from "./camera.js";

const IDLE_MS = 5000;
const TONIGHT_MS = 15000;
const SHRINK = 0.93;
const SMALLEST_PX = 6;
const REPLAY = { frameMs: 200, holdMs: 2500 };
const byId = (id) => document.getElementById(id);
let idleTimer;
let tonight = "";
let replayTimer;

const overflows = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1;

// Text in a data-fit box gets smaller until all of it shows. A word is broken only if that is not enough.
function fit() {
  for (const box of [...document.querySelectorAll("[data-fit]")].reverse()) {
    box.style.fontSize = box.style.overflowWrap = box.style.wordBreak = "";
    const fullPx = parseFloat(getComputedStyle(box).fontSize);
    for (let sizePx = fullPx * SHRINK; overflows(box) && sizePx > SMALLEST_PX; sizePx *= SHRINK) {
      box.style.fontSize = `${sizePx}px`;
      if (sizePx < 0.55 * fullPx) Object.assign(box.style, { overflowWrap: "anywhere", wordBreak: "normal" });
    }
  }
}

function showTonight() {
  const list = document.querySelector("[data-tonight]");
  if (list) list.innerHTML = tonight;
  fit();
  // The oldest give way, so that the rest stay readable.
  while (list && overflows(list) && list.children.length > 1) list.lastElementChild.remove();
}

// Other tables' results arrive with no change at this one.
async function fetchTonight() {
  const response = document.querySelector("[data-tonight]") && (await fetch("/page/stage/tonight").catch(() => null));
  if (!response?.ok) return;
  tonight = await response.text();
  showTonight();
}

// The last seconds of the carry, a little slower than they happened.
async function replayFall() {
  const frames = recentPictures();
  const replay = byId("replay");
  const canvas = replay.querySelector("canvas");
  clearTimeout(replayTimer);
  const show = async () => {
    replay.hidden = !frames.length;
    if (replay.hidden) return;
    const picture = await createImageBitmap(frames.shift());
    [canvas.width, canvas.height] = [picture.width, picture.height];
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
    replayTimer = setTimeout(show, frames.length ? REPLAY.frameMs : REPLAY.holdMs);
  };
  show();
}

async function stayAwake() {
  if (document.hidden) return;
  // Browsers offer it only over HTTPS, or on the server's own machine.
  const lock = await navigator.wakeLock?.request("screen").catch(() => null);
  byId("may-sleep").hidden = Boolean(lock);
}

function showControls() {
  document.body.classList.remove("idle");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => document.body.classList.add("idle"), IDLE_MS);
}

document.addEventListener("click", ({ target }) => {
  const isSwitch = target.closest("#full-screen");
  if (document.fullscreenElement && isSwitch) document.exitFullscreen();
  else if (isSwitch || !target.closest("button, a")) document.documentElement.requestFullscreen?.().catch(() => {});
  if (!byId("may-sleep").hidden) stayAwake();
});
document.addEventListener("drawn", () => {
  showTonight();
  fetchTonight();
});
document.addEventListener("entered", ({ target }) => "fall" in target.dataset && replayFall());
document.addEventListener("visibilitychange", stayAwake);
for (const kind of ["pointermove", "pointerdown", "keydown"]) document.addEventListener(kind, showControls);
addEventListener("resize", showTonight);
setInterval(fetchTonight, TONIGHT_MS);
byId("full-screen").hidden = !document.fullscreenEnabled;
stayAwake();
showControls();
fit();
