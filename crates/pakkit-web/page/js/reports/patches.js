// The files that a game patches, and what each patch changed.

import { get } from "../base/api.js";
import { badge, h, later, placeholder } from "../base/dom.js";
import { problemBanner } from "../base/messages.js";
import { link } from "../base/route.js";
import { capitalised, count } from "../base/words.js";
import { growingList, listWithDetail } from "./parts.js";

/** @import { Route } from "../base/route.js" */
/** @import { Place, Source } from "../base/types.js" */
/** @import { Copy } from "./copies.js" */
/** @typedef {{pointer: string, before: string | null, after: string | null}} Change */
/** @typedef {{patch: Copy, changes: Change[], unmet: string[], faults: string[]}} Step */
/** @typedef {{path: string, pointer: string, sources: string[], identical: boolean}} Overlap */

/** @param {Source} source */
export const hasPatches = ({ place, session }) =>
  session.engines.some(({ id, has_patches }) => has_patches && id === place.game?.engine);

/**
 * @param {Source} source
 * @param {Route} route
 */
export function patches({ place }, route) {
  return later("split", "The patches cannot be shown", async () => {
    /** @type {{paths: string[], overlaps: Overlap[], problems: string[]}} */
    const { paths, overlaps, problems } = await get("patches", { place });
    if (paths.length === 0)
      return placeholder("search", "No patches", problems[0] ?? "No mod patches a file that the game has.");
    /** @type {Map<string, Overlap[]>} */
    const shared = new Map(paths.map((path) => [path, []]));
    overlaps.forEach((overlap) => shared.get(overlap.path)?.push(overlap));
    const sharedIn = (/** @type {string} */ path) => shared.get(path) ?? [];
    return listWithDetail(paths, problemBanner(problems), {
      chosen: route.entry,
      subsets: [
        ["All", () => true],
        ["With shared values", (path) => sharedIn(path).length > 0],
      ],
      name: (path) => path,
      text: (path) => path,
      line: (path) => [
        h("span", { class: "name" }, path),
        sharedIn(path).length > 0 && badge(count(sharedIn(path).length, "shared value"), "caution"),
      ],
      detail: (path) => [
        h("div", { class: "panel-head" }, h("h2", {}, path)),
        history(place, path, sharedIn(path)),
      ],
      summary: (some) => count(some.length, "patched file"),
    });
  });
}

/** @param {string} text */
const caution = (text) => h("div", { class: "banner caution", role: "note" }, capitalised(text));

/**
 * @param {Place} place
 * @param {string} path
 * @param {Overlap[]} overlaps
 */
function history(place, path, overlaps) {
  return later("panel-body", "The patches cannot be applied", async () => {
    /** @type {{file: {original: Copy, steps: Step[], failure: string | null}, text: string, is_cut: boolean}} */
    const { file, text, is_cut } = await get("patches", { place, path });
    const writers = new Map(overlaps.map(({ pointer, sources }) => [pointer, sources]));
    return [
      file.failure && h("div", { class: "banner caution", role: "note" }, file.failure),
      h("p", { class: "faint" }, "The original is in ", linkTo(place, file.original), "."),
      file.steps.map((step) => stepCard(place, step, writers)),
      text &&
        h(
          "details",
          { class: "patched" },
          h("summary", {}, is_cut ? "The start of the result" : "The result"),
          h("pre", {}, text),
        ),
    ];
  });
}

/**
 * @param {Place} game
 * @param {Copy} copy
 */
const linkTo = (game, { source, index }) =>
  h("a", { href: link({ place: { ...game, layer: source }, entry: `#${index}` }) }, source);

/**
 * @param {Place} game
 * @param {Step} step
 * @param {Map<string, string[]>} writers The mods that write each value that several do.
 */
function stepCard(game, { patch, changes, unmet, faults }, writers) {
  const row = (/** @type {Change} */ { pointer, before, after }) => {
    const others = (writers.get(pointer) ?? []).filter((source) => source !== patch.source);
    return h(
      "div",
      { class: "patch-change" },
      h("code", {}, pointer || "the whole file"),
      before !== null && h("del", {}, before),
      after !== null && h("ins", {}, after),
      others.length > 0 && h("small", {}, `Also written by ${others.join(", ")}`),
    );
  };
  return h(
    "section",
    { class: "card patch" },
    h("h3", { class: "buttons" }, linkTo(game, patch), badge(count(changes.length, "change"))),
    [...faults, ...(patch.reason ? [patch.reason] : [])].map(caution),
    changes.length > 0 && growingList(changes, row),
    unmet.map((condition) => h("p", { class: "faint" }, `Skipped a batch, as ${condition}.`)),
  );
}
