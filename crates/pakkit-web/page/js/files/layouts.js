// How rows look in the table and in the grid.

import { address } from "../base/api.js";
import { badge, h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { capitalised, count, folderOf, lastStep, size } from "../base/words.js";

/** @import { Child } from "../base/dom.js" */
/** @import { EntryRow, Row } from "../base/types.js" */
/** @import { Layout } from "./list.js" */
/** @import { RowSet } from "./rows.js" */

/** @typedef {{title: string, style: string, sort?: string, cell: (row: Row) => Child}} Column */

/** A larger picture is decoded only when it is asked for. */
const LARGEST_THUMBNAIL = 16 << 20;

/** @param {Row} row */
const symbolOf = (row) => ("index" in row ? row.guess : "folder");

/** @param {Row} row */
function marks(row) {
  return (
    "index" in row && [row.staged && badge("staged", "caution"), row.problem && badge("unreadable", "bad")]
  );
}

/**
 * @param {RowSet} rows
 * @returns {Column[]}
 */
function columnsOf(rows) {
  const name = (/** @type {Row} */ row) => [
    icon(symbolOf(row)),
    h(
      "span",
      {},
      h("span", { class: "faint" }, folderOf(row.path).slice(rows.filter.folder.length)),
      lastStep(row.path),
    ),
    marks(row),
  ];
  const kind = (/** @type {Row} */ row) =>
    "index" in row ? capitalised(row.guess) : count(row.count, "entry", "entries");
  const isPacked = rows.firstRows.some((row) => row.stored_size !== row.size);
  const catalogue = catalogueColumns(rows);
  /** @type {(Column | false)[]} */
  const columns = [
    { title: "Name", style: "name", sort: "name", cell: name },
    catalogue.length === 0 && { title: "Kind", style: "kind", sort: "kind", cell: kind },
    ...catalogue,
    { title: "Size", style: "amount", sort: "size", cell: (row) => size(row.size) },
    isPacked &&
      catalogue.length === 0 && {
        title: "Stored",
        style: "amount optional",
        sort: "stored",
        cell: (row) => size(row.stored_size),
      },
    { title: "#", style: "amount narrow", sort: "index", cell: (row) => "index" in row && `${row.index}` },
  ];
  return columns.filter((column) => column !== false);
}

/**
 * What TR-DOS's own LIST command shows.
 * @param {RowSet} rows
 * @returns {Column[]}
 */
function catalogueColumns(rows) {
  const valueOf = (/** @type {Row} */ row, /** @type {string} */ key) =>
    "index" in row ? row.attributes[`trdos.${key}`] : undefined;
  return ["start", "sectors", "autostart"]
    .filter((key) => rows.firstRows.some((row) => valueOf(row, key) !== undefined))
    .map((key) => ({
      title: capitalised(key),
      style: "amount",
      cell: (row) => `${valueOf(row, key) ?? ""}`,
    }));
}

/**
 * @param {RowSet} rows
 * @param {(sort: string) => unknown} onSort
 * @returns {Layout & {head: HTMLElement}}
 */
export function table(rows, onSort) {
  const columns = columnsOf(rows);
  const heading = (/** @type {Column} */ { title, style, sort }) => {
    if (!sort) return h("span", { class: style }, title);
    const isSorted = sort === (rows.filter.sort ?? "index");
    const falls = isSorted ? !rows.filter.descending : sort === "size" || sort === "stored";
    const label = `Sort by ${sort === "index" ? "position" : title.toLowerCase()}`;
    const onclick = () => onSort(falls ? `-${sort}` : sort);
    const arrow = isSorted && (rows.filter.descending ? " ↓" : " ↑");
    return h(
      "button",
      { class: style, "aria-label": label, "aria-pressed": `${isSorted}`, onclick },
      title,
      arrow,
    );
  };
  return {
    style: "table",
    height: 28,
    head: h("div", { class: "table-head" }, columns.map(heading)),
    draw: (row) => columns.map(({ style, cell }) => h("span", { class: style }, cell(row))),
  };
}

/**
 * @param {RowSet} rows
 * @returns {Layout}
 */
export function grid(rows) {
  const picture = (/** @type {EntryRow} */ row) => {
    const src = address("content", { ...rows.scope, index: row.index, as: "picture" });
    const image = h("img", { src, alt: "", decoding: "async", draggable: "false" });
    image.addEventListener("error", () => image.replaceWith(icon(row.guess)));
    image.addEventListener("load", () => {
      const zoom = Math.floor(Math.min(112 / image.naturalWidth, 96 / image.naturalHeight));
      if (zoom >= 1) image.width = image.naturalWidth * Math.min(zoom, 4);
      image.className = zoom >= 1 ? "checkered crisp" : "checkered";
    });
    return image;
  };
  const face = (/** @type {Row} */ row) =>
    "index" in row && row.guess === "picture" && row.size <= LARGEST_THUMBNAIL
      ? picture(row)
      : icon(symbolOf(row));
  return {
    style: "grid",
    height: 142,
    width: 132,
    draw: (row) => [h("div", { class: "face" }, face(row), marks(row)), h("span", {}, lastStep(row.path))],
  };
}
