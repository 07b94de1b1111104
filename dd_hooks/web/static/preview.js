// The memory form: the fields of the chosen check, and a preview that follows the typing.
const PAUSE_MS = 250;
const form = document.getElementById("writing");
const preview = () => document.getElementById("preview");
let timer = null;
let isAsking = false;
let isStale = false;

function showFieldsOfCheck() {
  const chosen = form.elements["check.form"]?.value;
  for (const part of form.querySelectorAll("[data-forms]")) part.hidden = !part.dataset.forms.split(" ").includes(chosen);
}

// One request at a time, so that a slow answer cannot replace a newer one.
async function refresh() {
  if (isAsking) return;
  [isAsking, isStale] = [true, false];
  try {
    const response = await fetch("/preview", { method: "POST", body: new URLSearchParams(new FormData(form)) });
    if (!response.ok) throw new Error(response.statusText);
    preview().innerHTML = await response.text();
  } catch (error) {
    preview().textContent = `There is no preview (${error.message}). Is dd-hooks ui still running, and the memory's file still there?`;
  }
  isAsking = false;
  if (isStale) refresh();
}

form.addEventListener("input", (event) => {
  // What was said of the old text no longer holds; the preview has what does.
  for (const note of event.target.closest(".field")?.querySelectorAll(".advice, .problem") ?? []) note.remove();
  event.target.removeAttribute("aria-invalid");
  showFieldsOfCheck();
  isStale = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});
