// There is always one more empty field for a name, up to the most that the game takes.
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
