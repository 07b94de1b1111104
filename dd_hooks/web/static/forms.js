// What every page's forms need. It loads before the page is drawn, and every page works without it.
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 12;
const CARRIED = "carried";
const TICKED = `ticked ${location.pathname}`;

// What the last page left for this one, if a form was sent from it.
const carried = JSON.parse(sessionStorage.getItem(CARRIED)) ?? {};
sessionStorage.removeItem(CARRIED);
let lastClick = null;

const tickBoxes = () => [...document.querySelectorAll("[type=checkbox][name=memory]")];

// The second half of a double click would land on whatever has taken the button's place.
function isSecondHalf(event) {
  const first = carried.click;
  if (!first || !event.detail || Date.now() - first.at > DOUBLE_CLICK_MS) return false;
  return Math.hypot(event.clientX - first.x, event.clientY - first.y) < DOUBLE_CLICK_PX;
}

for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (isSecondHalf(event)) event.preventDefault();
    else lastClick = event.detail ? { at: Date.now(), x: event.clientX, y: event.clientY } : null;
  }, true);
}

addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  const { draft } = event.target.dataset;
  sessionStorage.setItem(CARRIED, JSON.stringify({ click: lastClick, draft, path: location.pathname, scrollY }));
});

addEventListener("pagehide", () => {
  const ticked = tickBoxes().filter((box) => box.checked).map((box) => box.value);
  sessionStorage.setItem(TICKED, JSON.stringify(ticked));
});

addEventListener("change", (event) => {
  if (event.target.id === "all") for (const box of tickBoxes()) box.checked = event.target.checked;
});

addEventListener("click", (event) => {
  if (event.defaultPrevented || !event.target.matches("[data-closes]")) return;
  event.preventDefault();
  event.target.closest("aside").hidden = true;
});

addEventListener("DOMContentLoaded", () => {
  // A tick is for one version of a memory, so one that has changed comes back without it.
  const isResult = new URLSearchParams(location.search).has("note");
  const ticked = (isResult && JSON.parse(sessionStorage.getItem(TICKED))) || [];
  for (const box of tickBoxes()) box.checked = ticked.includes(box.value);
  if (carried.draft && document.querySelector("[data-done]")) sessionStorage.removeItem(`draft ${carried.draft}`);
  const refusal = document.querySelector(".refusal");
  if (refusal) refusal.focus();
  else if (carried.path === location.pathname && !location.hash) scrollTo(0, carried.scrollY);
});

// A page that the browser kept shows memories as they were.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
