// The rows of one listing, fetched a page at a time, and which of them are selected.

import { get } from "../base/api.js";

/** @import { Filter, Row, Rows, Scope, Selection } from "../base/types.js" */

const PAGE = 200;

export class RowSet {
  /** @type {Map<number, Promise<Row[]>>} */
  #requests = new Map();
  /** @type {Map<number, Row[]>} */
  #pages = new Map();
  /** @type {Set<number>} */
  selected = new Set();
  /** The row that the keys move from. */
  cursor = -1;
  /** The row that a range is extended from. */
  anchor = 0;

  /**
   * @param {Scope} scope
   * @param {Filter} filter
   * @param {Rows} first
   */
  constructor(scope, filter, first) {
    this.scope = scope;
    this.filter = filter;
    this.count = first.count;
    this.folderCount = first.folder_count;
    this.size = first.size;
    this.firstRows = first.rows;
    this.#pages.set(0, first.rows);
    if (first.found !== null) this.choose(first.found);
  }

  /**
   * @param {Scope} scope
   * @param {Filter} filter
   * @param {number} [find] The position of an entry to select.
   */
  static async open(scope, filter, find) {
    return new RowSet(scope, filter, await get("rows", { ...scope, filter, limit: PAGE, find }));
  }

  /**
   * A row, if it has arrived.
   * @param {number} at
   */
  peek(at) {
    return this.#pages.get(Math.floor(at / PAGE))?.[at % PAGE];
  }

  /** @param {number} at */
  async fetch(at) {
    const page = Math.floor(at / PAGE);
    if (!this.#pages.has(page)) {
      const request = { ...this.scope, filter: this.filter, offset: page * PAGE, limit: PAGE };
      const rows = this.#requests.get(page) ?? get("rows", request).then((answer) => answer.rows);
      this.#requests.set(page, rows);
      this.#pages.set(page, await rows);
    }
    return /** @type {Row} */ (this.peek(at));
  }

  /**
   * @param {number} at
   * @param {"only" | "extend" | "toggle" | "pass"} [how] `pass` moves the cursor alone.
   */
  choose(at, how = "only") {
    this.cursor = at;
    if (how === "pass") return;
    if (how !== "extend") this.anchor = at;
    if (how !== "toggle") this.#selectRange(Math.min(at, this.anchor), Math.max(at, this.anchor) + 1);
    else if (!this.selected.delete(at)) this.selected.add(at);
  }

  chooseAll() {
    this.#selectRange(0, this.count);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #selectRange(start, end) {
    this.selected = new Set(Array.from({ length: end - start }, (_, step) => start + step));
  }

  /** The selected row, if there is just one. */
  async single() {
    return this.selected.size === 1 ? this.fetch([...this.selected][0]) : undefined;
  }

  /** The unselected row next to the cursor, which keeps the user's place when the others go. */
  async neighbour() {
    for (const step of [1, -1]) {
      let at = this.cursor;
      while (this.selected.has(at)) at += step;
      if (at >= 0 && at < this.count) return this.fetch(at);
    }
    return undefined;
  }

  /** @returns {Selection} */
  selection() {
    return { filter: this.filter, rows: [...this.selected] };
  }
}
