// Unsaved text outlasts a reload, the tab and the server. It comes back with the version that it was typed against.
const form = document.getElementById("writing");
const key = `draft ${form.dataset.draft}`;
const address = form.dataset.address;

function keep() {
  localStorage.setItem(key, new URLSearchParams(new FormData(form)));
}

async function restore(draft) {
  const body = new URLSearchParams(draft);
  body.set("do", "restore");
  body.set("back", form.elements.back.value);
  body.set("once", form.elements.once.value);
  form.inert = true; // what was typed now would take the draft's place
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    const restored = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("writing");
    if (restored) form.replaceChildren(...restored.childNodes);
  } finally {
    form.inert = false;
  }
}

// The first field of the section that the address names, or else of the form.
function focusField() {
  const start = document.getElementById(location.hash.slice(1)) ?? form;
  const isFromStart = (each) => each === start || start.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
  const fields = [...form.querySelectorAll(".field :is(input, textarea, select)")];
  const field = fields.find((each) => isFromStart(each) && !each.closest("[hidden]"));
  field?.focus({ preventScroll: true });
  field?.setSelectionRange?.(field.value.length, field.value.length);
}

form.addEventListener("input", keep);
form.addEventListener("click", (event) => {
  if (event.target.matches("[data-discards]")) localStorage.removeItem(key);
});

const isRefused = Boolean(document.querySelector(".refusal"));
if ("sent" in form.dataset) {
  keep();
  // So that a reload asks for the form, and does not send it again.
  history.replaceState(null, "", address + (isRefused ? "" : location.hash));
} else if (localStorage.getItem(key)) await restore(localStorage.getItem(key));
if (!isRefused) {
  focusField();
  // The browser takes the focus away again when it scrolls to the section.
  if (location.hash) addEventListener("pageshow", focusField);
}
