for (const list of document.querySelectorAll(".cases")) {
  const data = JSON.parse(list.querySelector("script").textContent);
  const cases = data.rows.map(([id, ...places]) => [id, ...places.map((place) => data.texts[place])]);
  const labels = [...list.querySelectorAll("thead th")].map((cell) => cell.textContent);
  const filters = list.querySelector(".filters");
  const more = list.querySelector("button");
  const STRATUM = 1, OUTCOME = 2;
  let searchable, matching = cases, limit = data.page;

  const pages = new Map([...list.querySelectorAll("template")].map((page) => [page.dataset.case, page]));
  const address = (id) => `#${new URLSearchParams({ track: list.dataset.track, case: id })}`;

  const chosen = (name) => JSON.parse(filters.querySelector(`[name=${name}]`)?.value || "null");

  const filter = () => {
    const words = filters.querySelector("input").value.toLowerCase().split(/\s+/);
    const [strata, outcomes] = [chosen("stratum"), chosen("outcome")];
    searchable ??= cases.map((texts) => texts.join("\n").toLowerCase());
    matching = cases.filter(
      (texts, index) =>
        (!strata || strata.includes(texts[STRATUM])) &&
        (!outcomes || outcomes.includes(texts[OUTCOME])) &&
        words.every((word) => searchable[index].includes(word)),
    );
    limit = data.page;
    draw();
  };

  const row = (texts) => {
    const line = document.createElement("tr");
    texts.forEach((text, column) => {
      const cell = line.appendChild(document.createElement(column ? "td" : "th"));
      const link = !column && pages.has(text) && Object.assign(document.createElement("a"), { href: address(text) });
      (link ? cell.appendChild(link) : cell).textContent = text;
      if (column) cell.dataset.label = labels[column];
      else cell.scope = "row";
      if (column === OUTCOME) cell.className = data.tones[text];
    });
    return line;
  };

  const draw = () => {
    const shown = matching.slice(0, limit);
    list.querySelector("tbody").replaceChildren(...shown.map(row));
    list.querySelector("output").value = data.showing.replace("{shown}", shown.length).replace("{count}", matching.length);
    more.hidden = shown.length === matching.length;
  };

  filters.addEventListener("input", filter);
  more.addEventListener("click", () => {
    limit += Math.min(4 * limit, 1000);
    draw();
  });
  filters.hidden = false;
  draw();
  if (pages.size) openByAddress(list, pages, address, () => matching.map(([id]) => id).filter((id) => pages.has(id)));
}

// A case's page has an address within the file, so that it can be linked to and Back closes it.
function openByAddress(list, pages, address, listed) {
  const dialog = list.nextElementSibling;
  const [previous, next, close] = dialog.querySelectorAll("button");
  let shown;

  const neighbour = (button) => listed()[listed().indexOf(shown) + Number(button.value)];
  const follow = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    shown = asked.get("track") === list.dataset.track && asked.get("case");
    if (!pages.has(shown)) return dialog.close();
    dialog.lastElementChild.replaceChildren(pages.get(shown).content.cloneNode(true));
    for (const button of [previous, next]) button.ariaDisabled = neighbour(button) === undefined;
    dialog.showModal();
    dialog.scrollTop = 0;
  };

  for (const button of [previous, next]) {
    button.addEventListener("click", () => button.ariaDisabled === "true" || location.replace(address(neighbour(button))));
  }
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => ({ k: previous, j: next })[event.key]?.click());
  dialog.addEventListener("close", () => pages.has(shown) && !dialog.open && location.replace("#/"));
  addEventListener("hashchange", follow);
  follow();
}

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
