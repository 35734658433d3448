// Typing with a Japanese input method, in every field of every page.
const COMPOSING_KEY_CODE = 229;
const DASHES = /[\u2010-\u2015\u2212\u30fc]/g;

// The Enter that confirms a word is no command. Safari sends it after the composition has ended.
document.addEventListener(
  "keydown",
  (event) => (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) && event.stopPropagation(),
  { capture: true },
);

// A number field drops what it does not know, so −３ would become 3.
document.addEventListener("beforeinput", (event) => {
  if (event.target.type !== "number" || !event.data || !event.cancelable) return;
  const plain = event.data.normalize("NFKC").replace(DASHES, "-");
  if (plain === event.data) return;
  event.preventDefault();
  document.execCommand("insertText", false, plain);
});
