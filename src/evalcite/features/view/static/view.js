// The pages come whole from the server. This adds keys, copying, live filters and news of new runs.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector, within = document) => within.querySelector(selector);
const page = document.body.dataset;
const isTyping = (element) => element.matches("textarea, select, input:not([type=radio], [type=checkbox])");

async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
}

// Keys. An element takes one with `data-key`, and j and k otherwise walk the elements with `data-item`.

let difference = -1;
const KEYS = {
  j: () => walk(1),
  k: () => walk(-1),
  d: () => {
    const marks = all(".said ins").concat(all(".said del")).filter((mark) => mark.checkVisibility());
    if (!marks.length) return;
    marks[difference]?.classList.remove("current");
    difference = (difference + 1) % marks.length;
    marks[difference].classList.add("current");
    marks[difference].scrollIntoView({ block: "nearest" });
  },
  o: () => {
    const open = Boolean(one("main details:not([open])"));
    for (const details of all("main details")) details.open = open;
  },
};

function walk(step) {
  const items = all("[data-item]");
  const at = items.indexOf(document.activeElement);
  items[at < 0 ? 0 : at + step]?.focus();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || one("dialog[open]")) return;
  if (isTyping(event.target)) {
    if (event.key === "Escape") {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  const taker = all("[data-key]").find((element) => element.dataset.key === event.key);
  if (!taker && !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  if (!taker) KEYS[event.key]();
  else if (isTyping(taker)) taker.focus();
  else if (!event.repeat) taker.click(); // A key that is held down must not label reply after reply.
});

addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  if (target.closest("[data-opens]")) one("#keys").showModal();
  if (target.closest("[data-does]")) KEYS[target.closest("[data-does]").dataset.does]();
  if (target.closest(".cite")) offerCitation(target.closest(".cite"));
  if (target.matches(".copy")) copyCommand(target);
});

all("[data-item]").find((item) => location.hash && item.dataset.item === location.hash.slice(1))?.focus();

// Copying.

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

for (const block of all("main pre")) {
  block.append(Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: page.copy }));
}

async function copyCommand(button) {
  const code = button.previousElementSibling;
  if (await copy(code.textContent)) button.textContent = page.copied;
  else getSelection().selectAllChildren(code);
}

const citing = one("#cite");
const [citeForm, citation, remarks] = ["form", "textarea", "output"].map((name) => one(name, citing));
let citeAt;

function offerCitation(figure) {
  const [, metric, stratum, , claim] = JSON.parse(figure.dataset.about);
  citeAt = new URL(location);
  if (figure.closest("[data-track]")) citeAt.searchParams.set("track", figure.closest("[data-track]").dataset.track);
  one(".quoted", citing).textContent = [claim, stratum, metric, figure.textContent].filter(Boolean).join(" · ");
  citeForm.about.value = figure.dataset.about;
  citation.hidden = citeForm.by_id.hidden = true;
  remarks.replaceChildren();
  citing.showModal();
  one(".main", citing).focus();
}

function remark(text, tone) {
  if (text) remarks.append(Object.assign(document.createElement("p"), { className: tone, textContent: text }));
}

citeForm.addEventListener("submit", async (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(citeForm, event.submitter));
  const answer = await fetch(citeAt, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: one("#gone").textContent }));
  remarks.replaceChildren();
  citation.hidden = !answer.text;
  if (answer.may_cite_by_id) {
    citeForm.by_id.hidden = false;
    citeForm.by_id.focus();
  }
  if (answer.error) return remark(answer.error, "bad");
  citation.value = answer.text;
  if (await copy(answer.text)) remark(page.copied, "good");
  else {
    remark(citing.dataset.notCopied, "warn");
    citation.select();
  }
  remark(answer.remark, "");
  for (const warning of answer.warnings) remark(warning, "warn");
});

// The list follows its filters as they are typed. One request is under way at a time.

const filters = one(".filters");
let pause, filtering = Promise.resolve();

async function filter() {
  const query = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
  if (`?${query}` === location.search) return;
  one("#found").ariaBusy = true;
  const found = one("#found", await fetchPage(`/cases?${query}`));
  if (!found) return filters.submit();
  one("#found").replaceWith(found);
  history.replaceState(null, "", `?${query}`);
  query.set("lang", one("[data-language]").dataset.language);
  one("[data-language]").search = query;
}

const filterNext = () => (filtering = filtering.then(filter).catch(() => (one("#gone").hidden = false)));

for (const kind of ["input", "compositionend"]) {
  filters?.addEventListener(kind, (event) => {
    clearTimeout(pause);
    if (!event.isComposing) pause = setTimeout(filterNext, 200);
  });
}
filters?.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(pause);
  await filterNext();
  one("[data-item]")?.focus();
});

// A track's history is read when its card comes into sight.

const sighting = new IntersectionObserver(async (entries) => {
  const seen = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
  for (const place of seen) sighting.unobserve(place);
  for (const place of seen) place.replaceChildren(one(".part, [role=alert]", await fetchPage(place.dataset.load)));
});
for (const place of all("[data-load]")) sighting.observe(place);

// Pages of figures follow new runs by themselves. One on which somebody is reading or working only says so.

async function follow() {
  const stamp = await fetch("/stamp").then((response) => response.text(), () => null);
  one("#gone").hidden = stamp !== null;
  if (!stamp || stamp === page.stamp) return;
  const isAtRest = !one("dialog[open]") && !document.activeElement.matches("input, select");
  if (isAtRest && ["tracks", "figures", "history", "compare"].includes(page.view)) location.reload();
  else one("#changed").hidden = false;
}

async function watch() {
  if (!document.hidden) await follow();
  setTimeout(watch, 2000);
}
setTimeout(watch, 2000);
