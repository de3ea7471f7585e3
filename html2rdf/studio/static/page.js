// The page, built node by node in a frame that can neither run nor fetch anything.
import { byId } from "./dom.js";

const NAMESPACES = {
  HTML: "http://www.w3.org/1999/xhtml",
  SVG: "http://www.w3.org/2000/svg",
  MATHML: "http://www.w3.org/1998/Math/MathML",
};
const MARKS = `
  :where(html) { font-family: system-ui, sans-serif; background: white }
  :where(svg:not([width])) { max-width: 2em; max-height: 2em }
  :where(img:not([src])) { max-width: 100%; background: #eef0f4; color: #667; font-size: 12px }
  html, body { overflow: visible !important; scroll-behavior: auto !important }
  * { cursor: crosshair !important; animation: none !important; transition: none !important }
  [data-h2r-hover] { outline: 2px dashed #2f5bd7 !important; outline-offset: 1px !important }
  [data-h2r-match] { outline: 2px solid #9db4f5 !important; outline-offset: 1px !important }
  [data-h2r-chosen] {
    outline: 2px solid #2f5bd7 !important; outline-offset: 1px !important;
    box-shadow: inset 0 0 0 100vmax #2f5bd71f !important;
  }
  [data-h2r-origin] {
    outline: 2px solid #e08a00 !important; outline-offset: 1px !important;
    box-shadow: inset 0 0 0 100vmax #ffc24733 !important;
  }`;

export class PageFrame {
  #frame = byId("frame");
  #nodes = new Map();
  #numbers = new WeakMap();
  #marked = new Map();
  #styles = [];

  /** The frame must have loaded. */
  constructor(onChoose) {
    const { contentDocument: page, contentWindow: view } = this.#frame;
    const sheet = new view.CSSStyleSheet();
    sheet.replaceSync(MARKS);
    page.adoptedStyleSheets = [sheet];
    const on = (type, listener) => view.addEventListener(type, listener, true);
    for (const type of ["click", "auxclick", "mousedown", "submit", "dragstart", "contextmenu"]) {
      on(type, (event) => event.preventDefault());
    }
    on("keydown", (event) => event.key === "Enter" && event.preventDefault());
    on("click", ({ target }) => this.#numbers.has(target) && onChoose(this.#numbers.get(target)));
    on("mouseover", ({ target }) => this.mark("hover", [this.#numbers.get(target)]));
    on("mouseout", () => this.mark("hover", []));
  }

  draw(nodes) {
    const page = this.#frame.contentDocument;
    const top = page.createDocumentFragment();
    this.#nodes = new Map();
    this.#styles = [];
    for (const [parent, content, tag, namespace, attributes] of nodes) {
      const node = tag ? this.#element(page, content, tag, namespace, attributes) : content;
      (this.#nodes.get(parent) ?? top).append(node);
    }
    let root = top.firstElementChild;
    if (root?.localName !== "html" || top.childElementCount > 1) {
      root = page.createElement("html");
      root.appendChild(page.createElement("body")).append(top);
    }
    page.documentElement.replaceWith(root);
    this.#frame.contentWindow.scrollTo(0, 0);
  }

  /** Without its styles, a page hides nothing and covers nothing. */
  useStyles(wanted) {
    for (const [element, name, value] of this.#styles) {
      if (name === "media") element.setAttribute(name, wanted ? value : "not all");
      else if (wanted) element.setAttribute(name, value);
      else element.removeAttribute(name);
    }
  }

  mark(kind, numbers) {
    const name = `data-h2r-${kind}`;
    this.#marked.get(kind)?.forEach((element) => element.removeAttribute(name));
    const elements = numbers.map((number) => this.#nodes.get(number)).filter(Boolean);
    elements.forEach((element) => element.setAttribute(name, ""));
    this.#marked.set(kind, elements);
  }

  /** Scrolls to an element. False if it takes no room in the page. */
  reveal(number) {
    const element = this.#nodes.get(number);
    if (!element?.getClientRects().length) return false;
    const { top, bottom, height } = element.getBoundingClientRect();
    const room = this.#frame.clientHeight;
    const block = top >= 0 && bottom <= room ? "nearest" : height > room ? "start" : "center";
    element.scrollIntoView({ block, inline: "nearest" });
    return true;
  }

  #element(page, number, tag, namespace, attributes) {
    let element;
    try {
      element = page.createElementNS(NAMESPACES[namespace], tag);
    } catch {
      // A parser takes names that the DOM refuses. So with attributes, below.
      element = page.createElement("span");
    }
    if (tag === "style") {
      this.#styles.push([element, "media", new Map(attributes).get("media") ?? "all"]);
    }
    for (const [name, value] of attributes) {
      try {
        element.setAttribute(name, value);
      } catch {
        continue;
      }
      if (name === "style" || name === "hidden") this.#styles.push([element, name, value]);
    }
    this.#nodes.set(number, element);
    this.#numbers.set(element, number);
    return element;
  }
}
