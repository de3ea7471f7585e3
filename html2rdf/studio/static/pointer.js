// Pointing at elements of the page, with the mouse or the keyboard.
import { button, byId, make } from "./dom.js";

const HINT = "Click a value that you want. For a list, click a value in one of its items.";
const SCROLLS = { PageDown: 0.9, " ": 0.9, PageUp: -0.9, End: 1e6, Home: -1e6 };

const isSeen = (element) => element.getClientRects().length > 0;
const hasOwnText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
const isStop = (element) => (element.localName === "img" || hasOwnText(element)) && isSeen(element);

/** Which of the target's own texts lies under a click, if any. */
function textNumberAt({ target, clientX: x, clientY: y }) {
  const texts = [...target.childNodes].filter((node) => node.nodeType === 3 && node.data.trim());
  const range = target.ownerDocument.createRange();
  const number = texts.findIndex((text) => {
    range.selectNodeContents(text);
    return [...range.getClientRects()].some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  });
  return number < 0 ? undefined : number;
}

export class Pointer {
  #view = byId("view");
  #frame;
  #onPick;
  #current = null;
  #wayDown = [];

  /** `onPick` takes an element's number, the event, and any detail of the pick. */
  constructor(frame, onPick) {
    [this.#frame, this.#onPick] = [frame, onPick];
    frame.on("click", (event) => {
      // The first half of a double click may have closed the offer, which lay over this element.
      if (event.detail > 1) return;
      this.#view.focus({ preventScroll: true });
      this.#current = event.target;
      this.#pick(event, { textNumber: textNumberAt(event) });
    });
    const onKey = (event) => this.#takes(event) && event.preventDefault();
    this.#view.addEventListener("keydown", onKey);
    // A click on its scroll bar gives the frame the focus.
    frame.on("keydown", (event) => {
      this.#view.focus({ preventScroll: true });
      onKey(event);
    });
    this.reset([]);
  }

  /** `metadata` holds `[number, label, value]` for each value that no browser draws, and any detail of its pick. */
  reset(metadata) {
    this.#current = null;
    byId("pointed").textContent = HINT;
    const list = byId("metadata");
    const rows = metadata.map(([number, label, value, detail]) =>
      button("", (event) => this.#onPick(number, event, detail), make("code", "name", label), make("span", "", value)),
    );
    list.hidden = !rows.length;
    list.firstElementChild.textContent = `Metadata (${rows.length})`;
    list.lastElementChild.replaceChildren(...rows);
  }

  #pick(event, detail) {
    const number = this.#frame.numberOf(this.#current);
    if (number !== undefined) this.#onPick(number, event, detail);
  }

  #takes(event) {
    const { key } = event;
    if (key === "Enter") this.#pick(event);
    else if (event.ctrlKey || event.metaKey || event.altKey) return false;
    else if (key in SCROLLS) this.#scroll(SCROLLS[key]);
    else if (key === "ArrowDown" || key === "ArrowUp") this.#moveTo(this.#neighbour(key === "ArrowDown"));
    else if (key === "ArrowLeft") this.#moveOut();
    else if (key === "ArrowRight") this.#moveIn();
    else return false;
    return true;
  }

  #scroll(screens) {
    const view = this.#frame.window;
    view.scrollBy(0, screens * view.innerHeight);
    this.#frame.mark("hover", []);
  }

  /** The next text or image. If the page was scrolled away from the last, the first in view. */
  #neighbour(isForward) {
    const { document: page, innerHeight } = this.#frame.window;
    const isInView = (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    };
    const goesOn = this.#current && (isInView(this.#current) || this.#current.hasAttribute("data-h2r-hover"));
    const accepts = (element) => isStop(element) && (goesOn || isInView(element));
    const walker = page.createTreeWalker(page.documentElement, NodeFilter.SHOW_ELEMENT);
    if (goesOn) walker.currentNode = this.#current;
    while (isForward || !goesOn ? walker.nextNode() : walker.previousNode()) {
      if (accepts(walker.currentNode)) return walker.currentNode;
    }
    return null;
  }

  #moveOut() {
    const parent = this.#current?.parentElement;
    if (parent) this.#wayDown.push(this.#current);
    this.#moveTo(parent);
  }

  #moveIn() {
    const back = this.#wayDown.pop();
    const children = [...(this.#current?.children ?? [])];
    this.#moveTo(children.includes(back) ? back : children.find(isSeen));
  }

  #moveTo(element) {
    if (!element) return;
    const number = this.#frame.numberOf(element);
    this.#current = element;
    this.#frame.mark("hover", [number]);
    this.#frame.reveal(number);
    const text = (element.textContent.trim() || element.title || "").slice(0, 60);
    byId("pointed").replaceChildren(make("code", "", element.localName), ` ${text}`);
  }
}
