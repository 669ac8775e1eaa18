// Where the engine looks for a file, and which packs it never loads.

import { get } from "../base/api.js";
import { badge, button, h, later } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { openAsGame } from "../places/launch.js";
import { link } from "../base/route.js";
import { capitalised, count } from "../base/words.js";
import { growingList, problemBanners } from "./parts.js";

/** @import { Source } from "../base/types.js" */
/** @typedef {{source: string, kind: string, entries: number, tied: boolean, note: string | null}} Layer */
/** @typedef {{source: string, reason: string}} Skipped */

/** @param {Source} source */
export function order({ place, session }) {
  const change = () => openAsGame(place, session, "order");
  return later("sheet", "The load order cannot be shown", async () => {
    /** @type {{layers: Layer[], skipped: Skipped[], problems: string[]}} */
    const { layers, skipped, problems } = await get("report", { place, report: "order" });
    const loaded = (/** @type {Layer} */ layer) =>
      h(
        "a",
        { href: link({ place: { ...place, layer: layer.source } }) },
        h("span", { class: "rank" }, `${layers.indexOf(layer) + 1}`),
        icon(layer.kind === "folder" ? "folder" : "archive"),
        h(
          "span",
          { class: "name" },
          layer.source,
          layer.note && h("span", { class: "faint" }, ` ${layer.note}`),
        ),
        layer.tied && badge("tied with the one above", "caution"),
        h(
          "span",
          { class: "faint" },
          layer.kind === "folder"
            ? count(layer.entries, "loose file")
            : count(layer.entries, "entry", "entries"),
        ),
      );
    const unloaded = (/** @type {Skipped} */ { source, reason }) =>
      h(
        "div",
        { class: "finding" },
        badge("not loaded", "caution"),
        h("div", {}, h("b", {}, source), h("p", {}, capitalised(reason))),
      );
    return [
      h(
        "div",
        { class: "heading" },
        h(
          "div",
          {},
          h("h1", {}, "Load order"),
          h("p", { class: "faint" }, "The engine takes a file from the first of these that has it."),
        ),
        button("Change the engine or mods…", change, { icon: "game" }),
      ),
      problemBanners(problems),
      h("div", { class: "card" }, growingList(layers, loaded)),
      skipped.length > 0 && [
        h("h2", {}, "Left out"),
        h("div", { class: "card" }, growingList(skipped, unloaded)),
      ],
    ];
  });
}
