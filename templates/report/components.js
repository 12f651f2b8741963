// The components of the report and the review page. The user's text only ever becomes a text node.

const COLUMNS = JSON.parse(document.body.dataset.columns);
const LABELS = { match: "Match", "non-match": "Non-match", unsure: "Unsure" };
// A search lists this many records. A cluster shows this many rows and links until asked for the rest.
const MOST_HITS = 20, FIRST_ROWS = 40, FIRST_LINKS = 6;
// Nobody reads a pair this fast, so input within this many milliseconds of the last is an accident.
const SETTLE_MS = 350;
// A search starts once typing has paused for this long.
const PAUSE_MS = 200;

/** An element such as `h("p.note", {title: "…"}, "text", child)`. Empty children are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

function counted(number, one, several = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : several}`;
}

function named(record) {
  return h("span.name", h("bdi", record.id), record.source && [" ", h("small", record.source)]);
}

function brief(record) {
  return record.values.filter(Boolean).join(" · ");
}

function isSame(record, other) {
  return record.id === other?.id && record.source === other.source;
}

// Differences

// Longer or less alike values are compared word by word, since their letters would agree by chance.
const SHORT = 32, ALIKE = 0.7;

/** A value with what the other lacks marked. Case is no difference. */
function marked(value, other) {
  let parts = [...value];
  let shared = Math.max(value.length, other.length) <= SHORT && commonLetters(parts, [...other]);
  if (!shared || 2 * shared.filter(Boolean).length < ALIKE * (parts.length + [...other].length)) {
    const words = (text) => text.split(/([\p{L}\p{M}\p{N}]+)/u);
    const known = new Set(words(other.toLowerCase()));
    parts = words(value);
    const isKnown = (index) => !parts[index] || known.has(parts[index].toLowerCase());
    // Words have the odd indexes. What lies between two marked words is marked too.
    shared = parts.map((_, index) => (index % 2 ? isKnown(index) : isKnown(index - 1) || isKnown(index + 1)));
  } else {
    // A lone letter between two differences agrees by chance.
    shared = shared.map((isShared, index, all) => isShared && (all[index - 1] !== false || all[index + 1] !== false));
  }
  const runs = [];
  parts.forEach((part, index) => {
    if (runs.at(-1)?.shared === shared[index]) runs.at(-1).text += part;
    else runs.push({ text: part, shared: shared[index] });
  });
  return runs.map((run) => (run.shared ? run.text : h("mark", run.text)));
}

/** For each letter, whether it is in the longest subsequence that both share. */
function commonLetters(letters, others) {
  const agree = (i, j) => letters[i].toLowerCase() === others[j].toLowerCase();
  const longest = Array.from({ length: letters.length + 1 }, () => Array(others.length + 1).fill(0));
  for (let i = letters.length - 1; i >= 0; i--) {
    for (let j = others.length - 1; j >= 0; j--) {
      longest[i][j] = agree(i, j) ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const shared = letters.map(() => false);
  for (let i = 0, j = 0; i < letters.length && j < others.length; ) {
    if (agree(i, j)) [shared[i++], j] = [true, j + 1];
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return shared;
}

// Pairs

function sideBySide({ left, right }) {
  const cell = (value, other) =>
    h("td", { dir: "auto" }, value === null ? h("span.missing", "missing") : other === null ? value : marked(value, other));
  const rows = left.values.map((value, index) => {
    const other = right.values[index];
    return (value ?? other) !== null && h("tr", h("th", COLUMNS[index]), cell(value, other), cell(other, value));
  });
  return h("table.pair", h("thead", h("tr", h("th", "id"), h("th", named(left)), h("th", named(right)))), h("tbody", rows));
}

// The bits from which evidence earns each word. A bit doubles the odds.
const STRENGTHS = [[10, "very strong"], [5, "strong"], [2, "some"], [0, "slight"]];

function evidence({ probability, reasons, linked, compared }) {
  // Bars keep one scale from pair to pair, unless a reason outgrows it.
  const longest = Math.max(STRENGTHS[0][0] * 1.5, ...reasons.map(([, , , weight]) => Math.abs(weight)));
  const rows = reasons.filter(([kind]) => kind !== "missing").map(([kind, name, finding, weight]) => {
    const side = weight < 0 ? "against" : "for";
    const [, strength] = STRENGTHS.find(([least]) => Math.abs(weight) >= least);
    const bar = h(`span.bar.${side}`);
    bar.style.width = `${(50 * Math.abs(weight)) / longest}%`;
    const words = weight === 0 ? "no evidence" : `${strength} evidence ${side}`;
    return h(`li.${kind}`, h("span", h("b", `${name}:`), " ", finding), h("span.scale", { role: "img", ariaLabel: words, title: words }, weight !== 0 && bar));
  });
  const missing = reasons.filter(([kind]) => kind === "missing").map(([, name]) => name);
  const verdict = linked === null ? "" : linked ? "They are in one cluster." : "They are in different clusters.";
  return h(
    "div.evidence",
    h("ul.reasons", h("li.legend", h("span", "Evidence"), h("span", h("span", "against"), h("span", "for"))), rows),
    h("p.verdict", "Chance of a match: ", h("b", probability), ". ", verdict),
    missing.length > 0 && h("p.aside", `A missing value counts for neither side: ${missing.join(", ")}.`),
    !compared && h("p.aside", "No blocking rule brings these two together, so the job did not score them."),
  );
}

function explainedPair(pair) {
  return h("div.two", sideBySide(pair), evidence(pair.evidence));
}

/** A folded section whose contents are made when it first opens. */
function folded(selector, summary, make) {
  const details = h(selector, h("summary", summary));
  const open = async () => {
    const body = details.appendChild(h("div", h("p.aside", "Working…")));
    try {
      fill(body, await make());
    } catch (error) {
      fill(body, h("p.error", error.message));
    }
  };
  details.addEventListener("toggle", open, { once: true });
  return details;
}

// Clusters

/** The first few elements in `parent`, and a button that adds the rest. */
function someOf(parent, elements, first, noun) {
  fill(parent, elements.slice(0, first));
  const showAll = () => {
    fill(parent, elements);
    button.remove();
  };
  const button = h("button.quiet", { onclick: showAll }, `Show all ${counted(elements.length, noun)}`);
  return elements.length > first && button;
}

/** Each column's commonest value. On a tie, the later record's, since doubtful ones come first. */
function usualValues(records) {
  return records[0].values.map((_, index) => {
    const counts = new Map();
    let usual = null, most = 0;
    for (const value of records.map((record) => record.values[index]).filter(Boolean)) {
      const count = (counts.get(value.toLowerCase()) ?? 0) + 1;
      counts.set(value.toLowerCase(), count);
      if (count >= most) [usual, most] = [value, count];
    }
    return usual;
  });
}

/** `doubts` holds, by index, why a record may not belong. With it, cells that differ are marked. */
function recordsTable(records, { doubts, focus, action } = {}) {
  const usual = usualValues(records);
  const indexes = [...usual.keys()].filter((index) => !doubts || usual[index] !== null);
  const rows = records.map((record, number) => {
    const doubt = doubts?.get(number);
    const cells = indexes.map((index) => {
      const value = record.values[index] ?? "";
      const differs = doubts && value && value.toLowerCase() !== usual[index].toLowerCase();
      const cell = h(`td.${differs ? "differs" : ""}.${value.length > SHORT ? "long" : ""}`, differs ? marked(value, usual[index]) : value);
      cell.dataset.column = COLUMNS[index];
      return cell;
    });
    return h(
      `tr.${doubt ? "stray" : ""}.${isSame(record, focus) ? "focus" : ""}`,
      h("th", named(record), doubt && h("span.doubt", h("b", "May not belong:"), ` ${doubt}`)),
      cells,
      action && h("td.action", action(record)),
    );
  });
  const sought = rows.filter((row, number) => number >= FIRST_ROWS && row.matches(".focus"));
  const body = h("tbody");
  const more = someOf(body, [...new Set([...sought, ...rows])], FIRST_ROWS, "record");
  const head = h("thead", h("tr", h("th", "id"), indexes.map((index) => h("th", COLUMNS[index])), action && h("th")));
  return [h("div.scroll", { tabIndex: 0 }, h("table.records", head, body)), more];
}

/** `recordAction` and `pairAction` make the controls, if any, that go with a record and with a link. */
function cluster(view, { focus, recordAction, pairAction } = {}) {
  const section = (title, links) => {
    const items = links.map(({ ends, evidence }) => {
      const [left, right] = ends.map((index) => view.records[index]);
      const outsider = ends.find((index) => index >= view.shown);
      const summary = [h("b", evidence.probability), h("span", named(left), " and ", named(right))];
      summary.push(outsider !== undefined && h("span.brief", brief(view.records[outsider])));
      return folded("details.item.link", summary, async () => [explainedPair({ left, right, evidence }), await pairAction?.({ left, right })]);
    });
    const list = h("div");
    return links.length > 0 && [h("h4", title), list, someOf(list, items, FIRST_LINKS, "link")];
  };
  const inside = view.links.filter((link) => link.evidence.linked);
  const weak = inside.filter((link) => link.weak);
  return h(
    "div.cluster",
    recordsTable(view.records.slice(0, view.shown), { doubts: new Map(view.strays), focus, action: recordAction }),
    view.shown < view.size && h("p.aside", `Shown: the ${view.shown} most doubtful of its ${counted(view.size, "record")}.`),
    section("Weakest links", weak),
    section(weak.length ? "Strong links" : "Links", inside.filter((link) => !link.weak)),
    section("Near misses in other clusters", view.links.filter((link) => !link.evidence.linked).reverse()),
  );
}

// Search

/** `search(query)` gives `{total, records}`, and `clusterOf(record)` a cluster. Either may take a while. */
function finder({ search, clusterOf, ...actions }) {
  const input = h("input", { type: "search", placeholder: "A name, an id, part of any value…", ariaLabel: "Search the records" });
  const status = h("p.aside", { role: "status" });
  const hits = h("div.hits");
  let latest = 0, timer;

  const hit = (record) =>
    folded("details.item.hit", [h("b", named(record)), h("span.brief", brief(record))], async () => {
      const view = await clusterOf(record);
      const title = view.size === 1 ? "No other record is linked to it" : `Cluster ${view.id}, of ${counted(view.size, "record")}`;
      return [h("h4", title), cluster(view, { focus: record, ...actions })];
    });

  /** The records in `opened` start open. */
  async function run(opened = []) {
    const turn = ++latest, query = input.value.trim();
    status.textContent = query && "Searching…";
    try {
      const { total, records } = query ? await search(query) : { records: [] };
      if (turn !== latest) return;
      const more = total > records.length ? ` The first ${records.length} are shown: add a word to narrow it.` : "";
      status.textContent = query && (total ? `${counted(total, "record")} found.${more}` : "No record holds all of these words.");
      const isOpen = (record) => total === 1 || opened.some((other) => isSame(record, other));
      fill(hits, records.map((record) => Object.assign(hit(record), { record, open: isOpen(record) })));
    } catch (error) {
      if (turn === latest) status.textContent = error.message;
    }
  }

  const refresh = () => run([...hits.children].filter((each) => each.open).map((each) => each.record));
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => run(), PAUSE_MS);
  };
  return Object.assign(h("div.finder", input, status, hits), { refresh });
}

// Labelling

function labelButtons(choose, withKeys = false) {
  return Object.entries(LABELS).map(([label, title]) => {
    const button = h(`button.label.${label}`, { onclick: (event) => choose(label, event) }, title, withKeys && h("kbd", title[0]));
    button.dataset.label = label;
    return button;
  });
}

function press(parent, label) {
  for (const button of parent.querySelectorAll("[data-label]")) button.ariaPressed = button.dataset.label === label;
}

/**
 * Shows one pair at a time, and passes its label to `answer(pair, label)`, which shows the next.
 * `keys` holds further commands by key. A pair takes no label until it has been in sight for a moment.
 */
function desk({ answer, keys = {} }) {
  const card = h("div.card"), note = h("small.hint");
  const buttons = labelButtons((label, event) => event.detail <= 1 && choose(label), true);
  const element = h("div.desk", h("h3", "Are these the same?", note), card, h("div.answers", buttons));
  let pair = null, isReady = false, lastKey = -Infinity, timer;

  function setReady(ready) {
    clearTimeout(timer);
    isReady = ready;
    for (const button of buttons) button.ariaDisabled = !ready;
  }

  function isInSight() {
    const { top, bottom, height } = card.getBoundingClientRect();
    const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return height > 0 && seen >= Math.min(height, innerHeight) / 2;
  }

  async function choose(label) {
    if (!isReady) return;
    if (!isInSight()) return card.scrollIntoView({ block: "nearest" });
    setReady(false);
    press(element, label);
    await answer(pair, label);
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input") || !isInSight()) return;
    const key = event.key.toLowerCase();
    // A letter on the heels of another is part of a word, and no command.
    const isTyping = key.length === 1 && event.timeStamp - lastKey < SETTLE_MS;
    if (key.length === 1) lastKey = event.timeStamp;
    if (isTyping || event.repeat) return;
    const label = Object.keys(LABELS).find((each) => each[0] === key);
    if (label) choose(label);
    else keys[key]?.();
  });
  // A held Enter clicks the focused button again and again.
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

  element.show = (next, { label, explain, hint }) => {
    pair = next;
    fill(card, sideBySide(pair), explain && folded("details.why", "What the model thinks", async () => evidence(await explain())));
    // The card never shrinks, so that the buttons stay under the hand.
    card.style.minHeight = `${Math.min(card.offsetHeight, innerHeight / 1.5)}px`;
    fill(note, hint);
    press(element, label);
    if (card.getBoundingClientRect().top < 0) element.scrollIntoView();
    setReady(false);
    timer = setTimeout(() => setReady(true), SETTLE_MS);
  };
  return element;
}
