// Versions of one file: side by side, and for texts the lines that differ.

import { get } from "../base/api.js";
import { h, later } from "../base/dom.js";
import { count, number } from "../base/words.js";
import { preview } from "./viewers.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Line, LineDiff } from "../base/replies.js" */
/** @import { Details, Place } from "../base/types.js" */
/** @typedef {{place: Place, entry?: string}} Where */

/**
 * One of several versions of a file, to stand beside the others.
 * @param {Child} heading
 * @param {Where} where
 */
export function version(heading, where) {
  const body = later("stack", "This copy cannot be shown", async () =>
    preview({ place: where.place }, await get("entry", where)),
  );
  return h("section", { class: "card version" }, h("h3", { class: "buttons" }, heading), body);
}

/**
 * Stays empty unless both versions are texts.
 * @param {string} title
 * @param {Where} older
 * @param {Where} newer
 */
export function lineDiff(title, older, newer) {
  return later("stack line-diff", "The lines cannot be compared", async () => {
    /** @type {Details[]} */
    const entries = await Promise.all([get("entry", older), get("entry", newer)]);
    if (!entries.every(({ preview }) => ["text", "empty", "sokoban", "baba"].includes(preview.type)))
      return null;
    /** @type {LineDiff} */
    const { hunks, added, removed, complete, same_bytes } = await get("lines", { old: older, new: newer });
    if (hunks.length === 0)
      return (
        !same_bytes &&
        h(
          "p",
          { class: "hint" },
          `${title}: the lines are the same, but their endings or their encoding differ.`,
        )
      );
    const amounts = `${count(added, "line")} added, ${number(removed)} removed`;
    return [
      h(
        "div",
        { class: "buttons" },
        h("b", { class: "grow" }, title),
        h("span", { class: "faint" }, amounts),
      ),
      h(
        "div",
        { class: "card lines", tabindex: 0, role: "group", "aria-label": "Changed lines" },
        hunks.map((hunk) => h("div", {}, hunk.map(line))),
      ),
      !complete && h("p", { class: "hint" }, "Only the first of the changes are shown."),
    ];
  });
}

/** @param {Line} line */
function line({ old, new: now, text }) {
  const [tag, sign] = /** @type {["ins" | "del" | "div", string]} */ (
    old === null ? ["ins", "+"] : now === null ? ["del", "−"] : ["div", ""]
  );
  return h(
    tag,
    {},
    [old, now, sign].map((mark) => h("small", {}, `${mark ?? ""}`)),
    h("code", {}, text),
  );
}
