// Reads tags with Web NFC, and sends each to the table, in order. A card that may not have arrived is told, never sent late.
import { acceptInvitation, pause, send, stayAwake } from "./lending.js";

const BEAT_MS = 1000;
const RESEND_MS = 200;
const FRESH_MS = 2500;
const TICK_MS = 700;
const { route, ...words } = document.getElementById("phone-reader").dataset;
const display = document.getElementById("reading");
const start = document.getElementById("start");
let scanning = false;
let era = "";
let sending = Promise.resolve();
// What was last said of a card stays for this long.
let shownUntilMs = 0;

function say(message, mood = "") {
  if (display.textContent !== message) display.textContent = message;
  display.dataset.mood = mood;
}

function tellOfCard(message, good) {
  say(message, good ? "read" : "fault");
  shownUntilMs = good ? performance.now() + TICK_MS : Infinity;
  navigator.vibrate?.(good ? 40 : [150, 80, 150]);
}

async function deliver(tag, readMs) {
  while (performance.now() - readMs < FRESH_MS) {
    const answer = await send(`${route}/tag`, tag, FRESH_MS).catch(() => null);
    if (answer) return tellOfCard(answer.ok ? words.read : answer.message, answer.ok);
    await pause(RESEND_MS);
  }
  tellOfCard(words.lost, false);
}

function tagRead({ serialNumber }) {
  if (!serialNumber) return tellOfCard(words.unreadable, false);
  const tag = { uid: serialNumber, touch: crypto.randomUUID(), era };
  const readMs = performance.now();
  sending = sending.then(() => deliver(tag, readMs));
}

async function scan() {
  start.hidden = true;
  const reader = new NDEFReader();
  reader.addEventListener("reading", tagRead);
  reader.addEventListener("readingerror", () => tellOfCard(words.unreadable, false));
  try {
    await reader.scan();
    scanning = true;
  } catch {
    start.hidden = false;
    say(words.refused, "fault");
  }
}

// A hidden page reads nothing, so it falls silent, and the table says so.
async function beat() {
  if (document.hidden) return;
  const refusal = location.hash && (await acceptInvitation(`${route}/accept`));
  if (refusal) return say(refusal, "fault");
  if (!scanning) return;
  await stayAwake();
  const answer = await send(`${route}/listening`, {});
  era = answer.era ?? "";
  if (!answer.ok) say(answer.message, "fault");
  else if (performance.now() > shownUntilMs) say(words.ready);
}

async function run() {
  start.addEventListener("click", scan);
  // Once it has been allowed, it needs no tap.
  navigator.permissions.query({ name: "nfc" }).then(({ state }) => state === "granted" && scan(), () => {});
  for (;;) {
    await beat().catch(() => shownUntilMs < Infinity && say(words.away, "fault"));
    await pause(BEAT_MS);
  }
}

// A phone that cannot read must not spend the code.
if (window.NDEFReader) run();
else {
  start.hidden = true;
  say(words.unsupported, "fault");
}
