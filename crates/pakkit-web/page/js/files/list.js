// A list or a grid that holds elements only for what is on screen.

import { h } from "../base/dom.js";
import { dispatch } from "../base/keys.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Row } from "../base/types.js" */
/** @import { RowSet } from "./rows.js" */

/**
 * @typedef {object} Layout
 * @property {string} style
 * @property {number} height Of one item, in pixels.
 * @property {number} [width] The least that an item takes. Without it, items fill a line each.
 * @property {(row: Row) => Child} draw
 */

/** Browsers cut off taller elements, so a longer list scrolls in proportion. */
const TALLEST = 8_000_000;

export class VirtualList {
  /** @type {Map<number, HTMLElement>} */
  #items = new Map();
  #canvas = h("div", { class: "canvas", role: "none" });
  #columns = 1;
  #isPlaced = false;

  /**
   * @param {RowSet} rows
   * @param {Layout} layout
   * @param {{select: () => unknown, open: (row: Row) => unknown}} listener
   */
  constructor(rows, layout, listener) {
    this.rows = rows;
    this.layout = layout;
    this.listener = listener;
    this.element = h(
      "div",
      {
        class: `list ${layout.style}`,
        role: "listbox",
        "aria-label": "Entries",
        "aria-multiselectable": "true",
        tabindex: 0,
        onscroll: () => this.#draw(),
        onkeydown: (event) => this.#press(event),
      },
      this.#canvas,
    );
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  get #fullHeight() {
    return Math.ceil(this.rows.count / this.#columns) * this.layout.height;
  }

  /** How many pixels of the list one pixel of scrolling passes. */
  get #gearing() {
    const { clientHeight } = this.element;
    return this.#fullHeight > TALLEST ? (this.#fullHeight - clientHeight) / (TALLEST - clientHeight) : 1;
  }

  #resize() {
    if (!this.element.isConnected) return;
    const { width } = this.layout;
    this.#columns = width ? Math.max(1, Math.floor(this.#canvas.clientWidth / width)) : 1;
    this.#canvas.style.height = `${Math.min(this.#fullHeight, TALLEST)}px`;
    if (!this.#isPlaced && this.rows.cursor >= 0) this.#reveal(this.element.clientHeight / 3);
    this.#isPlaced = true;
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const { height } = this.layout;
    const top = scrollTop * this.#gearing;
    const start = Math.max(0, Math.floor(top / height) - 1) * this.#columns;
    const end = Math.min(this.rows.count, (Math.ceil((top + clientHeight) / height) + 1) * this.#columns);
    for (const [at, item] of this.#items) {
      if (at >= start && at < end) continue;
      item.remove();
      this.#items.delete(at);
    }
    for (let at = start; at < end; at++) {
      const item = this.#items.get(at) ?? this.#create(at);
      item.style.top = `${Math.floor(at / this.#columns) * height - top + scrollTop}px`;
      item.style.left = `${((at % this.#columns) * 100) / this.#columns}%`;
      item.style.width = `${100 / this.#columns}%`;
      item.ariaSelected = `${this.rows.selected.has(at)}`;
      item.classList.toggle("cursor", at === this.rows.cursor);
    }
    this.element.setAttribute("aria-activedescendant", `row-${this.rows.cursor}`);
  }

  /** @param {number} at */
  #create(at) {
    const item = h("div", {
      id: `row-${at}`,
      class: "item",
      role: "option",
      "aria-posinset": at + 1,
      "aria-setsize": this.rows.count,
      onclick: ({ shiftKey, ctrlKey, metaKey }) =>
        this.#choose(at, shiftKey ? "extend" : ctrlKey || metaKey ? "toggle" : "only"),
      ondblclick: () => this.#open(at),
    });
    item.style.height = `${this.layout.height}px`;
    const show = (/** @type {Row} */ row) =>
      item.append(h("div", { title: row.path }, this.layout.draw(row)));
    const row = this.rows.peek(at);
    if (row) show(row);
    // A row that has scrolled away again must not fetch its thumbnail.
    else this.rows.fetch(at).then((row) => item.isConnected && show(row));
    this.#canvas.insertBefore(
      item,
      this.#items.get(Math.min(...[...this.#items.keys()].filter((other) => other > at))) ?? null,
    );
    this.#items.set(at, item);
    return item;
  }

  /** Scrolls the cursor into view, `margin` pixels from the edge. */
  #reveal(margin = 0) {
    const { scrollTop, clientHeight } = this.element;
    const top = Math.floor(this.rows.cursor / this.#columns) * this.layout.height;
    const least = (top + this.layout.height + margin - clientHeight) / this.#gearing;
    this.element.scrollTop = Math.min(Math.max(scrollTop, least), top / this.#gearing);
  }

  /**
   * @param {number} at
   * @param {Parameters<RowSet["choose"]>[1]} how
   */
  #choose(at, how) {
    this.rows.choose(Math.max(0, Math.min(at, this.rows.count - 1)), how);
    this.#reveal();
    this.#changed();
  }

  #changed() {
    this.#draw();
    this.listener.select();
  }

  /** @param {number} at */
  async #open(at) {
    if (at >= 0) this.listener.open(await this.rows.fetch(at));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { cursor, count } = this.rows;
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.layout.height) - 1) * this.#columns;
    const steps = {
      ArrowDown: this.#columns,
      ArrowUp: -this.#columns,
      PageDown: page,
      PageUp: -page,
      Home: -count,
      End: count,
    };
    const sideways = this.layout.width ? { ArrowRight: 1, ArrowLeft: -1 } : {};
    const moves = Object.entries({ ...steps, ...sideways }).flatMap(([key, step]) => {
      const target = cursor < 0 && key !== "End" ? 0 : cursor + step;
      return [
        [key, () => this.#choose(target, event.shiftKey ? "extend" : "only")],
        [`Ctrl+${key}`, () => this.#choose(target, "pass")],
      ];
    });
    const toggle = () => this.#choose(cursor, "toggle");
    dispatch(event, {
      ...Object.fromEntries(moves),
      " ": toggle,
      "Ctrl+ ": toggle,
      "Ctrl+a": () => (this.rows.chooseAll(), this.#changed()),
      Enter: () => this.#open(cursor),
    });
  }
}
