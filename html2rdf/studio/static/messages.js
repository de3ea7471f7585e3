// What a run has to say: in the status, in the list below the editor, and at the editor's lines.
import { button, byId, counted, make, prose } from "./dom.js";
import { Fixes } from "./fixes.js";

const FIRST_SHOWN = 50;
const SEVERITY = ["miss", "warning", "problem", "fault"];

export function showStatus(kind, text) {
  Object.assign(byId("status"), { className: kind, textContent: text });
}

/** A new pipeline has only comments, and deleting the last field leaves `properties:`. Neither is a mistake. */
const isBlank = ({ isEmpty, request }) => isEmpty && !/^(?!properties:\s*$)[ \t]*[^#\s]/m.test(request.text);

function messagesOf(run) {
  if (isBlank(run)) return [];
  if (run.faults.length) return run.faults.map((fault) => ({ ...fault, kind: "fault" }));
  const misses = run.steps.filter(({ notes, given }) => notes.length && !given);
  return [
    ...run.problems.map((problem, number) => ({ ...problem, kind: "problem", problem: number })),
    ...misses.map(({ line, notes }) => ({ line, message: notes.join("\n"), kind: "miss" })),
    ...run.warnings.map((warning) => ({ ...warning, kind: "warning" })),
  ];
}

export class Messages {
  #editor;
  #onChoose;
  #fixes;
  #shown = {};

  constructor(editor, onChoose) {
    [this.#editor, this.#onChoose] = [editor, onChoose];
    this.#fixes = new Fixes(editor);
  }

  /** `elsewhere` holds the messages about the other pages. */
  show(run, elsewhere) {
    const others = JSON.stringify(elsewhere);
    if (run === this.#shown.run && others === this.#shown.others) return;
    this.#shown = { run, others, isWhole: run === this.#shown.run && this.#shown.isWhole };
    const weight = ({ kind }) => SEVERITY.indexOf(kind);
    const messages = [...messagesOf(run).sort((a, b) => weight(b) - weight(a)), ...elsewhere];
    this.#mark(run, messages);
    if (isBlank(run)) showStatus("fine", counted(0, "triple"));
    else this.#showStatus(run, messages, elsewhere);
    this.#list(messages);
  }

  #list(messages) {
    const rows = messages.slice(0, this.#shown.isWhole ? undefined : FIRST_SHOWN).map((message) => this.#row(message));
    if (rows.length < messages.length) {
      const showAll = () => {
        this.#shown.isWhole = true;
        this.#list(messages);
      };
      rows.push(button("plain", showAll, `Show all ${messages.length.toLocaleString("en")}`));
    }
    const allWell = make("p", "hint", isBlank(this.#shown.run) ? "" : "No errors, and every field finds something on this page.");
    byId("messages").replaceChildren(...(rows.length ? rows : [allWell]));
  }

  #row(message) {
    const { line, kind } = message;
    const where = make("b", "", line ? `Line ${line}` : ({ fault: "Error", problem: "Problem" })[kind] ?? "Note");
    // Backticks in a page's own text are no markup.
    const text = make("span", "", message.raw, ...prose(message.message));
    const row = button(`message ${kind}`, () => this.#onChoose(message), where, text);
    return this.#fixes.addTo(row, message, this.#shown.run.request);
  }

  #mark(run, messages) {
    const marks = new Map();
    for (const step of run.steps?.filter((step) => step.is_rule) ?? []) {
      marks.set(step.line, { count: (marks.get(step.line)?.count ?? 0) + step.given });
    }
    for (const { line, kind } of messages.toReversed()) marks.set(line, { ...marks.get(line), kind });
    this.#editor.mark(marks);
  }

  #showStatus({ faults, refusal, total, milliseconds }, messages, elsewhere) {
    if (faults.length) return showStatus("fault", `${counted(faults.length, "error")} in the pipeline`);
    const others = new Set(elsewhere.flatMap(({ pages = [] }) => pages)).size;
    const problems = messages.filter(({ kind, pages }) => kind === "problem" && !pages);
    const troubled = new Set(elsewhere.flatMap(({ kind, pages = [] }) => (kind === "problem" ? pages : []))).size;
    const parts = [
      counted(total, "triple"),
      refusal,
      problems.length ? counted(problems.length, "problem") : !troubled && !refusal && "no problems",
      troubled && `problems on ${counted(troubled, "other page")}`,
      others > troubled && `empty fields on ${counted(others - troubled, "other page")}`,
      `${Math.round(milliseconds)} ms`,
    ];
    const has = (wanted) => messages.some(({ kind }) => kind === wanted) && wanted;
    return showStatus(has("problem") || has("miss") || (refusal ? "miss" : "fine"), parts.filter(Boolean).join(" · "));
  }
}
