// The side panel for one entry: its preview, its downloads and its facts.

import { address } from "../api.js";
import { button, facts, fill, h, placeholder, switcher } from "../dom.js";
import { icon } from "../icons.js";
import { copiesOf } from "../reports/copies.js";
import { link } from "../route.js";
import { count, lastStep, number, size } from "../words.js";
import { animation } from "./animation.js";
import { babaProgress } from "./baba.js";
import { hexDump } from "./hex.js";
import { picture } from "./picture.js";
import { sokoban } from "./sokoban.js";
import { text } from "./text.js";
import { attributeFacts, valueTree } from "./values.js";

/** @import { Child } from "../dom.js" */
/** @import { Details, Scope, Source } from "../types.js" */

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

/**
 * The best way to show an entry.
 * @param {Scope} scope
 * @param {Details} entry
 * @returns {Child}
 */
export function preview(scope, entry) {
  const { preview: shown, index } = entry;
  switch (shown.type) {
    case "image":
      return picture(address("content", { ...scope, index }), entry.path);
    case "frames":
      return animation(scope, entry, shown);
    case "sound":
      return sound(address("content", { ...scope, index, as: shown.exports ? "wav" : undefined }));
    case "text":
      return text(scope, entry);
    case "bytes":
      return hexDump(scope, entry);
    case "sokoban":
      return sokoban(shown.levels);
    case "baba":
      return babaProgress(shown.packs);
    case "values":
      return valueTree(shown.content);
    case "archive": {
      const open = h("a", { class: "button primary", href: link({ place: shown.place }) }, "Open");
      return placeholder("archive", shown.format.title, count(shown.count, "entry", "entries"), open);
    }
    case "empty":
      return entry.guess === "marker"
        ? placeholder("marker", "A marker", "It has no contents. Its place in the order is its meaning.")
        : placeholder("other", "This entry is empty");
    case "error":
      return placeholder("warning", "This entry cannot be shown", shown.message);
  }
}

/** @param {string} src */
function sound(src) {
  const player = h("audio", { src, controls: true, preload: "metadata", "aria-label": "Sound" });
  const failure = () =>
    placeholder("sound", "This browser cannot play the sound", "You can still download it.");
  player.addEventListener("error", () => player.replaceWith(failure()));
  return player;
}
