// Showing where a triple or a problem came from: its element in the page, and its rule.
import { byId, make } from "./dom.js";
import { ask, report } from "./server.js";
import { lineNow } from "./texts.js";

export class Origin {
  #frame;
  #editor;
  #latest = null;

  constructor(frame, editor) {
    [this.#frame, this.#editor] = [frame, editor];
    this.clear();
  }

  clear() {
    this.#latest = null;
    this.#frame.mark("origin", []);
    byId("origin").replaceChildren(make("p", "hint", "Choose a triple or a problem to see where it came from."));
  }

  /** `list` is "triples" or "problems", and `number` the place in that list of the run. */
  async show(run, list, number) {
    const asked = (this.#latest = {});
    try {
      const origins = await (run.origins ??= ask("origins", run.request));
      if (asked === this.#latest) this.#draw(origins[list][number], run);
    } catch (error) {
      run.origins = undefined;
      report(error);
    }
  }

  #draw(origin, run) {
    if (!origin) return;
    const { elements, path, raw } = origin;
    // While there is a fault, the result is that of an earlier text.
    const line = lineNow(origin.line, run.request.text, this.#editor.text);
    this.#editor.show(line);
    this.#frame.mark("origin", elements);
    const isSeen = !elements.length || this.#frame.reveal(elements[0]);
    const remarks = [!isSeen && "not visible", elements.length > 1 && `${elements.length - 1} more like it`];
    const remark = remarks.filter(Boolean).join(", ");
    const facts = [
      ["Rule", line ? `line ${line}` : origin.line && "no longer in the text"],
      ["Element", remark ? `${path} (${remark})` : path],
      ["Raw text", raw],
    ].filter(([, value]) => value);
    const parts = facts.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
    byId("origin").replaceChildren(make("dl", "", ...parts));
  }
}
