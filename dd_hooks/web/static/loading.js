// Keys and clicks that arrive between two pages. They were meant for what the person saw, so neither page acts on them.
// The exception is undo, which waits for the decision that is under way. This loads before the page is drawn.
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 12;
const CARRIED = "carried";

// What the last page left for this one.
const carried = JSON.parse(sessionStorage.getItem(CARRIED)) ?? {};
sessionStorage.removeItem(CARRIED);

let leaving = null; // what this page leaves for the next, once that has been asked for
let isArriving = true;
let isHeldOver = true; // until a key goes down on this page, one that repeats was pressed on the last
let lastClick = null;

function leave(things) {
  leaving = { ...leaving, ...things };
  sessionStorage.setItem(CARRIED, JSON.stringify(leaving));
  document.documentElement.ariaBusy = "true";
}

// The person stopped the browser. A decision may have been made all the same, so the Undo on show is out of date.
function stay() {
  if (leaving?.isSent) document.querySelector(".toast")?.remove();
  leaving = null;
  sessionStorage.removeItem(CARRIED);
  document.documentElement.ariaBusy = null;
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// The second half of a double click would land on whatever has taken the button's place.
function isSecondHalf(event) {
  const first = carried.click;
  if (!first || !event.detail || Date.now() - first.at > DOUBLE_CLICK_MS) return false;
  return Math.hypot(event.clientX - first.x, event.clientY - first.y) < DOUBLE_CLICK_PX;
}

function leadsAway(link, event) {
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return false;
  const isWithinPage = link.hash && link.pathname === location.pathname && link.search === location.search;
  return link.origin === location.origin && !isWithinPage;
}

for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (isSecondHalf(event) || (leaving && event.target.closest("main"))) swallow(event);
    else lastClick = event.detail ? { at: Date.now(), x: event.clientX, y: event.clientY } : null;
  }, true);
}

addEventListener("click", (event) => {
  if (leadsAway(event.target.closest("a[href]"), event)) leave({ click: lastClick });
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const { draft } = form.dataset;
  leave({ isSent: true, click: lastClick, draft, path: location.pathname, scrollY });
});

addEventListener("keydown", (event) => {
  isHeldOver &&= event.repeat;
  if (event.key === "Escape" && leaving) return stay();
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.key.length === 1 || event.key === "Enter")) return;
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  const wantsUndo = event.key.toLowerCase() === "u" && !event.shiftKey && !event.repeat && !isTyping;
  if (wantsUndo && leaving) leave({ wantsUndo });
  else if (wantsUndo && isArriving) carried.wantsUndo = true;
  if (leaving || isHeldOver || (isArriving && !isTyping)) swallow(event);
}, true);

window.navigation?.addEventListener("navigateerror", () => leaving && stay());

addEventListener("pageshow", (event) => {
  if (event.persisted) return location.reload(); // a page that the browser kept shows memories as they were
  isArriving = false;
  // If the decision was refused, the Undo on show is for an earlier one.
  if (carried.isSent && carried.wantsUndo) document.querySelector("[data-done] [data-key=u]")?.click();
});
