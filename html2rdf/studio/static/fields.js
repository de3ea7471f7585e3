// The list of the pipeline's fields. Each action in it asks the server for an edit of the YAML.
import { button, byId, counted, make, prose } from "./dom.js";
import { correctedName } from "./fixes.js";
import { ask, report } from "./server.js";

/**
 * @typedef {object} Field A rule that writes values or makes records, and what it gave on the page.
 * @property {string} name
 * @property {number} depth How many records the field is inside.
 * @property {number} line
 * @property {boolean} isRecord
 * @property {boolean} isEditable
 * @property {string} type The rule's `as`, or "" for text.
 * @property {number} count
 * @property {number} emptyIn The number of records in which the field has no value.
 * @property {number} problems
 * @property {string[]} values
 * @property {number[]} elements
 */
/** @typedef {{number: number, name: string}} FieldChoice */

const TYPES = {
  "": "Text",
  integer: "Whole number",
  decimal: "Number",
  date: "Date",
  dateTime: "Date and time",
  duration: "Duration",
  boolean: "Yes or no",
  iri: "Link",
  currency: "Currency",
};
const NO_FIELDS = "No fields yet. Click a value in the page, such as a title or a price.";
const NOT_EDITABLE = "This rule is in an included file or a list of actions. Change it there.";
const VALUES_IN_SUMMARY = 5;

export class FieldList {
  #root = make("div", "fields");
  #editor;
  #frame;
  #pageNumber;
  #onPickAgain;
  /** @type {Field[]} */
  #fields = [];
  /** @type {number | null} The field whose values are listed in full. */
  #opened = null;
  /** @type {{number: number, message: string, name?: string} | null} */
  #obstacle = null;
  /** Each change starts from the text that the change before it gave. */
  #changes = Promise.resolve();
  #isDrawing = false;

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {import("./page.js").PageFrame} frame
   * @param {() => number} pageNumber
   * @param {(field: FieldChoice) => void} onPickAgain
   */
  constructor(editor, frame, pageNumber, onPickAgain) {
    this.#editor = editor;
    this.#frame = frame;
    this.#pageNumber = pageNumber;
    this.#onPickAgain = onPickAgain;
  }

  /**
   * Returns the list for the fields of a run.
   * @param {Field[]} fields
   */
  show(fields) {
    if (fields.length !== this.#fields.length) this.#opened = null;
    if (fields !== this.#fields) this.#obstacle = null;
    this.#fields = fields;
    this.#draw();
    return this.#root;
  }

  /** The focus, and a name that is half typed, outlast the drawing. */
  #draw() {
    const focused = document.activeElement;
    const id = this.#root.contains(focused) && focused?.getAttribute("data-id");
    const isTyping = focused instanceof HTMLInputElement && focused.value !== focused.defaultValue;
    const rows = this.#fields.flatMap((field, number) => this.#rows(field, number));
    this.#isDrawing = true;
    this.#root.replaceChildren(...(rows.length ? rows : [make("p", "aside", NO_FIELDS)]));
    this.#isDrawing = false;
    const successor = id && this.#root.querySelector(`[data-id="${id}"]`);
    if (successor && isTyping && successor.defaultValue === focused.defaultValue) successor.value = focused.value;
    if (successor) successor.focus({ preventScroll: true });
  }

  /** @param {Field} field @param {number} number */
  #rows(field, number) {
    const choice = { number, name: field.name };
    const controls = {
      name: this.#nameInput(field, choice),
      type: field.isRecord ? make("span", "kind", "Records") : this.#typeMenu(field, choice),
      values: this.#summary(field, number),
      again: button("plain quiet", () => this.#onPickAgain(choice), "Pick again"),
      delete: button("plain quiet delete", () => this.#change(choice, "delete", ""), "✕"),
    };
    controls.again.ariaLabel = `Pick ${field.name} again`;
    const deletion = field.isRecord ? `Delete ${field.name} with its fields` : `Delete ${field.name}`;
    Object.assign(controls.delete, { ariaLabel: deletion, title: deletion });
    for (const [role, control] of Object.entries(controls)) {
      control.dataset.id = `${role} ${number}`;
      if (!field.isEditable && role !== "values") Object.assign(control, { disabled: true, title: NOT_EDITABLE });
    }
    const row = make("div", field.isRecord ? "field record" : "field", ...Object.values(controls));
    row.style.setProperty("--depth", field.depth);
    row.addEventListener("mouseenter", () => this.#frame.mark("hover", field.elements));
    row.addEventListener("mouseleave", () => this.#frame.mark("hover", []));
    const rows = [row];
    if (this.#obstacle?.number === number) rows.push(this.#obstacleRow(this.#obstacle, choice));
    if (this.#opened === number) rows.push(this.#allValues(field));
    return rows;
  }

  /** @param {Field} field @param {FieldChoice} choice */
  #nameInput(field, choice) {
    const input = Object.assign(make("input", "field-name"), {
      defaultValue: field.name,
      ariaLabel: `The name of ${field.name}`,
      title: `${field.name}\nType another name, and press Enter`,
      spellcheck: false,
      autocomplete: "off",
    });
    const rename = () => {
      if (this.#isDrawing || input.value === input.defaultValue) return;
      input.defaultValue = input.value;
      this.#change(choice, "name", input.value);
    };
    input.addEventListener("blur", rename);
    input.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter" && !event.isComposing) rename();
      if (event.key === "Escape") input.value = input.defaultValue;
    });
    return input;
  }

  /** @param {Field} field @param {FieldChoice} choice */
  #typeMenu(field, choice) {
    const types = field.type in TYPES ? TYPES : { ...TYPES, [field.type]: field.type };
    const options = Object.entries(types).map(([type, label]) => new Option(label, type, false, type === field.type));
    const menu = Object.assign(make("select", "", ...options), { ariaLabel: `The type of ${field.name}` });
    menu.addEventListener("change", () => this.#change(choice, "type", menu.value));
    return menu;
  }

  /** @param {Field} field @param {number} number */
  #summary(field, number) {
    const toggle = () => {
      this.#opened = this.#opened === number ? null : number;
      this.#editor.show(field.line);
      this.#frame.mark("origin", this.#opened === null ? [] : field.elements);
      if (this.#opened !== null) this.#frame.reveal(field.elements[0]);
      this.#draw();
    };
    const isEmpty = !field.count && !field.problems;
    const summary = button(
      "values",
      toggle,
      make("span", isEmpty ? "badge miss" : "badge", field.count.toLocaleString("en")),
      field.problems > 0 && make("span", "badge problem", counted(field.problems, "problem")),
      !field.problems && field.count > 0 && field.emptyIn > 0 && make("span", "badge miss", `${field.emptyIn} empty`),
      make("span", "samples", isEmpty ? "Nothing on this page" : field.values.slice(0, VALUES_IN_SUMMARY).join(" · ")),
    );
    return Object.assign(summary, { ariaExpanded: String(this.#opened === number), title: "Show the values" });
  }

  /** @param {Field} field */
  #allValues({ values, elements, count }) {
    const rows = values.map((text, index) => {
      const reveal = () => {
        this.#frame.mark("origin", [elements[index]]);
        this.#frame.reveal(elements[index]);
      };
      return button("field-value", reveal, text || "(no text)");
    });
    const rest = count > values.length && make("p", "hint", `and ${(count - values.length).toLocaleString("en")} more`);
    return make("div", "field-values", ...rows, rest);
  }

  /** @param {{message: string, name?: string}} obstacle @param {FieldChoice} choice */
  #obstacleRow({ message, name }, choice) {
    const corrected = name && correctedName(name, message);
    const fix = corrected && button("plain fix", () => this.#change(choice, "name", corrected), `Use ${corrected}`);
    return Object.assign(make("p", "field-obstacle", ...prose(message), " ", fix), { role: "alert" });
  }

  /** @param {FieldChoice} field @param {"name" | "type" | "delete"} change @param {string} value */
  #change(field, change, value) {
    const apply = async () => {
      const { text } = this.#editor;
      const answer = await ask("change-field", { text, page: this.#pageNumber(), field, change, value });
      if (text !== this.#editor.text) return;
      const name = change === "name" ? value : undefined;
      this.#obstacle = answer.obstacle ? { number: field.number, message: answer.obstacle, name } : null;
      if (answer.obstacle || answer.text === text) this.#draw();
      else this.#editor.change(answer.text);
    };
    this.#changes = this.#changes.then(apply).catch(report);
  }
}

/** The state in which the next pick replaces a field's rule, with the note that says so. */
export class Repicking {
  /** @type {FieldChoice | undefined} */
  field;
  #closeOffer;

  /** @param {() => void} closeOffer */
  constructor(closeOffer) {
    this.#closeOffer = closeOffer;
    for (const id of ["cancel-repicking", "close"]) byId(id)?.addEventListener("click", () => this.stop());
    byId("page-pane")?.addEventListener("keydown", ({ key }) => key === "Escape" && this.stop());
  }

  /** @param {FieldChoice} field */
  start(field) {
    this.#set(field);
    byId("repicked")?.replaceChildren(field.name);
    byId("view")?.focus({ preventScroll: true });
  }

  stop() {
    if (this.field) this.#set(undefined);
  }

  /** @param {FieldChoice | undefined} field */
  #set(field) {
    this.field = field;
    this.#closeOffer();
    byId("repicking")?.toggleAttribute("hidden", !field);
  }
}
