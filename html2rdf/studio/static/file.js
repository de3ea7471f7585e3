// The editor's text and the file on disk: saving, drafts, and changes that others make.
import { announce, withdraw } from "./banners.js";
import { settle } from "./conflict.js";
import { byId } from "./dom.js";
import { ask, coalesced, report } from "./server.js";

const STORED = "window-1";
const DELETED = "The pipeline was deleted or moved on disk. Save writes it again.";
const CHANGED = "The file has changed on disk, and so has your text.";
const RESTORED = "Your unsaved text is back.";

/** Each window has a draft of its own. After a reload, it takes over the one that it had. */
export const windows = { window: crypto.randomUUID(), former: sessionStorage.getItem(STORED) ?? "" };

export class PipelineFile {
  #editor;
  #base; // The version on disk that the editor's text grew from.
  #isOnDisk;
  #isKept = true; // The server has the newest draft.
  #drafts = 0;
  #isSaving = false;

  /** `disk` and `base` are each a `{text, version}`. They differ after a draft is restored. */
  constructor(editor, disk, base) {
    [this.#editor, this.#base] = [editor, base ?? disk];
    sessionStorage.setItem(STORED, windows.window);
    if (base) {
      const actions = { "Discard it": () => this.#discard().catch(report) };
      announce("draft", RESTORED, { kind: "note", actions });
    }
    this.#seeDisk(disk);
    byId("save").addEventListener("click", this.save);
    addEventListener("beforeunload", (event) => !this.#isKept && this.#needsDraft && event.preventDefault());
  }

  get #isEdited() {
    return this.#editor.text !== this.#base.text;
  }

  get #needsDraft() {
    return this.#isEdited || (this.#base.version !== "" && !this.#isOnDisk);
  }

  edited() {
    withdraw("draft");
    this.#showState();
    this.#keepDraft();
  }

  /** Follows the disk. Gives the answer, which also tells of the pages. */
  async look() {
    const [base, drafts] = [this.#base, this.#drafts];
    const answer = await ask("look", windows);
    if (base !== this.#base || this.#isSaving) return answer;
    if (answer.unreadable) announce("unreadable", answer.unreadable);
    else this.#seeDisk(answer.disk);
    // Another window may have taken the draft over.
    if (this.#needsDraft && drafts === this.#drafts && !(answer.hasDraft && this.#isKept)) this.#keepDraft();
    return answer;
  }

  save = coalesced(async () => {
    const text = this.#editor.text;
    this.#isSaving = true;
    try {
      const { version } = await ask("save", { text, version: this.#base.version });
      this.#rebase({ text, version });
    } catch (error) {
      if (!error.isConflict) throw error;
      this.#compare();
    } finally {
      this.#isSaving = false;
    }
  });

  #seeDisk(disk) {
    withdraw("unreadable");
    this.#isOnDisk = disk.version !== "";
    if (disk.version === this.#base.version) withdraw("disk");
    else if (!this.#isOnDisk) announce("disk", DELETED);
    else if (!this.#isEdited || disk.text === this.#editor.text) this.#adopt(disk, disk.text);
    else announce("disk", CHANGED, { actions: { Compare: this.#compare } });
    this.#showState();
  }

  #compare = coalesced(async () => {
    const text = this.#editor.text;
    const { disk, merged, difference } = await ask("compare", { text, base: this.#base.text });
    announce("disk", CHANGED, { actions: { Compare: this.#compare } });
    const choice = await settle(difference, merged !== null);
    if (choice === "merge" && text === this.#editor.text) {
      this.#adopt(disk, merged);
    } else if (choice === "mine") {
      await this.#setAside("disk", disk.text, "The disk's version");
      this.#base = disk;
      await this.save();
    } else if (choice === "disk") {
      await this.#setAside("mine", this.#editor.text, "Your text");
      this.#adopt(disk, disk.text);
    }
  });

  async #setAside(side, text, what) {
    const { path } = await ask("set-aside", { side, text });
    announce("aside", `${what} is kept in \`${path}\`.`, { kind: "note" });
  }

  async #discard() {
    const { disk } = await ask("look", windows);
    if (disk) this.#adopt(disk, disk.text);
  }

  /** An undo brings the old base back with the old text, so Save cannot pass over the disk's. */
  #adopt(disk, text) {
    const old = this.#base;
    this.#base = disk;
    this.#editor.change(text, { onUndo: () => (this.#base = old), onRedo: () => (this.#base = disk) });
    this.#rebase(disk);
  }

  #rebase(disk) {
    [this.#base, this.#isOnDisk] = [disk, disk.version !== ""];
    withdraw("disk", "error");
    this.edited();
  }

  async #keepDraft() {
    const number = ++this.#drafts;
    const draft = this.#needsDraft ? { text: this.#editor.text, base: this.#base } : null;
    this.#isKept = false;
    try {
      await ask("draft", { ...windows, number, draft }, { outlivesPage: true });
      if (number === this.#drafts) this.#isKept = true;
      withdraw("unkept");
    } catch (error) {
      if (!error.isStopped) announce("unkept", `Unsaved text will not outlast this window: ${error.message}`);
    }
  }

  #showState() {
    const isSaved = !this.#isEdited && this.#isOnDisk;
    Object.assign(byId("save"), { disabled: isSaved, textContent: isSaved ? "Saved" : "Save" });
  }
}
