// The controls above the table, and the line below it.

import { button, h, select, switcher } from "../base/dom.js";
import { addFiles, downloadRows, removeRows, renameRow, replaceEntry } from "../editing/actions.js";
import { chooseFiles } from "../editing/uploads.js";
import { dispatch } from "../base/keys.js";
import { count, number, size } from "../base/words.js";

/** @import { Route } from "../base/route.js" */
/** @import { Source } from "../base/types.js" */
/** @import { RowSet } from "./rows.js" */

/** @type {[string, string][]} */
const KINDS = [
  ["", "All kinds"],
  ["picture", "Pictures"],
  ["sound", "Sounds"],
  ["text", "Text"],
  ["map", "Maps"],
  ["model", "Models"],
  ["archive", "Archives"],
  ["marker", "Markers"],
  ["other", "Other"],
];

/** @type {[mode: string, label: string, icon: string][]} */
const MODES = [
  ["", "Table", "table"],
  ["grid", "Thumbnails", "grid"],
  ["sizes", "Size map", "sizes"],
];

/**
 * @param {Source} source
 * @param {Route} route
 * @param {(changes: Route) => unknown} change
 * @param {() => unknown} focusRows
 */
export function toolbar(source, route, change, focusRows) {
  const label = "Filter by name";
  /** @type {HTMLInputElement} */
  const box = h("input", {
    type: "search",
    value: route.text,
    placeholder: label,
    "aria-label": label,
    spellcheck: "false",
    oninput: () => change({ text: box.value }),
    onkeydown: (event) => dispatch(event, { ArrowDown: focusRows, Enter: focusRows }),
  });
  const add = async (/** @type {boolean} */ isFolder) =>
    addFiles(source, route.folder ?? "", await chooseFiles({ isFolder }));
  return [
    box,
    select("Kind", KINDS, route.kind, (kind) => change({ kind })),
    switcher("Layout", MODES, route.mode ?? "", (mode) => change({ mode })),
    source.canEdit && [
      button("Add files", () => add(false), { icon: "add" }),
      button("Add a folder", () => add(true), { icon: "folder", bare: true }),
    ],
  ];
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 */
export function statusLine(source, rows) {
  const [first] = rows.selected;
  const chosen = rows.selected.size;
  const isEntry = chosen === 1 && first >= rows.folderCount;
  const entries = rows.count - rows.folderCount;
  const amounts = [
    rows.folderCount && count(rows.folderCount, "folder"),
    entries && count(entries, "entry", "entries"),
  ];
  const contents = rows.count > 0 && `${amounts.filter(Boolean).join(", ")} · ${size(rows.size)}`;
  return [
    h(
      "span",
      { class: "faint" },
      chosen > 1 ? `${number(chosen)} of ${number(rows.count)} selected` : contents,
    ),
    chosen > 0 &&
      !isEntry &&
      button("Download as ZIP", () => downloadRows(source, rows), { icon: "download", key: "D" }),
    source.canEdit && [
      isEntry && button("Replace", () => replaceEntry(source, rows), { icon: "replace" }),
      chosen === 1 && button("Rename", () => renameRow(source, rows), { icon: "rename", key: "F2" }),
      chosen > 0 && button("Delete", () => removeRows(source, rows), { icon: "delete", key: "Delete" }),
    ],
  ];
}
