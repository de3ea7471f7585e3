// Every rule on every page, run in the background once the typing pauses.
import { button, counted, make } from "./dom.js";
import { ask, pause } from "./server.js";

const QUIET = 400;
const BETWEEN_DRAWINGS = 300;

export class Survey {
  #onProgress;
  #current = null;

  constructor(onProgress) {
    this.#onProgress = onProgress;
  }

  /** `key` tells whether the text or a page has changed since the last survey. */
  async start(text, labels, rules, key) {
    if (this.#current?.key === key) return;
    const survey = (this.#current = { key, labels, rules, rows: [] });
    let drawn = performance.now();
    await pause(QUIET);
    while (survey === this.#current && survey.rows.length < labels.length) {
      try {
        survey.rows.push(await ask("tally", { text, page: survey.rows.length }));
      } catch (error) {
        if (error.isStopped) return;
        if (error.isOvertaken) await pause(QUIET);
        else survey.rows.push({ cells: [], failure: error.message });
      }
      const isDue = survey.rows.length === labels.length || performance.now() - drawn > BETWEEN_DRAWINGS;
      if (survey !== this.#current || !isDue) continue;
      drawn = performance.now();
      this.#onProgress();
    }
  }

  stop() {
    this.#current = null;
  }

  /** What goes wrong on all pages together, or on the `pages` of a message, which leave out `shown`. */
  messages(shown) {
    if (!this.#current) return [];
    const { labels, rules, rows } = this.#current;
    function about(line, kind, what, isSo) {
      const pages = rows.flatMap((row, page) => (page !== shown && isSo(row) ? [page] : []));
      const where = pages.length > 1 ? `${pages.length} other pages, such as ${labels[pages[0]]}` : labels[pages[0]];
      return pages.length ? [{ line, kind, pages, message: `${what} ${where}` }] : [];
    }
    return [
      ...(rows.at(-1)?.verdict ?? []),
      ...about(0, "problem", "The rules cannot run on", (row) => row.failure),
      ...rules.flatMap(({ line, title }, at) => [
        ...about(line, "problem", `\`${title}\` has problems on`, ({ cells }) => cells[at]?.problems),
        ...about(line, "miss", `\`${title}\` gives nothing on`, ({ cells }) => isMiss(cells[at])),
      ]),
    ];
  }

  /** `open` takes a page's number and, for a cell, its rule's line. */
  table(shown, open) {
    if (!this.#current) return [make("p", "aside", "The table is filled once the pipeline has no errors.")];
    const { labels, rules, rows } = this.#current;
    const heads = rules.map(({ title, line }) => make("th", "name", title, make("span", "suffix", ` ${line}`)));
    const body = labels.map((label, page) => {
      const { cells = [], failure } = rows[page] ?? {};
      const name = make("th", "", Object.assign(button("subject", () => open(page), make("bdi", "", label)), { title: label }));
      const data = cells.map((cell, at) => cellView(cell, () => open(page, rules[at].line)));
      const rest = !cells.length && make("td", failure ? "problem" : "", failure ?? (rows[page] ? "" : "…"));
      if (rest) rest.colSpan = Math.max(rules.length, 1);
      return make("tr", page === shown ? "current" : "", name, ...data, rest);
    });
    const done = rows.length < labels.length ? `${rows.length} of ` : "";
    const corner = make("th", "hint", done + counted(labels.length, "page"));
    return [make("table", "", make("thead", "", make("tr", "", corner, ...heads)), make("tbody", "", ...body))];
  }
}

/** A rule that was never reached is not the one at fault. */
const isMiss = (cell) => cell?.isReached && !cell.count && !cell.problems;

function cellView(cell, open) {
  const { count, samples, problems, firstProblem } = cell;
  const text = problems ? `${counted(problems, "problem")}: ${firstProblem}` : samples.join(", ");
  const content = button("", open, make("b", "", count.toLocaleString("en")), ` ${text}`);
  return make("td", problems ? "problem" : isMiss(cell) ? "miss" : "", Object.assign(content, { title: text }));
}
