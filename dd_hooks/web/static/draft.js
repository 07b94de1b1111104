// Unsaved text outlasts a reload and the Back button. It comes back with the version that it was typed against.
const form = document.getElementById("writing");
const key = `draft ${form.dataset.draft}`;
const address = form.dataset.address;

function keep() {
  sessionStorage.setItem(key, new URLSearchParams(new FormData(form)));
}

async function restore(draft) {
  const body = new URLSearchParams(draft);
  body.set("do", "restore");
  body.set("back", form.elements.back.value);
  const response = await fetch(form.getAttribute("action"), { method: "POST", body });
  const restored = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("writing");
  if (restored) form.replaceChildren(...restored.childNodes);
}

form.addEventListener("input", keep);
form.addEventListener("click", (event) => {
  if (event.target.matches("[data-discards]")) sessionStorage.removeItem(key);
});

if ("sent" in form.dataset) {
  keep();
  // So that a reload asks for the form, and does not send it again.
  history.replaceState(null, "", address + (document.querySelector(".refusal") ? "" : location.hash));
} else if (sessionStorage.getItem(key)) restore(sessionStorage.getItem(key));
