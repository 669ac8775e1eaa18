// The side panel for one entry: its preview, its downloads and its facts.

import { address } from "../base/api.js";
import { button, facts, fill, h, switcher } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { copiesOf } from "../reports/copies.js";
import { count, lastStep, number, size } from "../base/words.js";
import { hexDump } from "../preview/hex.js";
import { text } from "../preview/text.js";
import { attributeFacts } from "../preview/values.js";
import { preview } from "../preview/viewers.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Details, Scope, Source } from "../base/types.js" */

/**
 * @param {Source} source
 * @param {Details} entry
 */
export function entryPanel(source, entry) {
  const { scope, place } = source;
  const isMerged = place.game && !place.layer && !place.inside?.length;
  const urlAs = (/** @type {string | undefined} */ as) =>
    address("content", { ...scope, index: entry.index, as });
  const original = h(
    "a",
    { class: "button", href: urlAs(undefined), download: true },
    icon("download"),
    "Download",
  );
  const converted = entry.preview.exports?.map((as) =>
    h("a", { class: "button", href: urlAs(as), download: true }, as === "sheet" ? "Sheet" : as.toUpperCase()),
  );
  const stored = entry.compression && `${size(entry.stored_size)}, ${entry.compression}`;
  return [
    h(
      "div",
      { class: "panel-head" },
      h("h2", {}, lastStep(entry.path) || "No name"),
      h("span", { class: "faint" }, entry.preview.title),
      button("Widen or narrow the preview", () => document.body.classList.toggle("wide"), {
        icon: "widen",
        bare: true,
      }),
    ),
    h(
      "div",
      { class: "panel-body" },
      entry.preview.problem && h("p", { class: "banner caution card" }, entry.preview.problem),
      ...switchablePreview(scope, entry, original),
      converted &&
        h("div", { class: "buttons" }, h("span", { class: "faint grow" }, "Download as"), converted),
      facts([
        ["Path", entry.path],
        [
          "Size",
          entry.size < 1024 ? count(entry.size, "byte") : `${size(entry.size)} (${number(entry.size)} bytes)`,
        ],
        ["Stored", stored],
        ["Colours", entry.preview.palette],
        ["Position", `#${entry.index}`],
        ...attributeFacts(entry.attributes),
      ]),
      isMerged && copiesOf(place, entry.path),
    ),
  ];
}

/**
 * @param {Scope} scope
 * @param {Details} entry
 * @param {Child} downloads
 */
function switchablePreview(scope, entry, downloads) {
  const stage = h("div", { class: "stack" }, preview(scope, entry));
  /** @type {Record<string, () => Child>} */
  const looks = {
    Preview: () => preview(scope, entry),
    Text: () => text(scope, entry),
    Hex: () => hexDump(scope, entry),
  };
  const { type } = entry.preview;
  const names =
    type === "text" ? ["Text", "Hex"] : type === "bytes" ? ["Hex", "Text"] : ["Preview", "Text", "Hex"];
  const choice = switcher(
    "Show as",
    names.map((name) => [name, name]),
    names[0],
    (name) => fill(stage, looks[name]()),
  );
  return [
    h("div", { class: "buttons" }, entry.size > 0 && choice, h("span", { class: "grow" }), downloads),
    stage,
  ];
}
