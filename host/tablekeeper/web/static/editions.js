// Adds and removes the rows of an edition's form, and uploads an edition's file.
import { post } from "./controls.js";
import { keepDraft } from "./drafts.js";

// The rows are sent as a list, so their indices must have no gaps.
function renumber(list) {
  [...list.children].forEach((row, index) => {
    for (const input of row.querySelectorAll("input")) input.name = input.name.replace(/\[\d+\]/, `[${index}]`);
  });
}

function empty(row) {
  for (const input of row.querySelectorAll("input")) input.value = "";
  return row;
}

function addRow(list) {
  list.append(empty(list.lastElementChild.cloneNode(true)));
  renumber(list);
  return list.lastElementChild;
}

for (const section of document.querySelectorAll("[data-section]")) {
  const list = section.querySelector("ol");
  section.addEventListener("click", ({ target }) => {
    if (target.closest("[data-add-row]")) addRow(list).querySelector("input").focus();
    if (!target.closest("[data-remove-row]")) return;
    if (list.children.length > 1) target.closest("li").remove();
    else empty(list.firstElementChild);
    renumber(list);
    section.dispatchEvent(new Event("input", { bubbles: true }));
    section.querySelector("[data-add-row]").focus({ preventScroll: true });
  });
  // Enter goes on to the next row, and does not save a half-typed edition.
  list.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    (event.target.closest("li").nextElementSibling ?? addRow(list)).querySelector("input").focus();
  });
}

function makeRowsFor(names) {
  for (const section of document.querySelectorAll("[data-section]")) {
    const list = section.querySelector("ol");
    const rows = new Set(names.filter((name) => name.startsWith(`rows.${section.dataset.section}[`)).map((name) => name.split("]")[0]));
    while (list.children.length < rows.size) addRow(list);
    while (list.children.length > Math.max(rows.size, 1)) list.lastElementChild.remove();
  }
}

const form = document.querySelector("form.editions");
if (form) keepDraft(form, makeRowsFor);

document.getElementById("edition-file")?.addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  const answer = file && (await post(`/page/editions/add?name=${encodeURIComponent(file.name)}`, file));
  // So that the same file can be chosen again once it is mended.
  target.value = "";
  if (answer) location.assign(answer.go);
});
