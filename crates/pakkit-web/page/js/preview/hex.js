// An entry's bytes, one page at a time, so that its size does not matter.

import { bytes } from "../base/api.js";
import { button, h, slot } from "../base/dom.js";

/** @import { EntryRow, Scope } from "../base/types.js" */

const PAGE = 1024;
/** A line has one group or two, as the width of the panel allows. */
const GROUP = 8;

/**
 * @param {number} value
 * @param {number} digits
 */
const hex = (value, digits) => value.toString(16).padStart(digits, "0");

/**
 * @param {Uint8Array} data
 * @param {number} start
 * @param {number} perLine
 */
function lines(data, start, perLine) {
  return Array.from({ length: Math.ceil(data.length / perLine) }, (_, line) => {
    const own = [...data.subarray(line * perLine, (line + 1) * perLine)];
    const digits = own.map((byte) => hex(byte, 2)).join(" ");
    const letters = own.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·")).join("");
    const offset = h("span", { class: "faint" }, hex(start + line * perLine, 8));
    return [offset, `  ${digits.padEnd(perLine * 3)} `, h("span", { class: "letters" }, letters), "\n"];
  });
}

/**
 * @param {Scope} scope
 * @param {EntryRow} entry
 */
export function hexDump(scope, entry) {
  const page = h("pre", { class: "text hex", tabindex: 0, "aria-label": "Hex" });
  const show = slot(page, "This entry cannot be read");
  /** @type {HTMLInputElement} */
  const box = h("input", {
    type: "text",
    size: 10,
    spellcheck: "false",
    onchange: () => seek(parseInt(box.value, 16) || 0),
  });
  const previous = button("Previous page", () => seek(start - PAGE), { icon: "previous", bare: true });
  const next = button("Next page", () => seek(start + PAGE), { icon: "next", bare: true });
  let start = 0;

  /** @param {number} offset */
  function seek(offset) {
    const own = (start = Math.floor(Math.max(0, Math.min(offset, entry.size - 1)) / GROUP) * GROUP);
    box.value = `0x${hex(start, 1)}`;
    [previous.disabled, next.disabled] = [start === 0, start + PAGE >= entry.size];
    show(async () =>
      lines(await bytes(scope, entry.index, own, PAGE), own, page.clientWidth > 580 ? 2 * GROUP : GROUP),
    );
  }

  seek(0);
  const offset = h(
    "label",
    { class: "buttons grow" },
    "Offset",
    box,
    h("span", { class: "faint" }, `of 0x${hex(entry.size, 1)}`),
  );
  return [page, entry.size > PAGE && h("div", { class: "buttons" }, offset, previous, next)];
}
