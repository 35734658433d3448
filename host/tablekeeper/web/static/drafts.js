// Keeps what has been typed into a form through a reload or a switch of language, until it is accepted.
// A draft is a list of [name, value, checked], and lasts as long as its tab.

const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.tagName !== "BUTTON");

// `prepare` is given the draft's names first, so that it can make the fields that they need.
export function keepDraft(form, prepare = () => {}) {
  const key = `draft ${location.pathname}${location.search} ${form.elements.game.value}`;
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft) {
    prepare(draft.map(([name]) => name));
    for (const field of fieldsOf(form)) restore(field, draft);
  }
  const save = () => {
    const fields = fieldsOf(form).map(({ name, value, checked }) => [name, value, checked]);
    sessionStorage.setItem(key, JSON.stringify(fields));
  };
  form.addEventListener("input", save);
  form.addEventListener("accepted", () => sessionStorage.removeItem(key));
}

function restore(field, draft) {
  const isChoice = field.type === "radio" || field.type === "checkbox";
  const kept = draft.find(([name, value]) => name === field.name && (!isChoice || value === field.value));
  if (!kept) return;
  const [, value, checked] = kept;
  if (isChoice) field.checked = checked;
  else if (!field.options || [...field.options].some((option) => option.value === value)) field.value = value;
}
