// Keeps #live the same as the table. Every update is whole, so a reconnect needs nothing special.
import { closeDialog, showChosenTabs, showToast } from "./controls.js";
import { steadily } from "./steady.js";

const SILENCE_MS = 25000;
const RETRY_MS = 1000;
const FOCUSABLE = "button:not(:disabled), a[href], input:not([type=hidden])";
const regionsOf = (root) => [...root.querySelectorAll("[data-region]")];
const namesOf = (root) => regionsOf(root).map((region) => region.dataset.region).join();
const drawn = new Map();
let source;
let timer;

function draw(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const next = template.content.firstElementChild;
  const live = document.getElementById("live");
  const fresh = regionsOf(next).map((region) => [region, region.outerHTML]);
  if (next.dataset.match !== live.dataset.match || namesOf(next) !== namesOf(live)) {
    closeDialog();
    live.replaceWith(next);
  } else {
    const focus = noteFocus();
    regionsOf(live).forEach((region, index) => {
      const [replacement, source] = fresh[index];
      if (drawn.get(region.dataset.region) !== source) region.replaceWith(replacement);
    });
    live.dataset.seq = next.dataset.seq;
    showChosenTabs();
    restoreFocus(focus);
  }
  for (const [region, source] of fresh) drawn.set(region.dataset.region, source);
  showChosenTabs();
  announce();
  document.dispatchEvent(new Event("drawn"));
}

function visibleControls(region) {
  return [...(region?.querySelectorAll(FOCUSABLE) ?? [])].filter((control) => control.offsetParent);
}

// Each player's row of counts has a "3", so the words alone do not tell two buttons apart.
const identityOf = (control) => control.id || control.dataset.choose || control.textContent;

function noteFocus() {
  const element = document.activeElement;
  const region = element?.closest("[data-region]");
  return region && { element, name: region.dataset.region, identity: identityOf(element) };
}

// So that someone on the keyboard stays where they were.
function restoreFocus(focus) {
  if (!focus || focus.element.isConnected) return;
  const controls = visibleControls(document.querySelector(`[data-region="${focus.name}"]`));
  const same = controls.find((control) => identityOf(control) === focus.identity);
  (same ?? controls.find((control) => !control.dataset.tab))?.focus({ preventScroll: true });
}

function announce() {
  const words = [...document.querySelectorAll("[data-announce]")].map((line) => line.textContent.trim());
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== words.join(" ")) announcer.textContent = words.join(" ");
  if (words.includes(document.getElementById("toast").textContent)) showToast(null);
}

function connect() {
  disconnect();
  // A browser allows only six connections to a site, so hidden tabs give theirs up.
  if (document.hidden) return;
  source = new EventSource(document.body.dataset.stream ?? "/page/stream");
  timer = setTimeout(lose, SILENCE_MS);
  source.onerror = lose;
  source.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
    document.getElementById("disconnected").hidden = true;
    const html = JSON.parse(data);
    if (html) steadily(() => draw(html));
  };
}

function disconnect() {
  source?.close();
  clearTimeout(timer);
}

function lose() {
  disconnect();
  document.getElementById("disconnected").hidden = false;
  timer = setTimeout(connect, RETRY_MS);
}

document.addEventListener("visibilitychange", connect);
connect();
