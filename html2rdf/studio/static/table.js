// The records of all pages in one table, which can be sorted and filtered.
import { button, counted, make } from "./dom.js";
import { ask, pause } from "./server.js";

/** @typedef {[text: string, problem?: string]} Cell */
/**
 * @typedef {object} Row
 * @property {number} page
 * @property {string} problem A problem of the page that belongs to no cell.
 * @property {Map<string, Cell>} cells By column. A column has a line for each field that leads to it.
 */

const PAGE_COLUMN = "";
const QUIET = 200;
const BETWEEN_DRAWINGS = 400;
const ROWS_AT_ONCE = 200;
const FILTERS = { all: "All", empty: "With empty cells", failed: "With failed cells" };
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export class RecordTable {
  #filters = Object.assign(make("div", "switch"), { role: "group", ariaLabel: "Rows to show" });
  #search = Object.assign(make("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  #progress = make("span", "hint");
  #body = make("div", "table-body");
  #root = make("div", "records", make("div", "tools", this.#filters, this.#search, this.#progress), this.#body);
  #openPage;
  #key = "";
  /** @type {string[]} */
  #labels = [];
  /** @type {Row[]} */
  #rows = [];
  /** @type {string[]} */
  #columns = [];
  #filter = "all";
  /** @type {{column: string, direction: number} | null} */
  #order = null;
  #mostRows = ROWS_AT_ONCE;

  /** @param {(page: number) => void} openPage */
  constructor(openPage) {
    this.#openPage = openPage;
    this.#search.addEventListener("input", () => this.#draw());
  }

  /**
   * Returns the table, and fills it in the background for as long as it is on show.
   * @param {string} text The pipeline.
   * @param {string[]} labels The pages' names.
   * @param {string} key A text that changes whenever the pipeline or a page does.
   */
  show(text, labels, key) {
    if (key !== this.#key) {
      this.#key = key;
      this.#fill(text, labels, key);
    }
    return this.#root;
  }

  /** @param {string} text @param {string[]} labels @param {string} key */
  async #fill(text, labels, key) {
    /** @type {Row[]} */
    const rows = [];
    let [drawn, isCut] = [performance.now(), false];
    this.#root.ariaBusy = "true";
    this.#progress.textContent = "Reading the pages…";
    await pause(QUIET);
    for (let page = 0; page < labels.length && key === this.#key; ) {
      const answer = await ask("records", { text, page }).catch((error) =>
        error.isOvertaken ? pause(QUIET) : { rows: [{}], problem: error.message, isStopped: error.isStopped },
      );
      if (key !== this.#key) return;
      if (!this.#root.isConnected || answer?.isStopped) {
        this.#key = "";
        return;
      }
      if (!answer) continue;
      for (const cells of answer.rows) {
        rows.push({ page, problem: answer.problem, cells: new Map(Object.entries(cells)) });
      }
      isCut ||= answer.isCut;
      const isDone = ++page === labels.length;
      if (!isDone && performance.now() - drawn < BETWEEN_DRAWINGS) continue;
      [this.#rows, this.#labels, this.#columns] = [rows.slice(), labels, columnsOf(rows)];
      const pages = `${isDone ? "" : `${page} of `}${counted(labels.length, "page")}`;
      this.#progress.textContent = isCut ? `${pages}; export to get the rest of a long page` : pages;
      this.#root.ariaBusy = String(!isDone);
      this.#draw();
      drawn = performance.now();
    }
  }

  /**
   * A row has no cell in the columns of another list. If its own list is empty, so are those cells.
   * @param {Row} row
   * @param {string} column
   * @returns {Cell | undefined}
   */
  #cell(row, column) {
    if (column === PAGE_COLUMN) return [this.#labels[row.page], row.problem];
    for (let end = column.length; end > 0; end = column.lastIndexOf("\n", end - 1)) {
      const cell = row.cells.get(column.slice(0, end));
      if (cell) return cell;
    }
    return undefined;
  }

  /** @param {Row} row @param {string} filter */
  #passes(row, filter) {
    if (filter === "all") return true;
    const cells = [...row.cells.values()];
    if (filter === "failed") return Boolean(row.problem) || cells.some(([, problem]) => problem);
    return cells.some(([text, problem]) => !text && !problem);
  }

  #draw() {
    const focused = document.activeElement?.getAttribute("data-id");
    const wanted = this.#search.value.trim().toLowerCase();
    const has = (/** @type {Row} */ row, /** @type {string} */ column) =>
      this.#cell(row, column)?.join(" ").toLowerCase().includes(wanted);
    const found = this.#rows.filter((row) => !wanted || this.#columns.some((column) => has(row, column)));
    this.#filters.replaceChildren(...Object.entries(FILTERS).map(([name, label]) => this.#filterButton(name, label, found)));
    const rows = this.#sorted(found.filter((row) => this.#passes(row, this.#filter)));
    const head = make("thead", "", make("tr", "", ...this.#columns.map((column) => this.#heading(column))));
    const body = make("tbody", "", ...rows.slice(0, this.#mostRows).map((row) => this.#rowView(row)));
    const showMore = () => {
      this.#mostRows += ROWS_AT_ONCE;
      this.#draw();
    };
    this.#body.replaceChildren(make("table", "", head, body));
    if (!rows.length) this.#body.append(make("p", "aside", "There are no such rows."));
    if (rows.length > this.#mostRows) this.#body.append(make("p", "aside", button("plain", showMore, "Show more rows")));
    [...this.#root.querySelectorAll("[data-id]")].find(({ dataset }) => dataset.id === focused)?.focus();
  }

  /** @param {string} name @param {string} label @param {Row[]} rows */
  #filterButton(name, label, rows) {
    const choose = () => {
      this.#filter = name;
      this.#draw();
    };
    const count = rows.filter((row) => this.#passes(row, name)).length;
    const choice = button("", choose, `${label} (${count.toLocaleString("en")})`);
    choice.dataset.id = `filter ${name}`;
    return Object.assign(choice, { ariaPressed: String(name === this.#filter) });
  }

  /**
   * Empty cells come last in both directions.
   * @param {Row[]} rows
   */
  #sorted(rows) {
    if (!this.#order) return rows;
    const { column, direction } = this.#order;
    const keyed = rows.map((row) => ({ row, text: this.#cell(row, column)?.[0] ?? "" }));
    const isNumeric = keyed.every(({ text }) => Number.isFinite(Number(text)));
    keyed.sort((a, b) => {
      if (!a.text || !b.text) return Number(!a.text) - Number(!b.text);
      return direction * (isNumeric ? Number(a.text) - Number(b.text) : collator.compare(a.text, b.text));
    });
    return keyed.map(({ row }) => row);
  }

  /** @param {string} column */
  #heading(column) {
    const direction = this.#order?.column === column ? this.#order.direction : 0;
    const sort = () => {
      this.#order = direction < 0 ? null : { column, direction: direction ? -1 : 1 };
      this.#draw();
    };
    const names = column === PAGE_COLUMN ? ["Page"] : column.split("\n");
    const outer = names.slice(0, -1).map((name) => name.replace(/^[\w-]+:/, ""));
    const control = button("", sort, make("span", "outer", outer.join(" › ")), make("span", "name", names.at(-1)));
    control.dataset.id = `column ${column}`;
    control.title = `Sort by ${names.join(" › ")}`;
    const ariaSort = direction ? (direction > 0 ? "ascending" : "descending") : "none";
    return Object.assign(make("th", "", control), { scope: "col", ariaSort });
  }

  /** @param {Row} row */
  #rowView(row) {
    const cells = this.#columns.map((column) => {
      const cell = this.#cell(row, column);
      if (!cell) return make("td");
      const [text, problem] = cell;
      const title = [text, problem].filter(Boolean).join("\n");
      if (column === PAGE_COLUMN) {
        const link = button("subject", () => this.#openPage(row.page), make("bdi", "", text));
        return Object.assign(make("td", problem ? "problem" : "", link, problem && make("div", "", problem)), { title });
      }
      const state = problem ? "problem" : text ? "" : "miss";
      return Object.assign(make("td", state, make("div", "", text || problem || "empty")), { title });
    });
    return make("tr", "", ...cells);
  }
}

/**
 * Returns the columns of some rows. A field that holds records leaves the columns to their fields.
 * @param {Row[]} rows
 */
function columnsOf(rows) {
  const columns = [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  const leaves = columns.filter((column) => !columns.some((other) => other.startsWith(`${column}\n`)));
  // IRIs and classes are long and much alike, so they come after the values.
  const isIdentity = (/** @type {string} */ column) => Number(/(^|\n)@(id|type)$/.test(column));
  return [PAGE_COLUMN, ...leaves.sort((a, b) => isIdentity(a) - isIdentity(b))];
}
