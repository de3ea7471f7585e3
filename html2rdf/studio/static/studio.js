// Wires the panes together, and runs the pipeline after each edit.
import { announce, withdraw } from "./banners.js";
import { byId, make } from "./dom.js";
import { Editor } from "./editor.js";
import { ExportDialog } from "./export.js";
import { FieldList, Repicking } from "./fields.js";
import { PipelineFile, openFile } from "./file.js";
import { GraphPicture } from "./graph.js";
import { Messages, showStatus } from "./messages.js";
import { Offer } from "./offer.js";
import { Origin } from "./origin.js";
import { PageFrame } from "./page.js";
import { arrangePanes } from "./panes.js";
import { Pointer } from "./pointer.js";
import * as views from "./result.js";
import { PageSearch } from "./search.js";
import { ask, coalesced, pause, report } from "./server.js";
import { Survey } from "./survey.js";
import { RecordTable } from "./table.js";
import { lineNow } from "./texts.js";

const NOTICEABLE = 300;
const MANY_TRIPLES = 10_000;
const BETWEEN_KEYS = 150;
const BETWEEN_LOOKS = 1000;
const CUT = "Only the start of this page is drawn. Rules still see all of it.";

let editor, file, frame, pointer, offer, origin, messages, fields, repicking, search;
const table = new RecordTable(openPage);
const picture = new GraphPicture();
const survey = new Survey(surveyed);
let inputs; // The pages' labels, and stamps that change when a page or a lookup does.
let drawn = { parser: null }; // The page in the frame, its stamp, and the parser that read it.
let parser = null; // That of the last pipeline without faults.
let shown; // The run on show.
let latest; // The last run of this page that had no faults.
let runs = 0;
let view = "fields";

const pageNumber = () => byId("pages").selectedIndex;

/** The server cancels the runs before this one. Whichever of them still ends is shown meanwhile. */
async function rerun() {
  const [number, started] = [++runs, performance.now()];
  const request = { text: editor.text, page: pageNumber() };
  showProgress(number, started);
  if (latest?.total > MANY_TRIPLES && !(await glance(request, number))) return undefined;
  let run;
  try {
    run = await ask("run", request);
  } catch (error) {
    // The newest run of this window is overtaken only by another window's, or by one sent earlier.
    if (error.isOvertaken) return pause(NOTICEABLE).then(() => number === runs && rerun());
    run = { faults: [{ line: 0, message: error.isStopped ? "The studio has stopped." : error.message }] };
  }
  if (number < shown?.number || request.page !== pageNumber()) return undefined;
  return showRun({ ...run, request, number, milliseconds: performance.now() - started });
}

/** Shows a large result ahead of its steps, which take longer. False if the user types on. */
async function glance(request, number) {
  const result = await ask("glance", request).catch(() => null);
  if (result && latest && request.page === pageNumber()) {
    latest = { ...result, request, steps: latest.steps, fields: latest.fields };
    showResult();
    await pause(BETWEEN_KEYS);
  }
  return number === runs;
}

async function showProgress(number, started) {
  await pause(NOTICEABLE);
  while (number === runs && shown?.number !== number) {
    const seconds = Math.floor((performance.now() - started) / 1000);
    showStatus("running", seconds ? `Running for ${seconds} s; an edit cancels it` : "Running…");
    byId("result").classList.toggle("stale", latest?.request.text !== editor.text);
    await pause(NOTICEABLE);
  }
}

function showRun(run) {
  const isSound = !run.faults.length;
  shown = run;
  if (isSound) {
    [latest, parser] = [run, run.parser];
    survey.start(run.request.text, inputs.labels, run.rules, JSON.stringify([run.request.text, inputs]));
  } else if (run.faults.some(({ line }) => line)) {
    survey.stop();
  }
  messages.show(run, survey.messages(pageNumber()));
  if (run.isEmpty) latest = undefined;
  byId("result").classList.toggle("stale", !isSound && !run.isEmpty);
  if (isSound || !latest || view === "pages") showResult();
  if (isSound) origin.clear();
  drawPage();
  if (run.number === runs) offer.refresh();
}

function surveyed() {
  if (shown?.number === runs) messages.show(shown, survey.messages(pageNumber()));
  if (view === "pages") showResult();
}

function showResult() {
  const nodes = resultNodes();
  // A view that keeps its element also keeps its focus and its place in a long list.
  if (nodes.length !== 1 || nodes[0] !== byId("result").firstChild) byId("result").replaceChildren(...nodes);
}

function resultNodes() {
  if (view === "pages") return survey.table(pageNumber(), openPage);
  if (!latest) return shown?.isEmpty ? [fields.show([])] : [];
  const { text } = latest.request;
  const key = JSON.stringify([text, inputs]);
  if (view === "fields") return [fields.show(latest.fields)];
  if (view === "table") return [table.show(text, inputs.labels, key)];
  if (view === "graph") return [picture.show(text, key)];
  const goTo = (line) => editor.goTo(lineNow(line, text, editor.text));
  return views[view](latest, { choose: chooseTriple, goTo });
}

function enlargeResult(isLarge) {
  byId("enlarge").ariaPressed = String(isLarge);
}

function pickAgain(field) {
  enlargeResult(false);
  repicking.start(field);
}

function edited() {
  for (const direction of ["undo", "redo"]) byId(direction).disabled = !editor.canTravel(direction);
  repicking?.stop();
  file?.edited();
  rerun();
}

function chooseTriple(triple, row) {
  byId("result").querySelector(".chosen")?.classList.remove("chosen");
  row.classList.add("chosen");
  origin.show(latest, "triples", latest.triples.indexOf(triple));
}

function chooseMessage({ line, pages, problem }) {
  if (pages) openPage(pages.find((page) => page > pageNumber()) ?? pages[0], line);
  else if (problem !== undefined) origin.show(shown, "problems", problem);
  else if (line) editor.goTo(line);
}

function openPage(page, line) {
  byId("pages").selectedIndex = page;
  sessionStorage.setItem("page-1", inputs.labels[page]);
  latest = undefined;
  enlargeResult(false);
  editor.show(line);
  drawPage();
  rerun();
}

const drawPage = coalesced(async () => {
  const wanted = { page: pageNumber(), stamp: inputs.stamps[pageNumber()], parser };
  if (JSON.stringify(wanted) === JSON.stringify(drawn)) return;
  // The run says why a page cannot be read.
  const { nodes = [], metadata = [], cut } = await ask("page", wanted).catch(() => ({}));
  const scrolled = wanted.page === drawn.page ? frame.window.scrollY : 0;
  offer.close();
  origin.clear();
  drawn = wanted;
  frame.draw(nodes);
  frame.useStyles(byId("styles").checked, false);
  frame.window.scrollTo(0, scrolled);
  frame.styleSheetsLoaded().then(() => {
    if (drawn !== wanted) return;
    useStyles();
    if (scrolled) frame.window.scrollTo(0, scrolled);
    else frame.skipMenus();
  });
  pointer.reset(metadata);
  if (cut) announce("cut", CUT, { kind: "note" });
  else withdraw("cut");
});

function useStyles() {
  frame.useStyles(byId("styles").checked);
  search.refresh();
}

function listPages(fresh, label = inputs.labels[pageNumber()]) {
  inputs = fresh;
  byId("pages").replaceChildren(...inputs.labels.map((each) => make("option", "", each)));
  byId("pages").selectedIndex = Math.max(inputs.labels.indexOf(label), 0);
}

const look = coalesced(async () => {
  const answer = await file.look();
  if (JSON.stringify(answer.inputs) === JSON.stringify(inputs)) return;
  listPages(answer.inputs);
  drawPage();
  rerun();
});

function shortcut(event) {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const { target } = event;
  const isTyping = target.matches?.("#offer-name, [type=search], .field-name") && target.value !== target.defaultValue;
  const isInDialog = document.querySelector("dialog[open]") !== null;
  const isElsewhere = isTyping || isInDialog;
  if (key === "s") file.save();
  else if (event.key === "F1" && !isInDialog) byId("help").showModal();
  else if (key === "f" && !isInDialog && !target.closest?.("#work")) search.focus();
  else if ((key === "z" || key === "y") && !isElsewhere) editor.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  else return;
  event.preventDefault();
}

async function start() {
  arrangePanes();
  const { name, disk, draft, schema, ...opened } = await openFile();
  document.title = `${name} · html2rdf studio`;
  byId("name").textContent = name;
  listPages(opened.inputs, sessionStorage.getItem("page-1"));
  editor = new Editor((draft ?? disk).text, schema, edited);
  frame = new PageFrame();
  offer = new Offer(frame, editor, () => ({ ...drawn, replaces: repicking.field }));
  repicking = new Repicking(() => offer.close());
  fields = new FieldList(editor, frame, pageNumber, pickAgain);
  search = new PageSearch(frame);
  new ExportDialog(editor);
  pointer = new Pointer(frame, (number, event, detail) => offer.pick(number, event, detail));
  origin = new Origin(frame, editor);
  messages = new Messages(editor, chooseMessage);
  file = new PipelineFile(editor, disk, draft?.base, opened.drafts);
  drawPage();
  rerun();

  byId("pages").addEventListener("change", () => openPage(pageNumber()));
  byId("styles").addEventListener("change", useStyles);
  for (const direction of ["undo", "redo"]) byId(direction).addEventListener("click", () => editor.travel(direction));
  byId("zoom").addEventListener("change", ({ target }) => byId("view").style.setProperty("--zoom", target.value));
  byId("open-help").addEventListener("click", () => byId("help").showModal());
  byId("enlarge").addEventListener("click", () => enlargeResult(byId("enlarge").ariaPressed === "false"));
  const tabs = document.querySelectorAll("[role=tab]");
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      tabs.forEach((other) => (other.ariaSelected = String(other === tab)));
      view = tab.dataset.view;
      sessionStorage.setItem("view-1", view);
      showResult();
    });
    if (tab.dataset.view === sessionStorage.getItem("view-1")) tab.click();
  }
  addEventListener("keydown", shortcut);
  frame.on("keydown", shortcut);
  addEventListener("focus", () => {
    look();
    // The fault may be a lookup file that has been made since.
    if (shown?.faults.length && shown.number === runs) rerun();
  });
  setInterval(() => document.hidden || look(), BETWEEN_LOOKS);
}

addEventListener("load", () => start().catch(report));
