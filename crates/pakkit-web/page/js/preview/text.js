// An entry as text. A long one comes a stretch at a time.

import { bytes } from "../api.js";
import { button, h, later, whenShown } from "../dom.js";
import { size } from "../words.js";

/** @import { Details, Scope } from "../types.js" */

const STRETCH = 128 << 10;

/** @param {Uint8Array} head */
function encodingOf(head) {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(head, { stream: true });
    return "utf-8";
  } catch {
    return "windows-1252";
  }
}

/**
 * @param {Scope} scope
 * @param {Details} entry
 */
export function text(scope, entry) {
  return later("stack", "This entry cannot be read", async () => {
    const head = await bytes(scope, entry.index, 0, STRETCH);
    const decoder = new TextDecoder(encodingOf(head));
    const page = h("pre", { class: "text", tabindex: 0, "aria-label": "Text" });
    const more = button("", async () => {
      more.disabled = true;
      append(await bytes(scope, entry.index, shown, STRETCH));
    });
    let shown = 0;

    /** @param {Uint8Array} stretch */
    function append(stretch) {
      shown += stretch.length;
      page.append(decoder.decode(stretch, { stream: shown < entry.size }));
      more.textContent = `Show more of the ${size(entry.size - shown)} left`;
      [more.hidden, more.disabled] = [shown >= entry.size, false];
    }

    append(head);
    if (entry.line) pointOut(page, entry.line);
    return [page, more];
  });
}

/**
 * Marks a line and scrolls to it, if it is among those shown.
 * @param {HTMLElement} page
 * @param {number} number
 */
function pointOut(page, number) {
  const lines = (page.textContent ?? "").split(/(?<=\n)/);
  const mark = h("mark", {}, lines[number - 1]);
  page.replaceChildren(lines.slice(0, number - 1).join(""), mark, lines.slice(number).join(""));
  whenShown(page, () => mark.textContent && mark.scrollIntoView({ block: "center" }));
}
