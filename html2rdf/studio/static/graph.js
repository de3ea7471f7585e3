// The picture of the graph of all pages: a box for each class, and an arrow for each link.
import { counted, make, prose } from "./dom.js";
import { ask, pause } from "./server.js";

const QUIET = 400;

export class GraphPicture {
  #root = make("div", "graph", make("p", "aside", "Drawing the graph of all pages…"));
  #key = "";

  /**
   * Returns the picture, and draws it again in the background if `key` has changed.
   * @param {string} text The pipeline.
   * @param {string} key A text that changes whenever the pipeline or a page does.
   */
  show(text, key) {
    if (key !== this.#key) {
      this.#key = key;
      this.#draw(text, key);
    }
    return this.#root;
  }

  /** @param {string} text @param {string} key */
  async #draw(text, key) {
    this.#root.ariaBusy = "true";
    await pause(QUIET);
    if (key !== this.#key) return;
    const answer = await ask("diagram", { text }).catch((error) => ({ error }));
    if (key !== this.#key) return;
    this.#root.ariaBusy = "false";
    if (!answer.error) {
      this.#root.replaceChildren(...pictureOf(answer));
    } else if (answer.error.isOvertaken && this.#root.isConnected) {
      this.#draw(text, key);
    } else {
      this.#key = "";
      this.#root.replaceChildren(make("p", "aside", ...prose(answer.error.message)));
    }
  }
}

/** @param {{svg: string, triples: number, pages: number, findings: string[]}} description */
function pictureOf({ svg, triples, pages, findings }) {
  // As an image, the picture can neither run nor load anything.
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return [
    make("p", "hint", `${counted(triples, "triple")} from ${counted(pages, "page")}`),
    Object.assign(make("img"), { src, alt: "The classes of the graph, with their properties and links" }),
    ...findings.map((finding) => make("p", "note miss", ...prose(finding))),
  ];
}
