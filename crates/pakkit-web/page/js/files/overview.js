// What is known about a source as a whole.

import { facts, h } from "../base/dom.js";
import { attributeFacts } from "../preview/values.js";
import { link } from "../base/route.js";
import { count, engineOf, folderOf, number, placeName, size } from "../base/words.js";

/** @import { Source } from "../base/types.js" */

const SECTOR = 256;

/**
 * Fills the side panel while no entry is chosen.
 * @param {Source} source
 */
export function overview(source) {
  const { max_upload, read_only } = source.session;
  const { path, layer, inside } = source.place;
  // A game is a folder, or a file that lies beside its mods.
  const folder = engineOf(source.place, source.session)?.game_file ? folderOf(path) : path && `${path}/`;
  const itself = layer && source.format && !inside?.length && { path: folder + layer };
  const hint = source.canEdit
    ? `Drop files or folders on the table to add them, up to ${size(max_upload)} at a time.`
    : !read_only && source.locked;
  return [
    h("div", { class: "panel-head" }, h("h2", {}, placeName(source.place, source.session))),
    h(
      "div",
      { class: "panel-body" },
      facts([
        ["Format", source.format?.title],
        ["Entries", number(source.count)],
        ["Contents", size(source.size)],
        ...attributeFacts(source.attributes),
      ]),
      h("p", { class: "hint" }, "Choose an entry to preview it. ", hint),
      itself && h("a", { class: "button", href: link({ place: itself }) }, "Open this pack by itself"),
    ),
  ];
}

/**
 * The strips above the table: damage, and a disk's free space.
 * @param {Source} source
 */
export function banners(source) {
  const { problems } = source;
  const all = h(
    "ul",
    {},
    problems.slice(1).map((problem) => h("li", {}, problem)),
  );
  const rest =
    problems.length > 1 &&
    h("details", {}, h("summary", {}, `${count(problems.length - 1, "more problem")}`), all);
  return [
    problems.length > 0 &&
      h("div", { class: "banner caution", role: "note" }, h("div", {}, problems[0], rest)),
    diskSpace(source),
  ];
}

/** @param {Source} source */
function diskSpace({ attributes, count: files }) {
  const { "trd.free_sectors": free, "trd.label": label, "trd.geometry": geometry } = attributes;
  if (typeof free !== "number") return undefined;
  const [tracks = 80, sides = 2] = `${geometry}`.match(/\d+/g)?.map(Number) ?? [];
  // The first track holds the catalogue.
  const sectors = Math.max(free, (tracks * sides - 1) * 16);
  return h(
    "div",
    { class: "banner" },
    h("b", {}, `${label ?? ""}`.trim() || "No label"),
    h("span", { class: "faint" }, `${files} of 128 files`),
    h("progress", { max: sectors, value: sectors - free, "aria-label": "Space used" }),
    h("span", {}, `${count(free, "sector")} free (${size(free * SECTOR)})`),
  );
}
