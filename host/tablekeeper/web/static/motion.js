// Shows on the stage what has just changed. The page is always drawn as it is now, and these only lead up to it:
//   data-enter="key"   gets the class "entering" when its key is new
//   data-count="key"   is a number, which counts up or down from what it was
//   data-walks="key"   goes along its svg's data-path to the index data-at, or with data-lift through that x
// A redraw replaces elements, so each motion is kept by its key, and goes on in the new element.
const ENTERING_MS = 6000;
const COUNT = { delayMs: 700, lengthMs: 1200 };
const STEP_MS = 260;
const LIFT_MS = 2000;
const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const all = (attribute) => [...document.querySelectorAll(`#live [data-${attribute}]`)];
let known = new Map();
let match;

function noteChanges() {
  const live = document.getElementById("live");
  // Nothing is played again after a reload or an undo.
  const isStill = live.dataset.match !== match || live.querySelector("[data-still]");
  const present = new Map();
  match = live.dataset.match;
  const track = (key, value) => {
    const last = known.get(key);
    const change = { value, from: last?.value, atMs: isStill ? -Infinity : performance.now() };
    present.set(key, last?.value === value && !isStill ? last : change);
    return { from: present.get(key).from, ageMs: performance.now() - present.get(key).atMs };
  };
  for (const element of all("enter")) enter(element, track(`enter ${element.dataset.enter}`, true));
  for (const element of all("count")) count(element, track(`count ${element.dataset.count}`, (element.total ??= Number(element.textContent))));
  for (const element of all("walks")) walk(element, track(`walks ${element.dataset.walks}`, Number(element.dataset.at)));
  known = present;
}

function isFresh(element, ageMs, lengthMs) {
  const wasSeen = element.hasBeenMoved;
  element.hasBeenMoved = true;
  return !wasSeen && ageMs < lengthMs;
}

function enter(element, { ageMs }) {
  if (!isFresh(element, ageMs, ENTERING_MS)) return;
  element.style.setProperty("--begun", `${-Math.round(ageMs)}ms`);
  element.classList.add("entering");
  if (ageMs < 50) element.dispatchEvent(new Event("entered", { bubbles: true }));
}

function count(element, { from, ageMs }) {
  if (from === undefined || reduced.matches || !isFresh(element, ageMs, COUNT.delayMs + COUNT.lengthMs)) return;
  const startMs = performance.now() - ageMs + COUNT.delayMs;
  const step = () => {
    const share = Math.min(Math.max((performance.now() - startMs) / COUNT.lengthMs, 0), 1);
    element.textContent = Math.round(from + share * (element.total - from));
    if (share < 1 && element.isConnected) requestAnimationFrame(step);
  };
  step();
}

function walk(element, { from, ageMs }) {
  const { at, lift } = element.dataset;
  const lengthMs = lift ? LIFT_MS : STEP_MS * Math.min(Math.abs(at - from), 8);
  if (from === undefined || reduced.matches || !isFresh(element, ageMs, lengthMs)) return;
  const path = JSON.parse(element.closest("svg").dataset.path);
  const [start, end] = [path[from], path[at]];
  const stairs = path.slice(Math.min(from, at), Math.max(from, at) + 1);
  const onFoot = (from < at ? stairs : stairs.reverse()).flatMap(([x, y], index, steps) => {
    const next = steps[index + 1];
    return next ? [[x, y], [(x + next[0]) / 2, Math.min(y, next[1]) - 12]] : [[x, y]];
  });
  const places = lift ? [start, [lift, start[1]], [lift, (start[1] + end[1]) / 2], [lift, end[1]], end] : onFoot;
  const frames = places.map(([x, y]) => ({ transform: `translate(${x - end[0]}px, ${y - end[1]}px)` }));
  element.animate(frames, lengthMs).currentTime = ageMs;
}

document.addEventListener("drawn", noteChanges);
noteChanges();
