// A plain textarea, so that typing, selecting and scrolling are the browser's own, over a coloured
// copy of its text.
import { Completion } from "./completion.js";
import { byId, coloured, make } from "./dom.js";
import { History } from "./history.js";
import { sharedEnds } from "./texts.js";

const YAML =
  /(?<comment>(?<!\S)#.*)|(?<text>(?<![^\s[{,])(?:"(?:[^"\\]|\\.)*"|'[^']*'))|(?<name>(?<![^\s{,])[\w-]+:[\w.-]+(?=:(?:\s|$)))|(?<key>(?<![^\s{,])[\w-]+(?=:(?:\s|$)))/g;
const INDENT = "  ";
const JOINED_IN_UNDO = /^(insertText|insertCompositionText|deleteContent)/;
const MARGIN = { x: 60, y: 21 };

export class Editor {
  #area = byId("text");
  #lines = byId("lines");
  #drawn = [];
  #tabLeaves = false;
  #history;
  #completion;
  #onEdit;

  constructor(text, schema, onEdit) {
    const on = (type, listener) => this.#area.addEventListener(type, listener);
    this.#onEdit = onEdit;
    this.#history = new History(text);
    this.#completion = new Completion(this.#area, schema, {
      type: (start, end, word) => this.#type(start, end, word),
      caret: () => this.#caret(),
    });
    Object.assign(this.#area, { value: text, readOnly: false });
    this.#area.setSelectionRange(0, 0);
    this.#draw();
    on("input", ({ inputType = "" }) => {
      this.#edited({ kind: JOINED_IN_UNDO.test(inputType) && inputType });
      this.#scrollTo(this.#caret());
      if (JOINED_IN_UNDO.test(inputType)) this.#completion.offer();
    });
    on("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.travel(event.inputType === "historyUndo" ? "undo" : "redo");
    });
    on("keydown", (event) => (this.#completion.takes(event) || this.#takes(event)) && event.preventDefault());
    on("scroll", () => this.#followScroll());
  }

  get text() {
    return this.#area.value;
  }

  /** One undo takes it back. `hooks` may hold `onUndo` and `onRedo`. */
  change(text, hooks) {
    if (text === this.text) return;
    this.#put(text);
    this.#edited(hooks);
  }

  canTravel(direction) {
    return this.#history.canTravel(direction);
  }

  travel(direction) {
    const text = this.#history[direction]();
    if (text === undefined) return;
    this.#put(text);
    this.#draw();
    this.#scrollTo(this.#caret());
    this.#onEdit();
  }

  /** `marks` maps a line's number to its `{kind, count}`. */
  mark(marks) {
    [...this.#lines.children].forEach((line, at) => {
      const { kind = "", count = "" } = marks.get(at + 1) ?? {};
      Object.assign(line.dataset, { kind, count });
    });
  }

  show(number) {
    this.#lines.querySelector(".shown")?.classList.remove("shown");
    const line = this.#lines.children[number - 1];
    line?.classList.add("shown");
    if (line) this.#scrollTo({ x: 0, y: line.offsetTop });
  }

  goTo(number) {
    const end = this.text.split("\n").slice(0, number).join("\n").length;
    this.#area.setSelectionRange(end, end);
    this.#area.focus();
    this.show(number);
  }

  /** Leaves the caret after what has changed. */
  #put(text) {
    const { scrollLeft, scrollTop } = this.#area;
    const end = text.length - sharedEnds(this.text, text).tail;
    this.#area.value = text;
    this.#area.setSelectionRange(end, end);
    this.#area.scrollTo(scrollLeft, scrollTop);
  }

  #type(start, end, text) {
    this.#area.setRangeText(text, start, end, "end");
    this.#edited();
    this.#scrollTo(this.#caret());
  }

  #edited(entry) {
    this.#history.record(this.text, entry);
    this.#draw();
    this.#onEdit();
  }

  /** The caret's top left corner within the whole text, in pixels. */
  #caret() {
    const before = this.text.slice(0, this.#area.selectionEnd).split("\n");
    const line = this.#lines.children[before.length - 1];
    const ruler = line.appendChild(make("span", "ruler", before.at(-1)));
    const x = ruler.offsetWidth;
    ruler.remove();
    return { x, y: line.offsetTop };
  }

  #scrollTo({ x, y }) {
    const area = this.#area;
    const within = (now, least, most) => Math.min(Math.max(now, least), most);
    area.scrollTo(
      within(area.scrollLeft, x + MARGIN.x - area.clientWidth, x - 2 * MARGIN.x),
      within(area.scrollTop, y + 2 * MARGIN.y - area.clientHeight, y - MARGIN.y),
    );
    this.#followScroll();
  }

  #followScroll() {
    this.#lines.style.translate = `${-this.#area.scrollLeft}px ${-this.#area.scrollTop}px`;
  }

  #takes(event) {
    const { selectionStart: start, selectionEnd: end, value } = this.#area;
    const lineStart = start ? value.lastIndexOf("\n", start - 1) + 1 : 0;
    const leaves = this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape" || (leaves && event.key === "Shift");
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return false;
    if (event.key === "Enter") {
      const before = value.slice(lineStart, start);
      const indent = before.match(/^ *(?:- )?/)[0].length;
      const isMember = /^ *- (?!\w+:(?: |$))/.test(before);
      const deeper = /:\s*$/.test(before) ? INDENT : "";
      this.#type(start, end, `\n${" ".repeat(indent - 2 * isMember)}${deeper}`);
    } else if (event.key !== "Tab" || leaves) {
      return false;
    } else if (start === end && !event.shiftKey) {
      this.#type(start, end, INDENT);
    } else {
      const block = value.slice(lineStart, end);
      const moved = event.shiftKey ? block.replace(/^ {1,2}/gm, "") : block.replace(/^(?=.)/gm, INDENT);
      if (moved !== block) this.#type(lineStart, end, moved);
      if (start !== end) this.#area.setSelectionRange(lineStart, lineStart + moved.length);
    }
    return true;
  }

  /** Lines that have only moved keep their marks. */
  #draw() {
    const texts = this.text.split("\n");
    const rows = [...this.#lines.children];
    const { head, tail } = sharedEnds(this.#drawn, texts);
    const fresh = document.createDocumentFragment();
    for (const text of texts.slice(head, texts.length - tail)) {
      fresh.append(make("div", "line", ...coloured(text, YAML)));
    }
    rows.slice(head, rows.length - tail).forEach((row) => row.remove());
    this.#lines.insertBefore(fresh, rows[rows.length - tail] ?? null);
    this.#lines.querySelector(".shown")?.classList.remove("shown");
    this.#drawn = texts;
    this.#completion.close();
  }
}
