// The copy of a file that the engine loads, beside those that it hides.

import { get } from "../base/api.js";
import { badge, h, later } from "../base/dom.js";
import { link } from "../base/route.js";
import { size } from "../base/words.js";
import { version } from "./parts.js";

/** @import { Place } from "../base/types.js" */
/** @typedef {{source: string, index: number, size: number, identical: boolean, reason: string | null}} Copy */
/**
 * @typedef {object} Resolution
 * @property {string} path
 * @property {Copy | null} winner
 * @property {Copy[]} hidden
 * @property {Copy[]} undecided
 * @property {Copy[]} ignored
 * @property {Copy[]} patches
 * @property {boolean} harmless
 * @property {string} reason
 */

/**
 * The copies in loaded packs, each with its standing.
 * @param {Place} game
 * @param {Resolution} resolution
 */
function contenders(game, { winner, undecided, hidden, patches }) {
  const describe = (/** @type {Copy} */ copy, /** @type {HTMLElement} */ standing) => {
    const where = { place: { ...game, layer: copy.source }, entry: `#${copy.index}` };
    const source = h("a", { class: "grow", href: link(where) }, copy.source);
    return { where, heading: [standing, source, h("span", { class: "faint" }, size(copy.size))] };
  };
  return [
    ...(winner ? [describe(winner, badge("wins", "good"))] : []),
    ...undecided.map((copy) => describe(copy, badge("may win", "caution"))),
    ...hidden.map((copy) =>
      describe(copy, copy.identical ? badge("hidden, identical") : badge("hidden", "caution")),
    ),
    ...patches.map((copy) => describe(copy, badge("patch"))),
  ];
}

/**
 * @param {Place} game
 * @param {Resolution} resolution
 */
export function sideBySide(game, resolution) {
  return [
    h("div", { class: "panel-head" }, h("h2", {}, resolution.path)),
    h(
      "div",
      { class: "panel-body" },
      h("p", { class: "faint" }, `Why: ${resolution.reason}.`),
      h(
        "div",
        { class: "versions" },
        contenders(game, resolution).map(({ heading, where }) => version(heading, where)),
      ),
    ),
  ];
}

/**
 * Where a file of the merged tree comes from, for the foot of its panel.
 * @param {Place} game
 * @param {string} path
 */
export function copiesOf(game, path) {
  return later("stack copies", "The copies cannot be listed", async () => {
    /** @type {Resolution} */
    const resolution = await get("report", { place: game, report: "which", path });
    const all = contenders(game, resolution);
    const ignored = (/** @type {Copy} */ copy) =>
      h("div", { class: "buttons", title: copy.reason }, badge("ignored"), copy.source);
    return [
      h("h3", {}, "Copies"),
      all.map(({ heading }) => h("div", { class: "buttons" }, heading)),
      resolution.ignored.map(ignored),
      h("p", { class: "hint" }, `Why: ${resolution.reason}.`),
      all.length > 1 &&
        h(
          "a",
          { class: "button", href: link({ place: game, view: "conflicts", entry: path }) },
          "See them side by side",
        ),
    ];
  });
}
