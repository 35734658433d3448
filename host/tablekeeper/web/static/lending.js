// What the pages of a phone that lends its camera or its NFC share.
const PATIENCE_MS = 5000;
let wakeLock;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Bytes are sent as a JPEG, and anything else as JSON.
export async function send(path, content, patienceMs = PATIENCE_MS) {
  const isPicture = content instanceof Uint8Array;
  const response = await fetch(path, {
    method: "POST",
    body: isPicture ? content : JSON.stringify(content),
    headers: { "Content-Type": isPicture ? "image/jpeg" : "application/json" },
    signal: AbortSignal.timeout(patienceMs),
  });
  return { ok: response.ok, status: response.status, ...(await response.json()) };
}

// Why not, if it is refused. The code works once, so it leaves the address: a reload must not count as a wrong guess.
export async function acceptInvitation(path) {
  const answer = await send(path, { code: location.hash.slice(1) });
  if (answer.ok || answer.status === 403) history.replaceState(null, "", location.pathname + location.search);
  return answer.ok ? null : answer.message;
}

export async function stayAwake() {
  if (wakeLock && !wakeLock.released) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  document.getElementById("sleeps").hidden = Boolean(wakeLock);
}
