// Undo and redo. The browser's own cannot take an edit that is made while the editor is folded or
// has no focus, and joins an added rule to the typing before it.
const MOST_STATES = 1000;
const PAUSE = 1000;

export class History {
  #states;
  #at = 0;

  constructor(text) {
    this.#states = [{ text }];
  }

  /** Edits of one `kind` with no pause between are undone as one. */
  record(text, { kind, onUndo, onRedo } = {}) {
    const time = performance.now();
    const last = this.#states[this.#at];
    const joins = kind && last.kind === kind && time - last.time < PAUSE && last === this.#states.at(-1);
    const kept = this.#states.slice(0, this.#at + !joins).slice(-MOST_STATES);
    this.#states = [...kept, { text, kind, time, onUndo, onRedo }];
    this.#at = kept.length;
  }

  canTravel(direction) {
    return direction === "undo" ? this.#at > 0 : this.#at < this.#states.length - 1;
  }

  /** The text before, if there is one. */
  undo() {
    if (this.#at === 0) return undefined;
    this.#states[this.#at--].onUndo?.();
    return this.#states[this.#at].text;
  }

  redo() {
    if (this.#at === this.#states.length - 1) return undefined;
    const state = this.#states[++this.#at];
    state.onRedo?.();
    return state.text;
  }
}
