// The replay's controls, the form that imports a transcript, and copying a report.
import { atThisTable } from "./address.js";
import { showToast } from "./controls.js";

const STEP_PAUSE_MS = 900;
const byId = (id) => document.getElementById(id);

function driveReplay(slider) {
  const autoplay = byId("autoplay");
  let shown = slider.value;
  let loading = false;
  let timer;

  // One request at a time, for wherever the slider is by then, so that dragging cannot swamp a Pi.
  async function catchUp() {
    if (loading) return;
    loading = true;
    try {
      while (shown !== slider.value) await show(slider.value);
    } catch {
      slider.value = shown;
      setPlaying(false);
      showToast(document.body.dataset.offline);
    }
    loading = false;
  }

  async function show(step) {
    const response = await fetch(`?step=${step}`, { signal: AbortSignal.timeout(30000) });
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const focused = document.activeElement.id;
    for (const part of page.querySelectorAll("[data-step-part]")) byId(part.id).innerHTML = part.innerHTML;
    if (focused) byId(focused)?.focus({ preventScroll: true });
    shown = step;
    // Safari refuses more than a hundred of these in a short while, which must not stop the replay.
    try {
      history.replaceState(null, "", atThisTable(`?step=${step}`));
    } catch {}
  }

  function goTo(step) {
    slider.value = step;
    catchUp();
  }

  function stepBy(steps) {
    setPlaying(false);
    goTo(slider.valueAsNumber + steps);
  }

  function playOn() {
    if (slider.value === slider.max) setPlaying(false);
    else if (!loading) goTo(slider.valueAsNumber + 1);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    autoplay.setAttribute("aria-pressed", playing);
    if (!playing) return;
    if (slider.value === slider.max) goTo(0);
    timer = setInterval(playOn, STEP_PAUSE_MS);
  }

  slider.addEventListener("input", () => stepBy(0));
  byId("step-back").addEventListener("click", () => stepBy(-1));
  byId("step-on").addEventListener("click", () => stepBy(1));
  autoplay.addEventListener("click", () => setPlaying(autoplay.getAttribute("aria-pressed") === "false"));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-to-step]");
    if (!link) return;
    event.preventDefault();
    stepBy(link.dataset.toStep - slider.valueAsNumber);
  });
  document.addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (steps && event.target !== slider && !event.altKey && !event.metaKey) stepBy(steps);
  });
}

// A problem stays on the page, since it names a line that someone must go and correct.
function driveImport(form) {
  const problem = byId("import-problem");

  async function send(file) {
    if (file.size > form.dataset.limitBytes) return { message: form.dataset.tooLarge };
    const query = new URLSearchParams({ name: file.name, skip_refused: form.elements.skip.checked });
    const response = await fetch(`/history/import?${query}`, { method: "POST", body: file });
    return response.json();
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    const answer = await send(form.elements.file.files[0]).catch(() => ({ message: document.body.dataset.offline }));
    button.disabled = false;
    problem.hidden = !answer.message;
    problem.textContent = answer.message ?? "";
    if (answer.go) location.assign(answer.go);
  });
}

// The newer clipboard call needs HTTPS, which the table's network lacks.
function copyMarkdown({ target }) {
  byId("markdown").select();
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
}

byId("copy")?.addEventListener("click", copyMarkdown);
if (byId("step")) driveReplay(byId("step"));
if (byId("import")) driveImport(byId("import"));
