// Shortcuts for the queue. Every page works without them.
const cards = [...document.querySelectorAll("article[tabindex]")];

function focusCard(index) {
  const card = cards[Math.max(0, Math.min(index, cards.length - 1))];
  card?.focus({ preventScroll: true });
  if (index > 0) card?.scrollIntoView();
  else scrollTo(0, 0);
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  // A held key must not decide on cards that nobody has read.
  if (typing || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !"jk".includes(event.key))) return;
  const card = event.target.closest("article[tabindex]");
  if (event.key === "j" || event.key === "k") focusCard(cards.indexOf(card) + (event.key === "j" ? 1 : -1));
  else (event.key === "u" ? document : card)?.querySelector(`[data-key="${CSS.escape(event.key)}"]`)?.click();
});

document.getElementById("all")?.addEventListener("change", (event) => {
  for (const box of document.querySelectorAll("[data-key=x]")) box.checked = event.target.checked;
});

// After a decision, the card that took its place is next. An error at the top must stay in view.
if (cards.length) {
  addEventListener("load", () => {
    const failed = document.querySelector("main > [role=alert]");
    focusCard(failed ? 0 : Number(location.hash.match(/^#card-(\d+)$/)?.[1] ?? 1) - 1);
  });
}
