import { button, byId, counted, make, prose } from "./dom.js";
import { Editor } from "./editor.js";
import { PageFrame } from "./page.js";
import * as views from "./result.js";

const MOST_MESSAGES = 50;
const SEVERITY = ["miss", "warning", "problem", "fault"];

const editor = new Editor(edited);
let frame;
let saved; // The file's text and version, as last read or written.
let drawn = {}; // The page in the frame, and the parser that read it.
let latest; // The last run that had no faults.
let chosen = null; // The number of the element that was clicked.
let view = "resources";

async function ask(call, request = {}) {
  const response = await fetch(call, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("The studio has stopped. Copy any unsaved text before you close this page.");
  });
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { isConflict: response.status === 409 });
}

function announce({ message, isConflict = false }) {
  const remedy = isConflict ? " After loading it, undo brings your text back." : "";
  byId("banner-text").textContent = message + remedy;
  byId("reload").hidden = !isConflict;
  byId("banner").hidden = false;
}

/** One call at a time. Those made meanwhile become one, which sees the newest state. */
function coalesced(work) {
  let isBusy = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(announce);
    }
    isBusy = false;
  };
}

const rerun = coalesced(async () => {
  const page = byId("pages").selectedIndex;
  const started = performance.now();
  const request = { text: editor.text, page };
  let run;
  try {
    run = { request, ...(await ask("run", request)) };
  } catch (error) {
    run = { faults: [{ line: 0, message: error.message }] };
  }
  if (!run.faults.length) latest = run;
  else if (page !== drawn.page) latest = undefined;
  showRun(run, performance.now() - started);
  const parser = run.faults.length ? (drawn.parser ?? null) : run.parser;
  if (page !== drawn.page || parser !== drawn.parser) await drawPage(page, parser);
  if (chosen !== null) propose();
});

async function drawPage(page, parser) {
  choose(null);
  showOrigin(null);
  // The run has already said why a page cannot be read.
  const { nodes, cut } = await ask("page", { page, parser }).catch(() => ({ nodes: [] }));
  drawn = { page, parser };
  frame.draw(nodes);
  if (!byId("styles").checked) frame.useStyles(false);
  if (cut) announce({ message: "Only the start of this page is drawn. Rules still see all of it." });
}

function messagesOf(run) {
  if (run.faults.length) return run.faults.map((fault) => ({ ...fault, kind: "fault" }));
  const ofSteps = run.steps.flatMap(({ line, notes, problems, given }) => [
    ...problems.map((message) => ({ line, message, kind: "problem" })),
    ...(notes.length && !given ? [{ line, message: notes.join("\n"), kind: "miss" }] : []),
  ]);
  return [...ofSteps, ...run.warnings.map((warning) => ({ ...warning, kind: "warning" }))];
}

function showRun(run, milliseconds) {
  const messages = messagesOf(run).sort((a, b) => SEVERITY.indexOf(b.kind) - SEVERITY.indexOf(a.kind));
  const marks = new Map();
  for (const step of run.steps?.filter((step) => step.is_rule) ?? []) {
    marks.set(step.line, { count: (marks.get(step.line)?.count ?? 0) + step.given });
  }
  for (const { line, kind } of messages.toReversed()) marks.set(line, { ...marks.get(line), kind });
  editor.mark(marks);
  const rows = messages.slice(0, MOST_MESSAGES).map(({ line, kind, message }) => {
    const where = make("b", "", line ? `Line ${line}` : kind === "fault" ? "Error" : "Note");
    const text = make("span", "", ...prose(message));
    return button(`message ${kind}`, () => line && editor.goTo(line), where, text);
  });
  const allWell = make("p", "hint", "No faults, and every rule matches.");
  byId("messages").replaceChildren(...(rows.length ? rows : [allWell]));

  const status = byId("status");
  const faults = run.faults.length;
  status.className = faults ? "fault" : run.problems ? "problem" : "fine";
  status.textContent = faults
    ? counted(faults, "fault")
    : [
        counted(run.total, "triple"),
        run.problems ? counted(run.problems, "problem") : "no problems",
        `${Math.round(milliseconds)} ms`,
      ].join(" · ");
  byId("result").classList.toggle("stale", faults > 0);
  if (!faults || !latest) showResult();
}

function showResult() {
  const actions = { choose: chooseTriple, goTo: (line) => editor.goTo(line) };
  byId("result").replaceChildren(...(latest ? views[view](latest, actions) : []));
  showOrigin(null);
}

async function chooseTriple(triple, row) {
  const run = latest;
  byId("result").querySelector(".chosen")?.classList.remove("chosen");
  row.classList.add("chosen");
  run.origins ??= ask("origins", run.request).catch(announce);
  const answer = await run.origins;
  if (answer && row.matches("#result .chosen")) showOrigin(answer.origins[run.triples.indexOf(triple)]);
}

function showOrigin(origin) {
  frame.mark("origin", origin ? [origin.element] : []);
  if (!origin) {
    byId("origin").replaceChildren(make("p", "hint", "Choose a triple to see where it came from."));
    return;
  }
  editor.show(origin.line);
  const isSeen = origin.element === null || frame.reveal(origin.element);
  const facts = [
    ["Rule", `line ${origin.line}`],
    ["Element", origin.path + (isSeen ? "" : " (not visible)")],
    ["Raw text", origin.raw],
  ].filter(([, value]) => value);
  const parts = facts.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
  byId("origin").replaceChildren(make("dl", "", ...parts));
}

function choose(number) {
  chosen = number;
  frame.mark("chosen", [number]);
  frame.mark("match", []);
  if (number !== null) propose();
  else byId("proposal").replaceChildren(make("p", "hint", "Click an element to get a rule for it."));
}

const propose = coalesced(async () => {
  const request = { text: editor.text, element: chosen, ...drawn };
  if (chosen === null) return;
  const proposal = await ask("propose", request);
  if (chosen !== request.element) return;
  frame.mark("match", proposal.matches);
  const crumbs = proposal.lineage.map(([number, name]) =>
    button(number === chosen ? "crumb current" : "crumb", () => choose(number), name),
  );
  const where = proposal.owner ? `, within ${proposal.owner}` : " in the page";
  byId("proposal").replaceChildren(
    make("nav", "", ...crumbs, button("close", () => choose(null), "Close")),
    make("p", "hint", make("code", "", proposal.selector), ` ${counted(proposal.count, "match", "matches")}${where}`),
    ...proposal.offers.map((offer, at) => offerRow(offer, request.text, at === 0)),
  );
});

function offerRow(offer, basis, isFirst) {
  function add() {
    // After an edit, a fresh offer is already on its way.
    if (editor.text !== basis) return;
    choose(null);
    editor.change(offer.text);
    editor.goTo(offer.line);
  }
  const label = offer.kind === "value" ? "Add value" : "Add resources";
  const action = offer.obstacle
    ? make("span", "hint", offer.obstacle)
    : button(isFirst ? "primary" : "", add, label);
  return make("div", "offer", make("code", "", offer.rule), action);
}

const isEdited = () => editor.text !== saved.text;

function showSaved() {
  const isSaved = !isEdited() && saved.version !== "";
  byId("save").disabled = isSaved;
  byId("save").textContent = isSaved ? "Saved" : "Save";
}

function edited() {
  showSaved();
  rerun();
}

const save = coalesced(async () => {
  const text = editor.text;
  saved = { text, ...(await ask("save", { text, version: saved.version })) };
  byId("banner").hidden = true;
  showSaved();
});

function adopt(file) {
  saved = file;
  editor.change(file.text);
  byId("banner").hidden = true;
  showSaved();
}

/** Another editor may have saved the file. With nothing to lose here, follow it. */
async function followDisk() {
  const before = saved;
  const file = await ask("open");
  if (saved === before && file.version && file.version !== saved.version && !isEdited()) adopt(file);
}

async function start() {
  frame = new PageFrame(choose);
  saved = await ask("open");
  document.title = `${saved.name} · html2rdf studio`;
  byId("name").textContent = saved.name;
  byId("pages").append(...saved.pages.map((label) => make("option", "", label)));
  editor.start(saved.text);
  edited();

  byId("pages").addEventListener("change", rerun);
  byId("styles").addEventListener("change", ({ target }) => frame.useStyles(target.checked));
  byId("save").addEventListener("click", save);
  byId("reload").addEventListener("click", () => ask("open").then(adopt, announce));
  byId("dismiss").addEventListener("click", () => (byId("banner").hidden = true));
  const tabs = document.querySelectorAll("[role=tab]");
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      tabs.forEach((other) => other.setAttribute("aria-selected", other === tab));
      view = tab.dataset.view;
      showResult();
    });
  }
  addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "s") {
      event.preventDefault();
      save();
    }
  });
  addEventListener("focus", () => followDisk().catch(announce));
  addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
}

addEventListener("load", () => start().catch(announce));
