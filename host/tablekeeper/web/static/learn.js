// Lessons and practice are plain links and forms. This swaps each answer in, so that the page keeps its place.
import { atThisTable } from "./address.js";
import { showChosenTabs, showToast } from "./controls.js";
import { steadily } from "./steady.js";

const DOUBLE_TAP_MS = 400;
const CARD_TABS = "learn-card";
const byId = (id) => document.getElementById(id);
let busy = false;
let lastTapMs = -Infinity;

// The address is the whole practice, so remembering it is all that resuming takes.
function remember() {
  const data = byId("learn")?.dataset;
  if (!data?.address) return;
  if ("finished" in data) localStorage.removeItem(location.pathname);
  else localStorage.setItem(location.pathname, data.address);
}

function showHintedCard() {
  const panel = document.querySelector("[data-panel]:has(.hinted)");
  if (panel) sessionStorage.setItem(CARD_TABS, panel.dataset.panel);
  showChosenTabs();
}

async function load(address) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(30000) });
    showToast(response.ok ? null : (await response.json()).message);
    return response.ok && new DOMParser().parseFromString(await response.text(), "text/html").getElementById("learn");
  } catch {
    showToast(document.body.dataset.offline);
  }
}

function draw(next) {
  byId("learn").replaceWith(next);
  if (!next.querySelector(".refused")) sessionStorage.removeItem(CARD_TABS);
  showHintedCard();
  remember();
  byId("announcer").textContent = [...next.querySelectorAll("[data-announce]")].map((line) => line.textContent).join(" ");
  const wanted = [".refused summary", ".hinted", "[data-next]", "[data-tab]", "button[name=move]:not(.barred)"];
  wanted.map((selector) => next.querySelector(selector)).find(Boolean)?.focus({ preventScroll: true });
  next.querySelector("[data-remark]")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", async (event) => {
  if (event.target.id !== "moves") return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  const asked = `${location.pathname}?${new URLSearchParams(new FormData(event.target, event.submitter))}`;
  const next = await load(asked);
  busy = false;
  if (!next) return;
  // Back skips hints, refusals and the bots' moves, and so takes back the learner's last move.
  const moved = next.dataset.address !== byId("learn").dataset.address && event.submitter.name === "move";
  history[moved ? "pushState" : "replaceState"](null, "", atThisTable(next.dataset.address ?? asked));
  steadily(() => draw(next));
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) print();
  if (!event.target.closest("button[form=moves], [data-next]")) return;
  // The page redraws between the two taps of a double tap, with another card under the finger.
  const tapped = event.detail > 1 || event.pointerType === "touch";
  if (tapped && event.timeStamp - lastTapMs < DOUBLE_TAP_MS) event.preventDefault();
  else lastTapMs = event.timeStamp;
});

addEventListener("popstate", () => location.reload());

for (const link of document.querySelectorAll("[data-resume]")) {
  link.href = localStorage.getItem(link.dataset.resume) ?? "";
  link.hidden = !link.getAttribute("href");
}
sessionStorage.removeItem(CARD_TABS);
showHintedCard();
remember();
