// Shortcuts. Every page works without them.
const cards = [...document.querySelectorAll("article[data-memory]")];
const focusedCard = () => document.activeElement.closest("article[data-memory]");
const FOR_THE_PAGE = ["u", "X", "A", "R"];
const FOR_A_CARD = ["a", "e", "r", "w", "x"];

function isInView(card) {
  const { top, bottom, height } = card.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight) / 2;
}

function focusCard(index) {
  const card = cards[Math.max(0, Math.min(index, cards.length - 1))];
  card.focus({ preventScroll: true });
  if (card === cards[0]) scrollTo(0, 0);
  if (card !== cards[0] || !isInView(card)) card.scrollIntoView();
}

function press(within, key) {
  within.querySelector(`[data-key="${key}"]`)?.click();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase(); // whatever Caps Lock says
  const step = { j: 1, k: -1 }[key];
  // A held key must not decide on cards that nobody has read.
  if (typing || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !step)) return;
  if (FOR_THE_PAGE.includes(key)) return press(document, key);
  if (!cards.length || !(step || FOR_A_CARD.includes(key))) return;
  const card = focusedCard();
  if (!card || !isInView(card)) {
    // The key only brings the focus to where the person is looking.
    const inView = cards.find(isInView) ?? cards.find((each) => each.getBoundingClientRect().bottom > 0);
    return focusCard(inView ? cards.indexOf(inView) : cards.length);
  }
  if (step) focusCard(cards.indexOf(card) + step);
  else press(card, key);
});

// After a bulk decision, the nearest card that was not in it is next.
document.getElementById("bulk")?.addEventListener("submit", (event) => {
  const at = Math.max(0, cards.indexOf(focusedCard()));
  const nearestFirst = [...cards.slice(at), ...cards.slice(0, at).reverse()];
  const next = nearestFirst.find((card) => !card.querySelector("[name=memory]:checked"));
  event.target.elements.focus.value = next?.dataset.memory ?? "";
});

// The card that the result is about, or else the one that took its place. After a refusal, no other.
function focusAtStart() {
  const named = cards.findIndex((card) => card.autofocus);
  if (named >= 0) focusCard(named);
  else if (!document.querySelector("[role=alert]")) focusCard(Number(location.hash.match(/^#card-(\d+)$/)?.[1] ?? 1) - 1);
}

if (cards.length) addEventListener("load", focusAtStart);
