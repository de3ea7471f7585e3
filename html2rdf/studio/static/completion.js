// The list of keys or values that opens at the caret.
import { byId, make, prose } from "./dom.js";
import { completionsAt } from "./schema.js";

const GUTTER = 40;
const LINE_HEIGHT = 21;

export class Completion {
  #list = byId("completions");
  #area;
  #schema;
  #editor;
  #word = "";
  #choices = [];
  #at = 0;
  /** The user opened the list or moved in it. Until then, Enter ends the line. */
  #isInUse = false;

  /** `editor` has `type(start, end, text)` and `caret()`. */
  constructor(area, schema, editor) {
    [this.#area, this.#schema, this.#editor] = [area, schema, editor];
    for (const type of ["blur", "pointerdown", "wheel"]) area.addEventListener(type, () => this.close());
    // The editor keeps the focus.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** Unasked, it opens only for a word that is begun and not yet whole. */
  offer({ isAsked = false } = {}) {
    const { value, selectionEnd } = this.#area;
    const { word, choices } = completionsAt(value.slice(0, selectionEnd), this.#schema);
    const isWhole = /^[\w:]/.test(value.slice(selectionEnd)) || choices.some(([text]) => text === word);
    if (!choices.length || (!isAsked && (!word || isWhole))) return;
    [this.#word, this.#choices, this.#isInUse] = [word, choices, isAsked];
    this.#list.replaceChildren(
      ...choices.map(([text, about = ""], at) => {
        const row = make("div", "", make("code", "", text.replace(/: $/, "")), make("span", "", ...prose(about)));
        row.addEventListener("click", () => this.#accept(at));
        return Object.assign(row, { role: "option", id: `completion-${at}`, title: about });
      }),
    );
    this.#list.hidden = false;
    this.#place();
    this.#select(0);
  }

  close() {
    this.#list.hidden = true;
    this.#area.removeAttribute("aria-activedescendant");
  }

  /** Whether a key was meant for the list. */
  takes({ key, ctrlKey, shiftKey, isComposing }) {
    if (key === " " && ctrlKey) this.offer({ isAsked: true });
    else if (this.#list.hidden || isComposing || ["Shift", "Control"].includes(key)) return false;
    else if (key === "ArrowDown" || key === "ArrowUp") this.#move(key === "ArrowUp" ? -1 : 1);
    else if ((key === "Tab" || (key === "Enter" && this.#isInUse)) && !shiftKey) this.#accept(this.#at);
    else {
      this.close();
      return key === "Escape";
    }
    return true;
  }

  #place() {
    const box = this.#area.getBoundingClientRect();
    const caret = this.#editor.caret();
    const x = box.x + GUTTER + caret.x - this.#area.scrollLeft;
    const y = box.y + caret.y - this.#area.scrollTop;
    const { offsetWidth: width, offsetHeight: height } = this.#list;
    const fitsBelow = y + LINE_HEIGHT + height <= innerHeight;
    this.#list.style.left = `${Math.max(Math.min(x, innerWidth - width), 0)}px`;
    this.#list.style.top = `${fitsBelow ? y + LINE_HEIGHT : y - height}px`;
  }

  #move(steps) {
    this.#isInUse = true;
    this.#select(this.#at + steps);
  }

  #select(at) {
    const rows = [...this.#list.children];
    this.#at = (at + rows.length) % rows.length;
    rows.forEach((row, place) => (row.ariaSelected = String(place === this.#at)));
    rows[this.#at].scrollIntoView({ block: "nearest" });
    this.#area.setAttribute("aria-activedescendant", rows[this.#at].id);
  }

  #accept(at) {
    const end = this.#area.selectionEnd;
    this.#editor.type(end - this.#word.length, end, this.#choices[at][0]);
  }
}
