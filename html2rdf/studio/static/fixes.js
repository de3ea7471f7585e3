// A button beside each message that says "did you mean", which makes that correction.
import { button, make } from "./dom.js";
import { ask, pause } from "./server.js";

const SUGGESTION = /did you mean (?:"(.+?)"|`(.+?)`)\?/;
/** The milliseconds without an edit after which a fix is looked for. Each look takes some runs. */
const QUIET = 250;
const MOST_FIXED_MESSAGES = 10;

/** @typedef {{message: string, line: number, pageText?: string}} Message */
/** @typedef {{text: string, page: number}} RunRequest */
/** @typedef {{label: string, text: string}} Fix */

/**
 * Returns the word that a message suggests, if any.
 * @param {string} message
 */
function suggestionIn(message) {
  const found = SUGGESTION.exec(message);
  return found?.[1] ?? found?.[2];
}

/**
 * Returns a field's name with the term or the prefix that a message suggests for it, if any.
 * @param {string} name
 * @param {string} message
 */
export function correctedName(name, message) {
  const word = suggestionIn(message);
  if (!word || word.includes(":") || !name.includes(":")) return word;
  return word + name.slice(name.indexOf(":"));
}

export class Fixes {
  #editor;
  /** @type {WeakMap<RunRequest, Map<string, Promise<Fix[]>>>} */
  #byRequest = new WeakMap();

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * Returns a message's row, with a place for the buttons if the message makes a suggestion.
   * @param {HTMLElement} row
   * @param {Message} message
   * @param {RunRequest} request The run that gave the message.
   */
  addTo(row, message, request) {
    if (!suggestionIn(message.message)) return row;
    const wrapper = make("div", "fixable", row);
    this.#fixesFor(message, request).then((fixes) => {
      for (const { label, text } of fixes) {
        const apply = () => this.#editor.text === request.text && this.#editor.change(text);
        wrapper.append(button("plain fix", apply, label));
      }
    });
    return wrapper;
  }

  /** @param {Message} message @param {RunRequest} request */
  #fixesFor({ message, line, pageText }, request) {
    const known = this.#byRequest.get(request) ?? new Map();
    this.#byRequest.set(request, known);
    const key = JSON.stringify([message, line, pageText]);
    const find = async () => {
      await pause(QUIET);
      if (this.#editor.text !== request.text) return [];
      // The message is useful without its button, so a failure is not shown.
      return ask("fixes", { ...request, message, line, pageText }).catch(() => []);
    };
    if (!known.has(key) && known.size < MOST_FIXED_MESSAGES) known.set(key, find());
    return /** @type {Promise<Fix[]>} */ (known.get(key) ?? Promise.resolve([]));
  }
}
