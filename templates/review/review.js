const TOKEN = new URLSearchParams(location.search).get("token");
const WHY_ASKED = {
  hypothesis: "Your answer decides what counts as a match for many pairs like this.",
  boundary: "This one is a close call.",
  sure: "A spot check on what the model feels sure of.",
  missed: "A spot check on pairs that were never compared.",
};
const byId = (id) => document.getElementById(id);

// The server

async function call(action, body = {}) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(`/api/${action}`, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server has stopped. Your earlier answers are saved: start sqlfs review again to go on.");
  });
  const reply = await response.json().catch(() => ({ error: "The server failed. Its terminal says why." }));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Run a task. Tell whether it succeeded, and show why if it did not. */
async function attempt(task) {
  try {
    await task();
    byId("trouble").hidden = true;
  } catch (error) {
    fill(byId("trouble"), error.message).hidden = false;
  }
  return byId("trouble").hidden;
}

const nameOf = ({ id, source }) => ({ id, source });
const namesOf = ({ left, right }) => ({ left: nameOf(left), right: nameOf(right) });

/** Label a pair, or clear its label with null. Tell whether that was saved. */
function save(pair, label) {
  return attempt(async () => showProgress(await call("answer", { ...namesOf(pair), label })));
}

function showProgress({ answers, joined, parted, is_settled }) {
  byId("count").textContent = answers || "";
  const count = (number) => h("b", counted(number, "pair"));
  const changes = [joined > 0 && ["joined ", count(joined)], joined > 0 && parted > 0 && " and ", parted > 0 && ["parted ", count(parted)]];
  const effect = joined + parted ? [changes, "."] : "changed no pair yet.";
  fill(
    byId("progress"),
    answers ? h("p", h("b", counted(answers, "answer")), answers === 1 ? " has " : " have ", effect) : h("p", "Each answer teaches the model, and picks the next pair."),
    is_settled && h("p.attention.calm", h("b", "More answers are unlikely to help."), " You can stop here, or ", h("a", { href: "#audit" }, "measure the result"), "."),
  );
}

/** Buttons that change or clear a pair's label. */
function relabel(pair, label, after) {
  const change = async (chosen, event) => {
    if (event.detail > 1 || !(await save(pair, chosen))) return;
    show(chosen);
    after?.(row);
  };
  const show = (chosen) => {
    press(row, chosen);
    clear.disabled = !chosen;
  };
  const clear = h("button", { onclick: (event) => change(null, event) }, "Clear");
  const row = h("div.relabel", labelButtons(change), clear);
  show(label);
  return row;
}

// Questions

function questionsTab() {
  let last = null;

  const show = (pair) => {
    const explain = async () => (await call("evidence", namesOf(pair))).evidence;
    pairs.show(pair, { explain, hint: WHY_ASKED[pair.reason] });
  };

  async function ask() {
    const { question, progress } = await call("question");
    showProgress(progress);
    [pairs.hidden, done.hidden] = [!question, !!question];
    if (question) show(question);
  }

  function remember(pair, label) {
    last = pair;
    const button = h("button.quiet", { id: "undo", onclick: undo }, "Undo", h("kbd", "Z"));
    fill(byId("last"), pair && ["Saved ", named(pair.left), " and ", named(pair.right), " as ", h("b", label), ". ", button]);
  }

  async function answer(pair, label) {
    if (!(await save(pair, label))) return show(pair);
    remember(pair, label);
    await attempt(ask);
  }

  async function undo() {
    const pair = last;
    remember(null);
    if (!pair || !(await save(pair, null))) return;
    [pairs.hidden, done.hidden] = [false, true];
    show(pair);
  }

  const pairs = Object.assign(desk({ answer, keys: { z: undo } }), { hidden: true });
  const done = h("p.attention.calm", { hidden: true }, "There is nothing left to ask.");
  fill(byId("question"), pairs, done);
  return () => {
    remember(null);
    return ask();
  };
}

// Answers

function answersTab() {
  const row = (pair) => {
    const lines = [pair.left, pair.right].map((record) => [h("b", named(record)), h("span.brief", brief(record))]);
    const details = folded("details.item", h("span.both", lines), async () => explainedPair(await call("evidence", namesOf(pair))));
    return h("div.item.answer", details, relabel(pair, pair.label));
  };

  // A change moves an answer, so a longer list is fetched from the top.
  async function list(pages) {
    const { total, answers } = await call("answers", { pages });
    const more = h("button", { onclick: () => attempt(() => list(pages + 1)) }, "Show earlier answers");
    fill(byId("answered"), h("p", total ? "The latest come first. A change is saved at once." : "None yet."), answers.map(row), total > answers.length && more);
  }

  return () => list(1);
}

// Find

function findTab() {
  let picked = null;

  async function pairAction(pair) {
    const update = h("button.quiet", { onclick: () => records.refresh() }, "Saved. Update the clusters");
    return relabel(pair, (await call("label", namesOf(pair))).label, (row) => row.append(update));
  }

  function panel(selector, title, ...body) {
    const close = () => {
      picked = null;
      fill(byId("comparison"));
    };
    fill(byId("comparison"), h(selector, h("header", h("span", title), h("button.quiet", { onclick: close }, "Close")), body));
  }

  async function compare(record) {
    if (!picked || isSame(record, picked)) {
      picked = record;
      return panel("div.item.picking", ["Find the record to compare with ", h("b", named(record)), "."]);
    }
    const pair = await call("evidence", { ...namesOf({ left: picked, right: record }), clustered: true });
    picked = null;
    panel("div.item", h("b", "Comparison"), explainedPair(pair), await pairAction(pair));
    byId("comparison").scrollIntoView({ block: "nearest" });
  }

  const records = finder({
    search: (query) => call("search", { query }),
    clusterOf: (record) => call("cluster", { record: nameOf(record) }),
    recordAction: (record) => h("button.quiet", { onclick: () => attempt(() => compare(record)) }, "Compare"),
    pairAction,
  });
  fill(byId("finder"), records);
  return () => {
    records.querySelector("input").focus();
    return records.refresh();
  };
}

// Audit

function auditTab() {
  const start = (title) => h("button.primary", { onclick: () => attempt(() => update({ fresh: true })) }, title);

  async function update(options) {
    if (options?.fresh) fill(byId("measured"), h("p", "Drawing a sample…"));
    const { audit } = await call("audit", options);
    pairs.hidden = !audit?.pair;
    if (!audit) return fill(byId("measured"), start("Start an audit"));
    const { pair, size, linked, right, wrong, unsure, precision, interval } = audit;
    if (!linked) return fill(byId("measured"), h("p", "No pairs are linked, so there is nothing to measure."), start("Look again"));
    if (pair) pairs.show(pair, {});
    fill(
      byId("measured"),
      h("p", precision ? ["Measured precision ", h("b", precision), `, with a 95% interval of ${interval.join(" to ")}.`] : ["Measured precision ", h("b", "–")]),
      h("progress", { max: size, value: right + wrong + unsure }),
      h("p.aside", `${right} right, ${wrong} wrong and ${unsure} unsure, of ${size} drawn from ${counted(linked, "linked pair")}.`),
      !pair && [h("p.aside", "That is the result as it stood when the audit began. These answers are labels now too."), start("Audit it as it is now")],
    );
  }

  async function answer(pair, label) {
    if (await save(pair, label)) await attempt(update);
    else pairs.show(pair, {});
  }

  const pairs = Object.assign(desk({ answer }), { hidden: true });
  fill(byId("audited"), pairs);
  return update;
}

// Each tab gives the function that brings it up to date.
const TABS = { questions: questionsTab(), answers: answersTab(), find: findTab(), audit: auditTab() };

function openTab() {
  const name = Object.keys(TABS).find((each) => `#${each}` === location.hash) ?? "questions";
  for (const section of document.querySelectorAll("[data-tab]")) section.hidden = section.dataset.tab !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}`;
  attempt(async () => {
    await TABS[name]();
    if (name !== "questions") showProgress(await call("progress"));
  });
}

addEventListener("hashchange", openTab);
openTab();
