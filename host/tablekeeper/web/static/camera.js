// Keeps each canvas[data-camera] showing the camera's newest picture.
import { post } from "./controls.js";

const FRAME_MS = 150;
const PATIENCE_MS = 5000;
const RECENT_MS = 6000;
let recent = [];
let picture;
let dragStart;

// As shares of the picture's width and height.
export function pointOn(canvas, event) {
  const box = canvas.getBoundingClientRect();
  const within = (share) => Math.min(Math.max(share, 0), 1);
  return [within((event.clientX - box.left) / box.width), within((event.clientY - box.top) / box.height)];
}

function paint() {
  const canvas = document.querySelector("canvas[data-camera]");
  if (!canvas) return;
  // An old picture must not pass for a live one.
  if (!picture) return canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    [canvas.width, canvas.height] = [picture.width, picture.height];
  }
  canvas.getContext("2d").drawImage(picture, 0, 0);
  canvas.style.setProperty("--aspect", picture.width / picture.height);
  canvas.dataset.live = "";
}

// The last few seconds, as JPEG blobs.
export function recentPictures() {
  return recent.filter(({ atMs }) => performance.now() - atMs < RECENT_MS).map(({ blob }) => blob);
}

async function fetchPicture() {
  try {
    const response = await fetch(document.body.dataset.picture ?? "/page/camera/picture.jpg", { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status !== 200) return null;
    const blob = await response.blob();
    recent = [...recent.slice(-RECENT_MS / FRAME_MS), { blob, atMs: performance.now() }];
    return await createImageBitmap(blob);
  } catch {
    return null;
  }
}

async function refresh() {
  const wanted = !document.hidden && document.querySelector("canvas[data-camera]");
  const next = wanted ? await fetchPicture() : null;
  picture?.close();
  picture = next;
  paint();
  setTimeout(refresh, FRAME_MS);
}

document.addEventListener("drawn", paint);

// On the press and not the click, since the countdown redraws its buttons every second.
for (const kind of ["pointerdown", "click"]) {
  document.addEventListener(kind, ({ target }) => {
    const isButton = target.closest("button") && !target.closest("[data-bench]");
    if (isButton && document.querySelector("[data-counting]")) post("/page/camera/stop");
  });
}

document.addEventListener("pointerdown", (event) => {
  dragStart = event.target.matches("canvas[data-drag]") ? pointOn(event.target, event) : null;
});

document.addEventListener("pointerup", (event) => {
  const canvas = document.querySelector("canvas[data-drag]");
  if (dragStart && canvas) post("/page/camera/bench", { drag: [dragStart, pointOn(canvas, event)] });
  dragStart = null;
});

refresh();
