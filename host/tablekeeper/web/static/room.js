// The room's page: keeps its slots current, and proposes or takes the clicks on the box's corners.
import { pointOn } from "./camera.js";

const POLL_MS = 300;
const PROPOSAL_MS = 1500;
const PATIENCE_MS = 10000;
const RESET_CONTENT = 205;
const statusUrl = document.querySelector("[data-status]")?.dataset.status;
const shown = new Map();

function fill(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const { dataset: { slot }, innerHTML } of template.content.querySelectorAll("[data-slot]")) {
    const place = document.querySelector(`[data-slot="${slot}"]`);
    if (place && shown.get(slot) !== innerHTML) place.innerHTML = innerHTML;
    shown.set(slot, innerHTML);
  }
}

// A hidden tab does not ask, and so gives the camera back to the match.
async function poll() {
  try {
    const response = document.hidden ? null : await fetch(statusUrl, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response?.status === RESET_CONTENT) return location.reload();
    if (response?.ok) fill(await response.text());
  } catch {
    shown.delete("health");
    document.querySelector('[data-slot="health"]').textContent = document.body.dataset.offline;
  }
  setTimeout(poll, POLL_MS);
}

function takeCorners(canvas) {
  const corners = [0, 1, 2, 3].map((corner) => [0, 1].map((axis) => canvas.closest("form").elements[`corners[${corner}][${axis}]`]));
  const isSet = (corner) => corner.every((input) => input.value !== "");
  let isByHand = false;

  function draw() {
    const dots = corners.filter(isSet).map(([x, y]) => {
      const dot = Object.assign(document.createElement("span"), { className: "c-corner" });
      Object.assign(dot.style, { left: `${x.value}%`, top: `${y.value}%` });
      return dot;
    });
    document.getElementById("corners").replaceChildren(...dots);
  }

  // Until a person sets a corner, they follow the box.
  async function propose() {
    const answer = document.hidden ? null : await fetch("/room/corners").catch(() => null);
    const proposed = answer?.ok ? await answer.json() : [];
    if (isByHand) return;
    proposed.forEach((point, corner) => point.forEach((share, axis) => (corners[corner][axis].value = share.toFixed(2))));
    draw();
    setTimeout(propose, PROPOSAL_MS);
  }

  // Once all four are set, a click moves the nearest.
  canvas.addEventListener("click", (event) => {
    isByHand = true;
    const point = pointOn(canvas, event).map((share) => 100 * share);
    const away = ([x, y]) => Math.hypot(x.value - point[0], y.value - point[1]);
    const corner = corners.find((each) => !isSet(each)) ?? [...corners].sort((a, b) => away(a) - away(b))[0];
    corner.forEach((input, axis) => (input.value = point[axis].toFixed(2)));
    draw();
  });
  corners.flat().forEach((input) => input.addEventListener("input", () => ((isByHand = true), draw())));
  propose();
}

if (statusUrl) poll();
document.querySelectorAll("canvas[data-corners]").forEach(takeCorners);
