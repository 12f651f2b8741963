/** Search over the clusters that the file holds. They are unpacked at the first search. */
function searchable(chunks) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const clusters = new Map();
  let index;

  async function unpack() {
    const entries = [];
    for (const chunk of chunks) {
      const bytes = Uint8Array.from(atob(chunk), (character) => character.charCodeAt(0));
      const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
      for (const view of await new Response(stream).json()) {
        for (const record of view.records.slice(0, view.shown)) {
          clusters.set(record, view);
          entries.push({ record, text: plain([record.id, ...record.values].join(" ")) });
        }
      }
    }
    return entries;
  }

  async function search(query) {
    const words = plain(query).split(/\s+/);
    const found = (await (index ??= unpack())).filter(({ text }) => words.every((word) => text.includes(word)));
    const records = found.map(({ record }) => record).sort((a, b) => (b.id === query) - (a.id === query));
    return { total: records.length, records: records.slice(0, MOST_HITS) };
  }

  return finder({ search, clusterOf: (record) => clusters.get(record) });
}

function labelsFile(cards, labels) {
  const header = ["id_l", "id_r", "source_l", "source_r"].slice(0, cards[0].cells.length);
  const rows = cards.flatMap(({ cells }, index) => (labels[index] ? [[...cells, labels[index]]] : []));
  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
  const lines = [[...header, "label"], ...rows.map((cells) => cells.map(quoted))];
  return new Blob(lines.map((cells) => cells.join(",") + "\n"), { type: "text/csv" });
}

function review(cards) {
  // The browser's storage gets labels by position, and no id or value.
  const name = `sqlfs labels ${document.querySelector("#review").dataset.name}`;
  const position = h("span", { id: "position", ariaLive: "polite" });
  const download = h("button.primary", { id: "download", onclick: save });
  let labels = [], current = 0, isAtRisk = false;

  function load() {
    try {
      labels = JSON.parse(localStorage.getItem(name)) ?? labels;
    } catch {
      // Storage is switched off. `setLabel` finds that out too, and guards against closing the page.
    }
  }

  function setLabel(label) {
    if (!isAtRisk) load(); // Another tab may have added some.
    labels[current] = label;
    try {
      localStorage.setItem(name, JSON.stringify(labels));
    } catch {
      isAtRisk = true;
    }
    show(label ? current + 1 : current);
  }

  function show(index) {
    current = Math.min(Math.max(index, 0), cards.length - 1);
    const card = cards[current], count = labels.filter(Boolean).length;
    pairs.show(card, { label: labels[current], explain: () => card.evidence });
    position.textContent = `${current + 1} of ${cards.length}`;
    download.textContent = `Download (${count})`;
    download.disabled = count === 0;
    clear.disabled = !labels[current];
  }

  function save() {
    h("a", { href: URL.createObjectURL(labelsFile(cards, labels)), download: "labels.csv" }).click();
    isAtRisk = false;
  }

  const [back, on] = [() => show(current - 1), () => show(current + 1)];
  const clear = h("button", { onclick: () => setLabel(null) }, "Clear");
  const pairs = desk({ answer: (_, label) => setLabel(label), keys: { arrowleft: back, arrowright: on } });
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
  load();
  show(cards.findIndex((_, index) => !labels[index]));
  const step = (onclick, ariaLabel, arrow) => h("button", { onclick, ariaLabel }, arrow);
  const steps = h("span.steps", step(back, "Previous pair", "←"), position, step(on, "Next pair", "→"));
  return [h("div.controls", steps, clear, download), pairs];
}

const COMPONENTS = { pair: explainedPair, cluster, records: recordsTable, finder: searchable, review };
for (const element of document.querySelectorAll("[data-draw]")) {
  fill(element, COMPONENTS[element.dataset.draw](JSON.parse(element.textContent)));
}
