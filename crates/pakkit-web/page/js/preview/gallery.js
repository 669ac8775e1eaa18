// Pictures that have names and no order in time, such as the textures of a table.

import { fill, h, placeholder } from "../base/dom.js";
import { count } from "../base/words.js";
import { picture } from "./picture.js";

/** @import { Frame } from "../base/library.js" */

/**
 * @param {Frame[]} frames
 * @param {(frame: number) => string} urlOf
 */
export function gallery(frames, urlOf) {
  const stage = h("div", { class: "stack" });
  const label = `Find among ${count(frames.length, "name")}`;
  const box = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: list });
  const names = h("select", { size: 8, "aria-label": "Pictures", onchange: show });

  function list() {
    const wanted = box.value.toLowerCase();
    const option = (/** @type {Frame} */ { name = "", width, height }, /** @type {number} */ value) =>
      name.toLowerCase().includes(wanted) && h("option", { value }, `${name} (${width} × ${height})`);
    fill(names, frames.map(option)).selectedIndex = 0;
    show();
  }

  function show() {
    const frame = Number(names.value);
    fill(
      stage,
      names.value
        ? picture(urlOf(frame), frames[frame].name ?? "")
        : placeholder("search", "No name matches"),
    );
  }

  list();
  return [stage, box, names];
}
