// Choosing a pack, a folder or a game under the root.

import { get } from "../base/api.js";
import { button, fill, h, placeholder } from "../base/dom.js";
import { newPack } from "../editing/saving.js";
import { icon } from "../base/icons.js";
import { dispatch, walkWithArrows } from "../base/keys.js";
import { openAsGame } from "./launch.js";
import { go, link } from "../base/route.js";
import { count, folderOf, lastStep, size } from "../base/words.js";

/** @import { Route } from "../base/route.js" */
/** @import { DiskItem, Session } from "../base/types.js" */

const MOST_ITEMS = 500;

/**
 * @param {string} path
 * @param {Session} session
 */
export async function picker(path, session) {
  /** @type {DiskItem[]} */
  const items = await get("disk", { path });
  const list = diskList(items, (item) => ({ href: link(routeTo(item, path)) }));
  list.addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement) return;
    dispatch(event, { Backspace: () => go({ pick: folderOf(path).slice(0, -1) }) });
  });
  return h(
    "div",
    { class: "sheet" },
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h("h1", {}, lastStep(path) || session.root),
        h("p", { class: "faint" }, "Pick a pack, or open this whole folder."),
      ),
      button("Open as a folder", () => go({ place: { path } }), { icon: "folder" }),
      button("Open as a game…", () => openAsGame({ path }, session), { icon: "game" }),
      !session.read_only && button("New pack…", () => newPack(path, session), { icon: "add", primary: true }),
    ),
    items.length > 0 ? list : placeholder("folder", "This folder is empty"),
  );
}

/**
 * @param {DiskItem} item
 * @param {string} folder
 * @returns {Route}
 */
function routeTo({ path, is_folder, format }, folder) {
  if (is_folder) return { pick: path };
  return format ? { place: { path } } : { place: { path: folder, shallow: true }, entry: lastStep(path) };
}

/**
 * Files and folders as links, under a box that filters them.
 * @param {DiskItem[]} items
 * @param {(item: DiskItem) => Parameters<typeof h>[1]} attributesOf
 */
export function diskList(items, attributesOf) {
  const list = h("div", { class: "card rows" });
  const row = (/** @type {DiskItem} */ item) =>
    h(
      "a",
      attributesOf(item),
      icon(item.is_folder ? "folder" : item.kind),
      h("span", { class: "name" }, item.name),
      h("span", { class: "faint" }, item.format?.title),
      h("span", { class: "faint amount" }, !item.is_folder && size(item.size)),
    );
  const show = (text = "") => {
    const matches = items.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
    const rest = matches.length - MOST_ITEMS;
    const note =
      rest > 0
        ? `${count(rest, "more file")}. Type to narrow the list.`
        : matches.length === 0 && "No name matches.";
    fill(list, matches.slice(0, MOST_ITEMS).map(row), note && h("p", { class: "faint" }, note));
  };
  const label = "Filter by name";
  /** @type {HTMLInputElement} */
  const box = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: () => show(box.value),
  });
  show();
  list.querySelector("a")?.setAttribute("data-first", "");
  return walkWithArrows(h("div", { class: "stack" }, box, list), "input, a");
}
