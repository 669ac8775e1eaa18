// An entry's bytes, one page at a time, so that its size does not matter.

import { bytes, get } from "../base/api.js";
import { button, h, slot } from "../base/dom.js";

/** @import { Details, Scope } from "../base/types.js" */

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
 * @param {[number, number]} found The offsets to mark.
 */
function lines(data, start, perLine, [from, to]) {
  return Array.from({ length: Math.ceil(data.length / perLine) }, (_, line) => {
    const own = [...data.subarray(line * perLine, (line + 1) * perLine)];
    const digits = own.map((byte) => hex(byte, 2)).join(" ");
    const letters = own.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·")).join("");
    const first = start + line * perLine;
    const marked = (/** @type {string} */ text, /** @type {number} */ width) => {
      const [a, b] = [from, to].map((at) => Math.max(0, Math.min(at - first, own.length)) * width);
      return a < b ? [text.slice(0, a), h("mark", {}, text.slice(a, b)), text.slice(b)] : text;
    };
    const offset = h("span", { class: "faint" }, hex(first, 8));
    return [
      offset,
      "  ",
      marked(digits.padEnd(perLine * 3), 3),
      " ",
      h("span", { class: "letters" }, marked(letters, 1)),
      "\n",
    ];
  });
}

/**
 * @param {Scope} scope
 * @param {Details} entry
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
  /** @type {[number, number]} */
  let found = [0, 0];

  /** @param {number} offset */
  function seek(offset) {
    const own = (start = Math.floor(Math.max(0, Math.min(offset, entry.size - 1)) / GROUP) * GROUP);
    box.value = `0x${hex(start, 1)}`;
    [previous.disabled, next.disabled] = [start === 0, start + PAGE >= entry.size];
    show(async () =>
      lines(
        await bytes(scope, entry.index, own, PAGE),
        own,
        page.clientWidth > 580 ? 2 * GROUP : GROUP,
        found,
      ),
    );
  }

  if (!entry.query) seek(0);
  else
    show(async () => {
      found = (await get("match", { ...scope, index: entry.index, ...entry.query })) ?? found;
      seek(found[0] - 8 * GROUP);
      return null;
    });
  const offset = h(
    "label",
    { class: "buttons grow" },
    "Offset",
    box,
    h("span", { class: "faint" }, `of 0x${hex(entry.size, 1)}`),
  );
  return [page, entry.size > PAGE && h("div", { class: "buttons" }, offset, previous, next)];
}
