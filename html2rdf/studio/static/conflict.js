// The dialog that shows how the editor's text and the disk's differ.
import { byId, make } from "./dom.js";

const KINDS = { "-": "removed", "+": "added", "@": "gap" };

/** Gives "merge", "mine", "disk", or "" if the user puts it off. */
export function settle(difference, canMerge) {
  const dialog = byId("conflict");
  const rows = difference.map((line) => make("div", KINDS[line[0]], line[0] === "@" ? "⋯" : line));
  byId("difference").replaceChildren(...rows);
  byId("merge").hidden = !canMerge;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}
