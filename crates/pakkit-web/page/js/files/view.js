// The files of a source: the tree, the rows and the preview, kept in step with the address.

import { get } from "../base/api.js";
import { button, fill, h, placeholder, slot } from "../base/dom.js";
import { addFiles, downloadRows, nudgeRow, removeRows, renameRow } from "../editing/actions.js";
import { acceptDrops } from "../editing/uploads.js";
import { trail } from "../places/trail.js";
import { dispatch } from "../base/keys.js";
import { entryPanel } from "./panel.js";
import { current, go, remember, samePlace } from "../base/route.js";
import { folderOf } from "../base/words.js";
import { grid, table } from "./layouts.js";
import { VirtualList } from "./list.js";
import { banners, overview } from "./overview.js";
import { RowSet } from "./rows.js";
import { sizeMap } from "./size-map.js";
import { statusLine, toolbar } from "./toolbar.js";
import { FolderTree } from "./tree.js";

/** @import { Route } from "../base/route.js" */
/** @import { Details, EntryRow, Filter, Row, Source } from "../base/types.js" */

export class FilesView {
  /** @type {RowSet | undefined} */
  #rows;
  /** Counts the listings asked for, so that a slow answer cannot replace a newer one. */
  #newest = 0;
  /** The same for selections, whose rows may still be on their way. */
  #newestChoice = 0;
  #previewed = -1;
  #toolbar = h("div", { class: "toolbar" });
  #body = h("div", { class: "body" });
  #status = h("div", { class: "toolbar status" });
  #panel = h("aside", { class: "panel", "aria-label": "Preview", tabindex: -1 });
  #showInPanel = slot(this.#panel, "This entry cannot be shown");

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.tree = new FolderTree(source, (folder) => this.#enter(folder));
    const middle = h(
      "section",
      { class: "middle" },
      this.#toolbar,
      banners(source),
      this.#body,
      this.#status,
    );
    this.element = h("div", { class: "files" }, this.tree.element, middle, this.#panel);
    this.#body.addEventListener("keydown", (event) => this.#press(event));
    this.#panel.addEventListener("keydown", (event) => dispatch(event, { Escape: () => this.#focusRows() }));
    acceptDrops(middle, source, (files) => addFiles(source, current().folder ?? "", files));
  }

  /** Shows what the address names. */
  async follow() {
    this.#drawToolbar();
    const { entry, line, find, regex, folder, text, kind } = current();
    const query = find ? { pattern: find, regex: Boolean(regex) } : undefined;
    /** @type {Details | undefined} */
    const details = entry && (await get("entry", { ...this.source.scope, entry }).catch(() => undefined));
    if (details && !folder && !text && !kind && folderOf(details.path)) {
      remember({ folder: folderOf(details.path) });
      this.#drawToolbar();
    }
    this.#showInPanel(async () =>
      details ? entryPanel(this.source, { ...details, line: Number(line), query }) : overview(this.source),
    );
    await Promise.all([this.tree.show(current().folder ?? ""), this.#list(details?.index)]);
  }

  #drawToolbar() {
    const change = (/** @type {Route} */ changes) => this.#change(changes);
    fill(
      this.#toolbar,
      toolbar(this.source, current(), change, () => this.#focusRows()),
    );
  }

  /** @param {Route} changes */
  async #change(changes) {
    remember(changes);
    const row = await this.#rows?.single();
    await this.#list(row && "index" in row ? row.index : undefined);
  }

  /** @param {number} [chosen] The position of the entry to select. */
  async #list(chosen) {
    const own = ++this.#newest;
    const { folder = "", text, kind, sort, mode } = current();
    /** @type {Filter} */
    const filter = { folder, text, kind, sort: sort?.replace("-", ""), descending: sort?.startsWith("-") };
    const rows = await RowSet.open(this.source.scope, filter, chosen);
    const content = await this.#present(rows, mode);
    if (own !== this.#newest) return;
    const hadFocus = this.#body.contains(document.activeElement) || document.activeElement === document.body;
    this.#rows = rows;
    fill(this.#body, content);
    fill(this.#status, statusLine(this.source, rows));
    if (hadFocus) this.#focusRows();
  }

  /**
   * @param {RowSet} rows
   * @param {string} [mode]
   */
  async #present(rows, mode) {
    if (rows.count === 0) return this.#nothing(rows.filter);
    if (mode === "sizes") {
      const row = await rows.single();
      // Several rows that were chosen in the table would be acted on unseen.
      if (!row || !("index" in row)) rows.selected.clear();
      return sizeMap(rows.scope, rows.filter, row && "index" in row ? row.index : undefined, {
        choose: (row) => ("index" in row ? this.#chooseTile(row) : this.#enter(row.path)),
        list: (folder) => go({ ...current(), folder, mode: "", sort: "-size" }),
      });
    }
    const listener = {
      select: () => this.#selected(rows),
      open: (/** @type {Row} */ row) => this.#open(row),
    };
    if (mode === "grid") return new VirtualList(rows, grid(rows), listener).element;
    const layout = table(rows, (sort) => this.#change({ sort }));
    return [layout.head, new VirtualList(rows, layout, listener).element];
  }

  /**
   * Selects the tile's entry, which may lie in a folder below the open one.
   * @param {EntryRow} row
   */
  async #chooseTile(row) {
    const own = ++this.#newest;
    this.#rows = undefined;
    this.#preview(row);
    const rows = await RowSet.open(this.source.scope, { folder: folderOf(row.path) }, row.index);
    if (own === this.#newest) fill(this.#status, statusLine(this.source, (this.#rows = rows)));
  }

  /** @param {Filter} filter */
  #nothing({ folder, text, kind }) {
    if (text || kind) {
      const everywhere =
        folder && button("Look in all folders", () => go({ ...current(), folder: "", entry: "" }));
      const clear = button("Clear the filter", () => this.#enter(folder));
      return placeholder(
        "search",
        "Nothing matches",
        folder && `Only ${folder} was looked at.`,
        clear,
        everywhere,
      );
    }
    const hint = this.source.canEdit && "Drop files or folders here to add them.";
    return placeholder(
      "archive",
      "There is nothing here",
      hint,
      folder && button("Go to the top", () => this.#enter("")),
    );
  }

  #focusRows() {
    /** @type {HTMLElement | null} */ (this.#body.querySelector("[tabindex], .placeholder button"))?.focus();
  }

  /** @param {string} folder */
  #enter(folder) {
    const { place, mode, sort } = current();
    go({ place, mode, sort, folder });
  }

  /** @param {RowSet} rows */
  async #selected(rows) {
    fill(this.#status, statusLine(this.source, rows));
    const own = ++this.#newestChoice;
    const row = await rows.single();
    if (own !== this.#newestChoice) return;
    if (row && "index" in row) return this.#preview(row);
    this.#previewed = -1;
    remember({ entry: undefined });
    return this.#showInPanel(async () => overview(this.source));
  }

  /** @param {{index: number}} row */
  #preview({ index }) {
    this.#previewed = index;
    remember({ line: undefined, find: undefined, regex: undefined, look: undefined });
    return this.#showInPanel(async () => {
      const details = await this.#details(index);
      const isStillHere = this.element.isConnected && samePlace(this.source.place, current().place);
      if (index === this.#previewed && isStillHere) remember({ entry: details.address });
      return entryPanel(this.source, details);
    });
  }

  /**
   * @param {number} index
   * @returns {Promise<Details>}
   */
  #details(index) {
    return get("entry", { ...this.source.scope, entry: `#${index}` });
  }

  /** @param {Row} row */
  async #open(row) {
    if (!("index" in row)) return this.#enter(row.path);
    const { preview } = await this.#details(row.index);
    return preview.type === "archive"
      ? go({ place: preview.place, mode: current().mode })
      : this.#panel.focus();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [source, rows] = [this.source, this.#rows];
    const setMode = (/** @type {string} */ mode) => (this.#change({ mode }), this.#drawToolbar());
    dispatch(event, {
      1: () => setMode(""),
      2: () => setMode("grid"),
      3: () => setMode("sizes"),
      Backspace: () => go(trail(current(), "").at(-2)?.to ?? current()),
    });
    if (!rows?.selected.size) return;
    dispatch(event, { d: () => downloadRows(source, rows) });
    if (source.canEdit)
      dispatch(event, {
        F2: () => renameRow(source, rows),
        Delete: () => removeRows(source, rows),
        "Alt+ArrowUp": () => nudgeRow(source, rows, -1),
        "Alt+ArrowDown": () => nudgeRow(source, rows, 1),
      });
  }
}
