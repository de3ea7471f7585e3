// Finding a text in the page. The browser's own search would find it in the other panes too.
import { byId } from "./dom.js";

const MOST_MATCHES = 1000;

export class PageSearch {
  #input = /** @type {HTMLInputElement} */ (byId("search"));
  #count = /** @type {HTMLElement} */ (byId("search-count"));
  #frame;
  /** @type {Range[]} The matches that can be seen. */
  #matches = [];
  #hiddenCount = 0;
  #current = 0;

  /** @param {import("./page.js").PageFrame} frame */
  constructor(frame) {
    this.#frame = frame;
    this.#input.addEventListener("input", () => this.refresh());
    this.#input.addEventListener("keydown", ({ key, shiftKey }) => {
      if (key === "Enter") this.#goTo(this.#current + (shiftKey ? -1 : 1));
    });
  }

  focus() {
    this.#input.focus();
    this.#input.select();
  }

  /** Searches again, as is needed when the page or its styles have changed. */
  refresh() {
    const found = findText(this.#frame.window.document, this.#input.value);
    this.#matches = found.filter((range) => elementOf(range)?.checkVisibility({ visibilityProperty: true }));
    this.#hiddenCount = found.length - this.#matches.length;
    this.#highlight("found", this.#matches);
    this.#goTo(0);
  }

  /** @param {number} index */
  #goTo(index) {
    const total = this.#matches.length;
    this.#current = total ? (index + total) % total : 0;
    const match = this.#matches.at(this.#current);
    const numbers = match ? [this.#frame.numberOf(elementOf(match))] : [];
    this.#highlight("current", match ? [match] : []);
    this.#frame.mark("found", numbers);
    if (match) this.#frame.reveal(numbers[0]);
    const parts = [
      total > 0 && `${this.#current + 1} of ${total}${total + this.#hiddenCount === MOST_MATCHES ? "+" : ""}`,
      this.#hiddenCount > 0 && `${this.#hiddenCount} hidden`,
    ];
    this.#count.textContent = this.#input.value.trim() && (parts.filter(Boolean).join(", ") || "Not found");
    this.#count.title = this.#hiddenCount ? "Turn off Styles to reach what the page hides" : "";
  }

  /**
   * A browser that has no highlights shows only the outline around the current match.
   * @param {string} name
   * @param {Range[]} ranges
   */
  #highlight(name, ranges) {
    const view = this.#frame.window;
    view.CSS.highlights?.set(name, new view.Highlight(...ranges));
  }
}

/**
 * Returns the innermost element that holds a whole match.
 * @param {Range} range
 */
function elementOf({ commonAncestorContainer: node }) {
  return node.nodeType === Node.ELEMENT_NODE ? /** @type {Element} */ (node) : node.parentElement;
}

/**
 * Returns the places of some words in a page, whatever their letter case and the tags between them.
 * @param {Document} page
 * @param {string} words
 */
function findText(page, words) {
  if (!words.trim() || !page.body) return [];
  const pattern = words.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s*");
  /** @type {{node: Node, start: number}[]} */
  const pieces = [];
  let text = "";
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.localName === "style") continue;
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }
  const ranges = [];
  let at = 0;
  for (const match of text.matchAll(new RegExp(pattern, "giu"))) {
    const [range, end] = [page.createRange(), match.index + match[0].length];
    while (pieces[at + 1]?.start <= match.index) at++;
    range.setStart(pieces[at].node, match.index - pieces[at].start);
    while (pieces[at + 1]?.start < end) at++;
    range.setEnd(pieces[at].node, end - pieces[at].start);
    if (ranges.push(range) === MOST_MATCHES) break;
  }
  return ranges;
}
