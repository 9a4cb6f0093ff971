// The page works without this. It adds steps between findings, and puts a card beside its number.
const GAP = 8;
const shown = () => document.querySelector("article:target") ?? document.querySelector("article");
const numberOf = (card) => document.querySelector(`.n[popovertarget="${card.id}"]`);

function markDocument() {
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${shown().id}` ? "page" : null;
  }
}

function step(by) {
  const sheet = shown();
  const findings = [...sheet.querySelectorAll(".finding")];
  if (!findings.length) return;
  const from = Number(sheet.dataset.at ?? (by > 0 ? -1 : 0));
  const at = (sheet.dataset.at = (from + by + findings.length) % findings.length);
  document.querySelector(":popover-open")?.hidePopover();
  sheet.querySelector("output").value = `${at + 1} / ${findings.length}`;
  findings[at].focus({ preventScroll: true });
  findings[at].scrollIntoView({ block: "center" });
}

function placeCard() {
  const card = document.querySelector(":popover-open");
  if (!card) return;
  const { left, top, bottom } = numberOf(card).getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = bottom + GAP + card.offsetHeight < clientHeight;
  const y = fitsBelow ? bottom + GAP : Math.max(top - GAP - card.offsetHeight, GAP);
  const x = Math.max(Math.min(left - GAP, clientWidth - card.offsetWidth - GAP), GAP);
  Object.assign(card.style, { margin: 0, inset: `${y}px auto auto ${x}px` });
}

document.addEventListener("beforetoggle", ({ target, newState }) => {
  numberOf(target).classList.toggle("open", newState === "open");
  requestAnimationFrame(placeCard);
}, true);
document.addEventListener("scroll", placeCard, true);
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (!(ctrlKey || metaKey || altKey) && (key === "n" || key === "p")) step(key === "n" ? 1 : -1);
});
for (const button of document.querySelectorAll("[data-step]")) {
  button.parentElement.hidden = false;
  button.addEventListener("click", () => step(Number(button.dataset.step)));
}
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  shown().focus();
});
addEventListener("hashchange", markDocument);
markDocument();
