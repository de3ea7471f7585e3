// Drafts in the browser: keeping those that the server has not received, and describing one.
import { ask } from "./server.js";

/**
 * @typedef {object} DraftRequest The body of a `draft` call.
 * @property {string} window
 * @property {number} number Counts the window's calls, so that a late one is ignored.
 * @property {{text: string, base: {text: string, version: string}} | null} draft
 */

/** The version is that of the stored JSON. */
const KEY_START = "unsent-draft-1";
const LONGEST_LINE_SHOWN = 60;

/** Keeps each draft in the browser until the server has it, so that it outlasts a stopped studio. */
export class UnsentDrafts {
  /** The start of this pipeline's keys. A studio of another pipeline may use the same port. */
  #prefix = "";

  /** Sends the server what earlier windows could not. Call this before the other methods. */
  async deliver() {
    this.#prefix = `${KEY_START} ${JSON.stringify(await ask("real-path"))} `;
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(this.#prefix))) {
      const request = this.#stored(key);
      if (!request) continue;
      // A draft that cannot be written now stays here for the next window.
      await ask("draft", request).then(
        () => this.forget(request),
        () => {},
      );
    }
  }

  /** @param {DraftRequest} request */
  keep(request) {
    try {
      localStorage.setItem(this.#prefix + request.window, JSON.stringify(request));
    } catch {
      // The storage is full. An older text must not come back in place of this one.
      localStorage.removeItem(this.#prefix + request.window);
    }
  }

  /**
   * Drops a draft that the server has received, unless a newer one has taken its place.
   * @param {DraftRequest} request
   */
  forget({ window, number }) {
    if (this.#stored(this.#prefix + window)?.number === number) localStorage.removeItem(this.#prefix + window);
  }

  /**
   * @param {string} key
   * @returns {DraftRequest | null}
   */
  #stored(key) {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  }
}

/**
 * The end of a sentence that tells a draft from others: its time, and its first new line.
 * @param {{seconds: number, text: string}} draft
 * @param {string} savedText
 */
export function describeDraft({ seconds, text }, savedText) {
  const time = new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const saved = new Set(savedText.split("\n"));
  const line = text.split("\n").find((each) => each.trim() && !saved.has(each));
  const shown = line?.trim().replaceAll("`", "'").slice(0, LONGEST_LINE_SHOWN);
  return shown ? `from ${time}. It has \`${shown}\`.` : `from ${time}.`;
}
