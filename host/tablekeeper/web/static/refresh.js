// Fetches the page again and again, and redraws each data-part whose HTML has changed.
// The server lends devices to the page only while it hears from it, so a hidden page falls silent.
const { refreshMs, onLeaving } = document.querySelector("[data-refresh-ms]").dataset;
const partsOf = (page) => [...page.querySelectorAll("[data-part]")];
const drawn = new Map(partsOf(document).map((part) => [part.id, part.innerHTML]));
const PATIENCE_MS = 10000;

function draw(page) {
  const focused = document.activeElement.id;
  for (const part of partsOf(page)) {
    if (drawn.get(part.id) === part.innerHTML) continue;
    drawn.set(part.id, part.innerHTML);
    document.getElementById(part.id).innerHTML = part.innerHTML;
  }
  if (focused && document.activeElement.id !== focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.pathname, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(response.statusText);
  if (response.redirected) return location.assign(response.url);
  draw(new DOMParser().parseFromString(await response.text(), "text/html"));
}

async function keepUp() {
  if (!document.hidden) {
    const reached = await refresh().then(() => true, () => false);
    document.getElementById("unreachable").hidden = reached;
  }
  setTimeout(keepUp, refreshMs);
}

if (onLeaving) {
  document.addEventListener("visibilitychange", () => document.hidden && navigator.sendBeacon(onLeaving));
  addEventListener("pagehide", () => navigator.sendBeacon(onLeaving));
}
keepUp();
