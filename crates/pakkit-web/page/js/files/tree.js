// The folder tree. A folder's children are fetched when it is opened.

import { get } from "../base/api.js";
import { fill, h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { dispatch, walkWithArrows } from "../base/keys.js";
import { folderOf, lastStep, number, placeName, steps } from "../base/words.js";

/** @import { FolderRow, Rows, Source } from "../base/types.js" */

/** The table shows the rest. */
const MOST_CHILDREN = 300;

/** @type {Map<string, Set<string>>} The open folders of each place, which outlast an edit. */
const openFolders = new Map();

export class FolderTree {
  /** @type {Map<string, Rows>} */
  #listings = new Map();
  #opened;
  #current = "";
  #list = walkWithArrows(h("div", { role: "tree", "aria-label": "Folders" }), "[role=treeitem]");
  element = h("nav", { class: "tree", "aria-label": "Folder tree" }, this.#list);

  /**
   * @param {Source} source
   * @param {(folder: string) => unknown} onChoose
   */
  constructor(source, onChoose) {
    this.source = source;
    this.onChoose = onChoose;
    const key = JSON.stringify(source.place);
    this.#opened = openFolders.get(key) ?? new Set([""]);
    openFolders.set(key, this.#opened);
  }

  /** @param {string} folder */
  async show(folder) {
    this.#current = folder;
    const wanted = new Set(["", ...this.#opened, ...steps(folder).map(({ path }) => `${path}/`)]);
    await Promise.all([...wanted].map((path) => this.#open(path)));
    this.element.hidden = this.#listings.get("")?.folder_count === 0;
    this.#draw(folder);
  }

  /** @param {string} folder */
  async #open(folder) {
    this.#opened.add(folder);
    if (this.#listings.has(folder)) return;
    this.#listings.set(
      folder,
      await get("rows", { ...this.source.scope, filter: { folder }, limit: MOST_CHILDREN }),
    );
  }

  /** @param {string} folder */
  async #toggle(folder) {
    if (!this.#opened.delete(folder)) await this.#open(folder);
    this.#draw(folder);
  }

  /** @param {string} focused The folder that Tab stops at. */
  #draw(focused) {
    const hadFocus = this.#list.contains(document.activeElement);
    const { count, size } = this.source;
    const items = this.#branch({ path: "", count, size, stored_size: size, has_folders: true }, 1);
    const stop = items.find((item) => item.dataset.path === focused) ?? items[0];
    stop.tabIndex = 0;
    fill(this.#list, items);
    if (hadFocus) stop.focus();
    else stop.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {FolderRow} folder
   * @param {number} level
   * @returns {HTMLElement[]}
   */
  #branch(folder, level) {
    const listing = this.#opened.has(folder.path) ? this.#listings.get(folder.path) : undefined;
    const children = /** @type {FolderRow[]} */ (listing?.rows.slice(0, listing.folder_count) ?? []);
    const unlisted = (listing?.folder_count ?? 0) - children.length;
    const more = h("div", { class: "more faint", role: "none" }, `${number(unlisted)} more in the table`);
    const below = children.flatMap((child) => this.#branch(child, level + 1));
    return [this.#item(folder, level), ...below, ...(unlisted > 0 ? [more] : [])];
  }

  /**
   * @param {FolderRow} folder
   * @param {number} level
   */
  #item({ path, count, has_folders }, level) {
    const isOpen = has_folders && this.#opened.has(path);
    const toggle = () => this.#toggle(path);
    const keys = {
      Enter: () => this.onChoose(path),
      ArrowRight: () => has_folders && !isOpen && toggle(),
      ArrowLeft: () => (isOpen ? toggle() : this.#draw(folderOf(path))),
    };
    const item = h(
      "div",
      {
        role: "treeitem",
        tabindex: -1,
        "data-path": path,
        "aria-level": level,
        "aria-expanded": has_folders && `${isOpen}`,
        "aria-selected": `${path === this.#current}`,
        onclick: keys.Enter,
        onkeydown: (event) => dispatch(event, keys),
      },
      h(
        "span",
        { class: "twisty", onclick: (event) => has_folders && (event.stopPropagation(), toggle()) },
        has_folders && icon("chevron"),
      ),
      icon(path ? "folder" : "archive"),
      h("span", { class: "name" }, path ? lastStep(path) : placeName(this.source.place, this.source.session)),
      h("small", {}, number(count)),
    );
    item.style.paddingLeft = `${level * 12 - 10}px`;
    item.style.minWidth = `${level * 12 + 110}px`;
    return item;
  }
}
