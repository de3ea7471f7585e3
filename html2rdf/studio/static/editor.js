// A plain textarea, so that typing and undo are the browser's own, over a coloured copy of its text.
import { byId, coloured, make } from "./dom.js";

const YAML =
  /(?<comment>(?<!\S)#.*)|(?<text>(?<![^\s[{,])(?:"(?:[^"\\]|\\.)*"|'[^']*'))|(?<name>(?<![^\s{,])[\w-]+:[\w.-]+(?=:(?:\s|$)))|(?<key>(?<![^\s{,])[\w-]+(?=:(?:\s|$)))/g;
const INDENT = "  ";

export class Editor {
  #area = byId("text");
  #lines = byId("lines");
  #drawn = [];
  #tabLeaves = false;

  constructor(onEdit) {
    this.#area.addEventListener("input", () => {
      this.#draw();
      onEdit();
    });
    this.#area.addEventListener("keydown", (event) => this.#key(event));
  }

  get text() {
    return this.#area.value;
  }

  start(text) {
    this.#area.value = text;
    this.#draw();
  }

  /** Types only what differs, so that one undo takes it back. */
  change(text) {
    const old = this.text;
    if (text === old) return;
    const lineStart = (at) => (at ? old.lastIndexOf("\n", at - 1) + 1 : 0);
    let start = 0;
    while (start < old.length && old[start] === text[start]) start++;
    start = lineStart(start);
    let kept = 0;
    const most = Math.min(old.length, text.length) - start;
    while (kept < most && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    // Never cut between the halves of a character.
    if (/[\udc00-\udfff]/.test(old[old.length - kept] ?? "")) kept--;
    this.#type(start, old.length - kept, text.slice(start, text.length - kept));
  }

  /** `marks` maps a line's number to its `{kind, count}`. */
  mark(marks) {
    [...this.#lines.children].forEach((line, at) => {
      const { kind = "", count = "" } = marks.get(at + 1) ?? {};
      line.dataset.kind = kind;
      line.dataset.count = count;
    });
  }

  show(number) {
    this.#lines.querySelector(".shown")?.classList.remove("shown");
    const line = this.#lines.children[number - 1];
    line?.classList.add("shown");
    line?.scrollIntoView({ block: "nearest", inline: "start" });
  }

  goTo(number) {
    const end = this.text.split("\n").slice(0, number).join("\n").length;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(end, end);
    this.show(number);
  }

  #type(start, end, text) {
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  #key(event) {
    const { selectionStart: start, selectionEnd: end, value } = this.#area;
    const lineStart = start ? value.lastIndexOf("\n", start - 1) + 1 : 0;
    const leaves = this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape" || (leaves && event.key === "Shift");
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") {
      const before = value.slice(lineStart, start);
      const indent = before.match(/^ *(?:- )?/)[0].length;
      const isMember = /^ *- (?!\w+:(?: |$))/.test(before);
      const deeper = /:\s*$/.test(before) ? INDENT : "";
      this.#type(start, end, `\n${" ".repeat(indent - 2 * isMember)}${deeper}`);
    } else if (event.key !== "Tab" || leaves) {
      return;
    } else if (start === end && !event.shiftKey) {
      this.#type(start, end, INDENT);
    } else {
      const block = value.slice(lineStart, end);
      const moved = event.shiftKey ? block.replace(/^ {1,2}/gm, "") : block.replace(/^(?=.)/gm, INDENT);
      if (moved !== block) this.#type(lineStart, end, moved);
      if (start !== end) this.#area.setSelectionRange(lineStart, lineStart + moved.length);
    }
    event.preventDefault();
  }

  #draw() {
    const texts = this.text.split("\n");
    const rows = [...this.#lines.children];
    texts.forEach((text, at) => {
      if (text === this.#drawn[at]) return;
      const row = make("div", "line", ...coloured(text, YAML));
      if (rows[at]) rows[at].replaceWith(row);
      else this.#lines.append(row);
    });
    rows.slice(texts.length).forEach((row) => row.remove());
    this.#lines.querySelector(".shown")?.classList.remove("shown");
    this.#drawn = texts;
    // The sheet has just grown to fit, so it is the editor that scrolls and not the textarea.
    this.#area.scrollTo(0, 0);
  }
}
