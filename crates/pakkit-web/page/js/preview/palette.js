// Naming the file that pictures take their colours from, if their own pack has none.

import { get, post } from "../base/api.js";
import { h } from "../base/dom.js";
import { ask, field } from "../base/messages.js";
import { folderOf } from "../base/words.js";

/** @import { DiskItem, Source } from "../base/types.js" */

/**
 * Says whether one was chosen.
 * @param {Source} source
 */
export async function choosePalette({ place, session }) {
  /** @type {DiskItem[]} */
  const nearby = await get("disk", { path: folderOf(place.path).slice(0, -1) });
  const box = h("input", {
    type: "text",
    list: "palettes",
    required: true,
    autofocus: true,
    spellcheck: "false",
  });
  const offers = h(
    "datalist",
    { id: "palettes" },
    nearby.map(({ path, is_folder }) => !is_folder && h("option", { value: path })),
  );
  const hint = `A palette, or a pack that holds one, by its path under ${session.root}.`;
  const choose = () => post("palette", { path: box.value });
  return Boolean(await ask("Palette", [field("File", box, hint), offers], ["Use"], choose));
}
