// The page, built node by node in a frame that runs nothing and fetches only from the studio.
import { byId } from "./dom.js";
import { unveil } from "./unveil.js";

const NAMESPACES = {
  HTML: "http://www.w3.org/1999/xhtml",
  SVG: "http://www.w3.org/2000/svg",
  MATHML: "http://www.w3.org/1998/Math/MathML",
};
const NO_IMAGE =
  "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='48' height='36'>" +
  "<path d='M9 27l10-13 7 9 4-5 9 9z' fill='%23aab2c2'/></svg>";
const MARKS = `
  :where(html) { font-family: system-ui, sans-serif; background: white }
  :where(:root:not(:has(link)) svg:not([width])) { max-width: 2em; max-height: 2em }
  :where(:root:not(:has(link)) svg[width$="%"]) { max-height: 5em }
  img { min-width: 16px !important; min-height: 16px !important }
  :where(img[src^="data:"]) { max-width: 100%; max-height: 50vh; background: #eef0f4 }
  img[data-h2r-blank] { object-fit: scale-down !important; opacity: 1 !important }
  /* An icon whose font is missing would leave its link with nothing to click. */
  :where(a[href] > :is(i, span):only-child:empty)::before { content: "□" }
  html, body { overflow: visible !important; scroll-behavior: auto !important }
  * {
    cursor: crosshair !important; pointer-events: auto !important;
    animation: none !important; transition: none !important;
  }
  dialog[data-h2r-opened] { position: static }
  [data-h2r-match] { outline: 2px solid #9db4f5 !important; outline-offset: 1px !important }
  [data-h2r-unwanted] { outline: 2px dotted #c62f2f !important; outline-offset: 1px !important }
  [data-h2r-chosen] {
    outline: 2px solid #2f5bd7 !important; outline-offset: 1px !important;
    box-shadow: inset 0 0 0 100vmax #2f5bd71f !important;
  }
  [data-h2r-origin] {
    outline: 2px solid #e08a00 !important; outline-offset: 1px !important;
    box-shadow: inset 0 0 0 100vmax #ffc24733 !important;
  }
  ::highlight(found) { background: #ffe58a; color: #000 }
  ::highlight(current) { background: #ff9d3c; color: #000 }
  [data-h2r-found] { outline: 2px solid #ff9d3c !important; outline-offset: 1px !important }
  [data-h2r-hover] { outline: 2px dashed #2f5bd7 !important; outline-offset: 1px !important }`;

export class PageFrame {
  #frame = byId("frame");
  #nodes = new Map();
  #numbers = new WeakMap();
  #marked = new Map();
  /** For each attribute that hides: the element, its name, and its values with styles and without. */
  #styles = [];

  /** The frame must have loaded. */
  constructor() {
    const sheet = new this.window.CSSStyleSheet();
    sheet.replaceSync(MARKS);
    this.window.document.adoptedStyleSheets = [sheet];
    for (const type of ["click", "auxclick", "mousedown", "submit", "dragstart", "contextmenu"]) {
      this.on(type, (event) => event.preventDefault());
    }
    this.on("mouseover", ({ target }) => this.mark("hover", [this.numberOf(target)]));
    this.on("mouseout", () => this.mark("hover", []));
  }

  get window() {
    return this.#frame.contentWindow;
  }

  on(type, listener) {
    this.window.addEventListener(type, listener, true);
  }

  /** Elements go by the numbers that the server gave them. */
  numberOf(element) {
    return this.#numbers.get(element);
  }

  elementAt(number) {
    return this.#nodes.get(number);
  }

  draw(nodes) {
    const page = this.window.document;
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
    this.window.scrollTo(0, 0);
  }

  /** Resolves when every linked style sheet has arrived or failed. Call it right after `draw`. */
  styleSheetsLoaded() {
    const loaded = (link) =>
      new Promise((done) => {
        link.addEventListener("load", done);
        link.addEventListener("error", () => done(link.sheet ? undefined : link.remove()));
      });
    return Promise.all([...this.window.document.querySelectorAll("link")].map(loaded));
  }

  /** A page that lacks its style sheets starts with screens of menus. This scrolls past them. */
  skipMenus() {
    const { document: page, innerHeight, scrollY } = this.window;
    const isSeen = (element) => element.getClientRects().length && element.textContent.trim();
    const start = ["main h1", "h1", "main"].map((selector) => [...page.querySelectorAll(selector)].find(isSeen)).find(Boolean);
    const top = start?.getBoundingClientRect().top;
    if (!scrollY && top > innerHeight) this.window.scrollTo(0, top - innerHeight / 10);
  }

  /** Without its styles, a page hides nothing and covers nothing. */
  useStyles(wanted, areLoaded = true) {
    for (const [element, name, styled, bare] of this.#styles) {
      const value = wanted ? styled : bare;
      if (value === null) element.removeAttribute(name);
      else if (value !== element.getAttribute(name)) element.setAttribute(name, value);
    }
    if (wanted && areLoaded) unveil(this.window);
  }

  mark(kind, numbers) {
    const name = `data-h2r-${kind}`;
    this.#marked.get(kind)?.forEach((element) => element.removeAttribute(name));
    const elements = numbers.map((number) => this.#nodes.get(number)).filter(Boolean);
    elements.forEach((element) => element.setAttribute(name, ""));
    this.#marked.set(kind, elements);
  }

  /** Scrolls the page, and not the window, to an element. False if it takes no room there. */
  reveal(number) {
    const element = this.#nodes.get(number);
    if (!element?.getClientRects().length) return false;
    const { top, bottom, height } = element.getBoundingClientRect();
    const room = this.window.innerHeight;
    const isTall = height > room;
    if (isTall && top < room && bottom > 0) return true;
    const { scrollX, scrollY } = window;
    const block = top >= 0 && bottom <= room ? "nearest" : isTall ? "start" : "center";
    element.scrollIntoView({ block, inline: "nearest" });
    window.scrollTo(scrollX, scrollY);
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
    for (const [name, value] of attributes) {
      try {
        element.setAttribute(name, value);
      } catch {
        continue;
      }
    }
    const withoutStyles = (name, bare) => this.#styles.push([element, name, element.getAttribute(name), bare]);
    for (const name of ["style", "hidden", "popover"]) if (element.hasAttribute(name)) withoutStyles(name, null);
    if (tag === "style" || tag === "link") withoutStyles("media", "not all");
    if (tag === "details" || tag === "dialog") {
      withoutStyles("open", "");
      withoutStyles("data-h2r-opened", "");
    }
    const showBlank = () => {
      Object.assign(element, { src: NO_IMAGE, title: element.alt ?? "" });
      element.setAttribute("data-h2r-blank", "");
    };
    if (element.hasAttribute("data-h2r-src")) {
      element.addEventListener("error", showBlank, { once: true });
      Object.assign(element, { loading: "lazy", src: element.getAttribute("data-h2r-src") });
    } else if (tag === "img" && !element.getAttribute("src")?.startsWith("data:")) {
      showBlank();
    }
    this.#nodes.set(number, element);
    this.#numbers.set(element, number);
    return element;
  }
}
