// An entry as text. A long one comes a stretch at a time.

import { get } from "../base/api.js";
import { button, h, later, whenShown } from "../base/dom.js";
import { size } from "../base/words.js";

/** @import { Stretch } from "../base/replies.js" */
/** @import { Details, Scope } from "../base/types.js" */

const STRETCH = 128 << 10;

/**
 * @param {Scope} scope
 * @param {Details} entry
 */
export function text(scope, { index, line }) {
  /** @type {(range: object) => Promise<Stretch>} */
  const fetch = (range) => get("text", { ...scope, index, ...range });
  return later("stack", "This entry cannot be read", async () => {
    let first = await fetch({ line });
    let last = first;
    const page = h("pre", { class: "text", tabindex: 0, "aria-label": "Text" }, first.text);
    const earlier = button("", () =>
      extend(async () => {
        first = await fetch({ start: Math.max(0, first.start - STRETCH), end: first.start });
        page.prepend(first.text);
      }),
    );
    const more = button("", () =>
      extend(async () => page.append((last = await fetch({ start: last.end })).text)),
    );

    /** @param {() => Promise<unknown>} [load] */
    async function extend(load) {
      earlier.disabled = more.disabled = true;
      try {
        if (load) await load();
      } finally {
        earlier.textContent = `Show more of the ${size(first.start)} before`;
        more.textContent = `Show more of the ${size(last.left)} left`;
        [earlier.hidden, more.hidden] = [first.start === 0, last.left === 0];
        earlier.disabled = more.disabled = false;
      }
    }

    extend();
    if (line) pointOut(page, line - first.line);
    return [earlier, page, more];
  });
}

/**
 * Marks a line and scrolls to it.
 * @param {HTMLElement} page
 * @param {number} at How many of the lines shown come before it.
 */
function pointOut(page, at) {
  const lines = (page.textContent ?? "").split(/(?<=\n)/);
  const mark = h("mark", {}, lines[at]);
  page.replaceChildren(lines.slice(0, at).join(""), mark, lines.slice(at + 1).join(""));
  whenShown(page, () => mark.textContent && mark.scrollIntoView({ block: "center" }));
}
