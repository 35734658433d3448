// Buttons and forms, driven by their attributes:
//   data-event      an event for the match on the page (on a form: its fields are the event)
//   data-choose     half an event, as {name, value}
//   data-post       any other route, with data-body or the form's fields; data-go names the next page
//   data-auto       a form that is sent by the tap that completes it; "afresh" empties it after a refusal too
//   data-repeats    a button that is meant to be tapped quickly, so a double tap counts twice
//   data-queues     a button whose tap waits for the request before it, and is not dropped
//   data-held       the body that a button sends in place of its own when it is held down
//   data-confirm, data-dialog, data-close, data-back, data-prefer, data-tabs
import { fieldsOf } from "./forms.js";

const DOUBLE_TAP_MS = 400;
const SPILL_MS = 1000;
const HOLD_MS = 1000;
const TOAST_MS = 8000;
const byId = (id) => document.getElementById(id);
let sending = null;
let lastCompletion = { atMs: -Infinity };
let hold = {};
let lastTap = { atMs: -Infinity };
let byPointer = false;
let toastTimer;

export function showToast(message) {
  const toast = byId("toast");
  (document.querySelector("dialog[open]") ?? document.body).append(toast);
  toast.textContent = message ?? "";
  // A refusal is also pushed to every screen, and need not be said twice.
  const shown = !toast.closest("dialog") && byId("announcer")?.textContent.includes(message);
  toast.hidden = !message || shown;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

// The answer's JSON, or null after showing why not.
export async function post(url, body = {}) {
  try {
    const raw = body instanceof Blob;
    const response = await fetch(url, {
      method: "POST",
      headers: raw ? {} : { "Content-Type": "application/json" },
      body: raw ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(raw ? 120000 : 30000),
    });
    const answer = response.status === 413 ? { message: document.body.dataset.tooLarge } : await response.json();
    if (answer?.code === "question") return confirm(answer.message) ? post(url, { ...body, sure: true }) : null;
    showToast(response.ok ? null : answer.message);
    return response.ok ? (answer ?? {}) : null;
  } catch {
    showToast(document.body.dataset.offline);
    return null;
  }
}

function requestOf(control, fields) {
  const data = control.dataset;
  const live = byId("live")?.dataset;
  const after = Number(live?.seq);
  if ("event" in data) return [`/page/enter/${live.match}`, { after, ...(fields ?? JSON.parse(data.event)) }];
  if ("choose" in data) return ["/page/choose", { after, match: live.match, ...(fields ?? JSON.parse(data.choose)) }];
  return [data.post, fields ?? JSON.parse(data.body ?? "{}")];
}

async function send(control, fields) {
  const request = requestOf(control, fields);
  while (sending && "queues" in control.dataset) await sending;
  if (sending || (control.dataset.confirm && !confirm(control.dataset.confirm))) return;
  sending = post(...request).finally(() => (sending = null));
  const answer = await sending;
  // Left complete, it would be sent again by the first tap of the next answer.
  if (control.dataset.auto === "afresh") control.reset();
  if (!answer) return;
  control.dispatchEvent(new Event("accepted"));
  const next = answer.go ?? control.dataset.go;
  if (next) location.assign(next);
  else if (answer.preview) await showPreview(answer.preview);
  else if (control.closest("dialog")) closeDialog();
  else if (control.matches("form[data-auto]")) control.reset();
}

async function showPreview(html) {
  if (!byId("dialog").open) await openDialog("/page/fix");
  showStep("preview", html);
}

function showStep(name, html) {
  for (const step of byId("dialog").querySelectorAll("[data-step]")) {
    step.hidden = step.dataset.step !== name;
    if (step.hidden) continue;
    if (html) step.innerHTML = html;
    step.querySelector(name === "preview" ? "button" : "[open] summary")?.focus();
  }
}

async function openDialog(url) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) return showToast((await response?.json())?.message ?? document.body.dataset.offline);
  closeDialog();
  byId("dialog").innerHTML = await response.text();
  byId("dialog").showModal();
}

export function closeDialog() {
  byId("dialog")?.close();
  // Out of the dialog, before its contents are replaced.
  showToast(null);
}

export function showChosenTabs() {
  for (const tabs of document.querySelectorAll("[data-tabs]")) {
    const chosen = sessionStorage.getItem(tabs.dataset.tabs) ?? tabs.dataset.default;
    for (const tab of tabs.querySelectorAll("[data-tab]")) tab.ariaPressed = tab.dataset.tab === chosen;
    for (const panel of tabs.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== chosen;
  }
}

// The page may redraw between the two taps, so `after` alone would not catch the second.
function isSecondTap(event) {
  const soon = event.timeStamp - lastTap.atMs < DOUBLE_TAP_MS;
  const samePlace = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 24;
  if (soon && (event.detail > 1 || (samePlace && lastTap.touch))) return true;
  lastTap = { atMs: event.timeStamp, x: event.clientX, y: event.clientY, touch: byPointer === "touch" };
  return false;
}

// The tap that completed a form, made twice, would begin the next answer and put every later one out of step.
function spillsOver(event) {
  const { form, name } = event.target;
  const isAgain = name === lastCompletion.name && event.timeStamp - lastCompletion.atMs < SPILL_MS;
  const hasOtherRows = [...form.elements].some((field) => field.type === "radio" && field.name !== name);
  return isSecondTap(event) || (isAgain && hasOtherRows);
}

document.addEventListener("pointerdown", (event) => {
  byPointer = event.pointerType;
  const control = event.target.closest("[data-held]");
  hold = {};
  if (!control) return;
  hold.timer = setTimeout(() => {
    hold.isSent = true;
    send(control, JSON.parse(control.dataset.held));
  }, HOLD_MS);
});
for (const end of ["pointerup", "pointercancel"]) document.addEventListener(end, () => clearTimeout(hold.timer));
document.addEventListener("contextmenu", (event) => event.target.closest("[data-held]") && event.preventDefault());
document.addEventListener("keydown", () => {
  byPointer = false;
  hold = {};
});

document.addEventListener("click", (event) => {
  if (!event.target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");
  if (event.target.id === "toast") showToast(null);
  if (byPointer && event.target.matches("form[data-auto] [type=radio]")) {
    if (spillsOver(event)) event.preventDefault();
    else lastCompletion = { atMs: -Infinity };
  }
  const control = event.target.closest("button");
  if (!control || hold.isSent) return;
  const data = control.dataset;
  if ("event" in data || "choose" in data || "post" in data) {
    event.preventDefault();
    if ("repeats" in data || !isSecondTap(event)) send(control);
  } else if (data.dialog) openDialog(data.dialog);
  else if ("close" in data) closeDialog();
  else if ("back" in data) showStep("choose");
  else if (data.tab) {
    sessionStorage.setItem(control.closest("[data-tabs]").dataset.tabs, data.tab);
    showChosenTabs();
  } else if (data.prefer) {
    document.cookie = `${data.prefer}; path=/; max-age=31536000; samesite=lax`;
    location.reload();
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-event], [data-choose], [data-post]")) return;
  event.preventDefault();
  send(form, fieldsOf(form, event.submitter));
});

// Arrow keys change a choice as they pass over it, so the keyboard sends with Enter instead.
document.addEventListener("change", ({ target: { form, name }, timeStamp }) => {
  if (!(byPointer && form?.matches("[data-auto]") && form.checkValidity())) return;
  lastCompletion = { name, atMs: timeStamp };
  form.requestSubmit();
});

showChosenTabs();
