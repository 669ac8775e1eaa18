// The keys that work anywhere, and the list of all keys.

import { facts, h } from "../base/dom.js";
import { undo } from "../editing/changes.js";
import { save, saveAs } from "../editing/saving.js";
import { dispatch } from "../base/keys.js";
import { ask } from "../base/messages.js";

/** @import { Source } from "../base/types.js" */

/** @type {[keys: string, meaning: string][]} */
const KEYS = [
  ["↑ ↓ ← → Home End", "Move; with Shift, extend the selection"],
  ["Ctrl+↑ Ctrl+↓ Space", "Move without selecting; select or unselect"],
  ["Ctrl+A", "Select all"],
  ["Enter", "Open the folder or archive, or go to the preview"],
  ["Backspace", "Go up"],
  ["/", "Filter or search"],
  ["1 2 3", "Table, thumbnails, size map"],
  ["D", "Download the selection"],
  ["F2", "Rename"],
  ["Delete", "Delete"],
  ["Ctrl+Z", "Undo the last staged change"],
  ["Ctrl+S", "Save; with Shift, save as"],
];

export function showShortcuts() {
  const list = facts(KEYS.map(([keys, meaning]) => [keys, meaning]));
  list.querySelectorAll("dt").forEach((term) => {
    term.replaceChildren(...(term.textContent ?? "").split(" ").map((key) => h("kbd", {}, key)));
  });
  ask("Keyboard shortcuts", list, []);
}

/** @param {() => Source | undefined} openSource */
export function listenForShortcuts(openSource) {
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog") || event.defaultPrevented) return;
    const source = openSource();
    if (source && !source.session.read_only) {
      dispatch(event, { "Ctrl+s": () => (event.shiftKey ? saveAs(source) : save(source)) });
    }
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) return;
    dispatch(event, {
      "?": showShortcuts,
      "/": () => /** @type {HTMLInputElement | null} */ (document.querySelector("[type=search]"))?.select(),
      "Ctrl+z": () => source?.changes.length && undo(source, source.changes.length - 1),
    });
  });
}
