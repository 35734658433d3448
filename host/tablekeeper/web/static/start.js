// There is always one more empty field for a name, up to the most that the game takes.
// A tap on a regular gives them the next seat, and another tap takes it away.
import { keepDraft } from "./drafts.js";

keepDraft(document.getElementById("start"));
const names = [...document.querySelectorAll(".names input")];

names.forEach((name, seat) => {
  if (name.value) for (const shown of names.slice(0, seat + 2)) shown.hidden = false;
  name.addEventListener("input", () => names[seat + 1]?.removeAttribute("hidden"));
  name.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !name.value || !names[seat + 1]) return;
    event.preventDefault();
    names[seat + 1].hidden = false;
    names[seat + 1].focus();
  });
});

const regulars = [...document.querySelectorAll(".regulars [aria-pressed]")];
const seated = () => names.map((name) => name.value.trim()).filter(Boolean);

function markRegulars() {
  for (const regular of regulars) {
    const isSeated = seated().includes(regular.value);
    regular.setAttribute("aria-pressed", isSeated);
    regular.disabled = !isSeated && seated().length === names.length;
  }
}

function seat(players) {
  names.forEach((name, index) => {
    name.value = players[index] ?? "";
    if (index <= players.length) name.hidden = false;
  });
  names[0].form.dispatchEvent(new Event("input"));
}

for (const regular of regulars) {
  regular.addEventListener("click", () => {
    const others = seated().filter((name) => name !== regular.value);
    seat(others.length < seated().length ? others : [...others, regular.value]);
  });
}
document.getElementById("nobody")?.addEventListener("click", () => seat([]));
names[0].form.addEventListener("input", markRegulars);
markRegulars();
