// The side panel for one entry: its preview, its downloads and its facts.

import { downloadEntry } from "../base/api.js";
import { button, facts, fill, h, switcher } from "../base/dom.js";
import { meanwhile } from "../base/messages.js";
import { current, refresh, remember } from "../base/route.js";
import { readAs } from "../places/read-as.js";
import { copiesOf } from "../reports/copies.js";
import { count, lastStep, number, size } from "../base/words.js";
import { hexDump } from "../preview/hex.js";
import { choosePalette } from "../preview/palette.js";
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
  const download = (/** @type {string | undefined} */ as) =>
    meanwhile("Preparing the download…", downloadEntry(scope, entry, as));
  const original = button("Download", () => download(undefined), { icon: "download" });
  const converted = entry.preview.exports?.map((as) =>
    button(as === "sheet" ? "Sheet" : as.toUpperCase(), () => download(as)),
  );
  const isLooseFile = !source.format && !place.game && !place.inside?.length;
  const file = { path: place.path ? `${place.path}/${entry.path}` : entry.path };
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
      entry.preview.problem?.includes("“Palette”") &&
        button("Palette", async () => (await choosePalette(source)) && refresh()),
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
      isLooseFile &&
        entry.preview.type === "bytes" &&
        button("Read as a pack…", () => readAs(file, source.session)),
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
  /** @type {Record<string, () => Child>} */
  const looks = {
    Preview: () => preview(scope, entry),
    Text: () => text(scope, entry),
    Hex: () => hexDump(scope, entry),
  };
  const { type } = entry.preview;
  const names =
    type === "text" ? ["Text", "Hex"] : type === "bytes" ? ["Hex", "Text"] : ["Preview", "Text", "Hex"];
  const wanted = current().look ?? (entry.line ? "Text" : entry.query && "Hex");
  const first = names.find((name) => name === wanted && entry.size > 0) ?? names[0];
  const stage = h("div", { class: "stack" }, looks[first]());
  const choice = switcher(
    "Show as",
    names.map((name) => [name, name]),
    first,
    (look) => (remember({ look }), fill(stage, looks[look]())),
  );
  return [
    h("div", { class: "buttons" }, entry.size > 0 && choice, h("span", { class: "grow" }), downloads),
    stage,
  ];
}
