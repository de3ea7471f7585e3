// The dialog that exports all pages to a file, and gives the command that does the same.
import { byId, counted, make, prose } from "./dom.js";
import { ask, report } from "./server.js";

const UNSAVED = "The command reads the saved file, so save the pipeline first.";
const LACKS_SECRETS = "Put your password or token back where the command has `***`.";

export class ExportDialog {
  #dialog = /** @type {HTMLDialogElement} */ (byId("export"));
  #download = /** @type {HTMLButtonElement} */ (byId("download"));
  #save = /** @type {HTMLButtonElement} */ (byId("save"));
  #command = /** @type {HTMLElement} */ (byId("command"));
  #copy = /** @type {HTMLElement} */ (byId("copy-command"));
  #outcome = /** @type {HTMLElement} */ (byId("exported"));
  #editor;

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    byId("open-export")?.addEventListener("click", () => {
      this.#refresh();
      this.#dialog.showModal();
    });
    this.#dialog.addEventListener("change", () => this.#refresh());
    this.#download.addEventListener("click", () => this.#export());
    this.#copy.addEventListener("click", () => this.#copyCommand());
  }

  get #format() {
    return /** @type {HTMLInputElement} */ (this.#dialog.querySelector("[name=format]:checked")).value;
  }

  async #refresh() {
    const format = this.#format;
    this.#copy.textContent = "Copy";
    if (!this.#download.disabled) this.#outcome.replaceChildren();
    const answer = await ask("command", { format }).catch(report);
    if (!answer || format !== this.#format) return;
    this.#command.textContent = answer.command;
    const notes = [!this.#save.disabled && UNSAVED, answer.lacksSecrets && LACKS_SECRETS].filter(Boolean);
    byId("command-notes")?.replaceChildren(
      make("p", "hint", "Run it in ", make("code", "", answer.folder)),
      ...notes.map((note) => make("p", "note miss", ...prose(note))),
    );
  }

  async #copyCommand() {
    getSelection()?.selectAllChildren(this.#command);
    try {
      await navigator.clipboard.writeText(this.#command.textContent ?? "");
      this.#copy.textContent = "Copied";
    } catch {
      this.#copy.textContent = "Press Ctrl+C";
    }
  }

  async #export() {
    this.#download.disabled = true;
    this.#outcome.replaceChildren(make("p", "hint", "Running on all pages…"));
    try {
      const answer = await ask("export", { text: this.#editor.text, format: this.#format });
      const link = Object.assign(make("a", "", answer.name), { href: answer.url, download: answer.name });
      const problems = answer.problems ? counted(answer.problems, "problem") : "no problems";
      this.#outcome.replaceChildren(
        make("p", "", link, ` has ${counted(answer.pages, "page")}, with ${problems}.`),
        ...answer.emptyFields.map((/** @type {string} */ note) => make("p", "note miss", ...prose(note))),
        ...answer.messages.map((/** @type {string} */ message) => make("p", "note miss", message)),
      );
      link.click();
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      this.#outcome.replaceChildren(make("p", "note problem", `Nothing was exported: ${message}`));
    } finally {
      this.#download.disabled = false;
    }
  }
}
