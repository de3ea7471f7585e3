// The editor's text and the file on disk: saving, drafts, and changes that others make.
import { announce, withdraw } from "./banners.js";
import { settle } from "./conflict.js";
import { byId } from "./dom.js";
import { UnsentDrafts, describeDraft } from "./drafts.js";
import { ask, coalesced, report } from "./server.js";

const STORED = "window-1";
const DELETED = "The pipeline was deleted or moved on disk. Save writes it again.";
const CHANGED = "The file has changed on disk, and so has your text.";

/** Each window has a draft of its own. After a reload, it takes over the one that it had. */
export const windows = { window: crypto.randomUUID(), former: sessionStorage.getItem(STORED) ?? "" };

const unsent = new UnsentDrafts();

/** What a new window needs, once the server has the drafts that this browser kept for it. */
export async function openFile() {
  await unsent.deliver();
  return ask("open", windows);
}

export class PipelineFile {
  #editor;
  #base; // The version on disk that the editor's text grew from.
  #isOnDisk;
  #isKept = true; // The server has the newest draft.
  #drafts = 0;
  #isSaving = false;
  #listed = []; // The banners of other windows' drafts.

  /** `disk` and `base` are each a `{text, version}`. They differ after a draft is restored. */
  constructor(editor, disk, base, drafts) {
    [this.#editor, this.#base] = [editor, base ?? disk];
    sessionStorage.setItem(STORED, windows.window);
    this.#listDrafts(drafts, disk);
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

  #listDrafts(drafts, disk) {
    withdraw(...this.#listed.splice(0));
    const own = drafts.find(({ window }) => window === windows.window);
    if (own) {
      const actions = { "Discard it": () => this.#discard().catch(report) };
      announce("draft", `Your unsaved text is back, ${describeDraft(own, disk.text)}`, { kind: "note", actions });
    }
    for (const draft of drafts.filter(({ text }) => text !== this.#editor.text)) {
      const topic = `draft ${draft.window}`;
      const actions = {
        "Open that text": () => this.#openDraft(draft.window).catch(report),
        "Discard that text": () => ask("discard-draft", { window: draft.window }).then(() => withdraw(topic), report),
      };
      this.#listed.push(topic);
      announce(topic, `Another window left unsaved text, ${describeDraft(draft, disk.text)}`, { kind: "note", actions });
    }
  }

  /** The window takes a new id, so its own draft stays behind and is listed in turn. */
  async #openDraft(former) {
    if (!this.#isKept) await this.#keepDraft();
    const window = crypto.randomUUID();
    const { disk, draft, drafts } = await ask("open", { window, former });
    windows.window = window;
    sessionStorage.setItem(STORED, window);
    this.#adopt(draft?.base ?? disk, (draft ?? disk).text);
    this.#seeDisk(disk);
    this.#listDrafts(drafts, disk);
  }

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
    const request = { window: windows.window, number, draft };
    unsent.keep(request);
    try {
      await ask("draft", request, { outlivesPage: true });
      unsent.forget(request);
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
