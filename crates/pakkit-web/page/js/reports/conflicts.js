// Every path that has more than one copy.

import { get } from "../base/api.js";
import { badge, button, h, later, placeholder } from "../base/dom.js";
import { problemBanner } from "../base/messages.js";
import { link } from "../base/route.js";
import { count, number } from "../base/words.js";
import { sideBySide } from "./copies.js";
import { listWithDetail, nothingFound } from "./parts.js";

/** @import { Route } from "../base/route.js" */
/** @import { Source } from "../base/types.js" */
/** @import { Resolution } from "./copies.js" */
/** @typedef {{winner: string, hidden: string, paths: number, identical: number}} Override */

/**
 * @param {Source} source
 * @param {Route} route
 */
export function conflicts(source, route) {
  const { place, unchecked } = source;
  return later("split", "The conflicts cannot be shown", async () => {
    /** @type {{conflicts: Resolution[], overrides: Override[], overlaps?: unknown[], problems: string[]}} */
    const {
      conflicts: all,
      overrides,
      overlaps = [],
      problems,
    } = await get("report", { place, report: "conflicts" });
    if (route.entry && !all.some(({ path }) => path === route.entry)) {
      // A lump or a patched file may have copies under another name than the list's.
      /** @type {Resolution} */
      const asked = await get("report", { place, report: "which", path: route.entry });
      if (asked.hidden.length + asked.applied.length + asked.undecided.length + asked.patches.length > 0)
        all.unshift(asked);
    }
    const shared = `Mods patch the same value in ${count(overlaps.length, "place")}.`;
    const patches = h("a", { class: "button", href: link({ place, view: "patches" }) }, "See the patches");
    if (all.length === 0 && overlaps.length > 0)
      return placeholder("warning", "Patches overlap", shared, patches);
    const heading = [
      problemBanner([...new Set([...unchecked, ...problems])]),
      overlaps.length > 0 && h("div", { class: "banner caution" }, shared, patches),
    ];
    if (all.length === 0) return nothingFound(source, "No conflicts", "No file hides another.", problems);

    return listWithDetail(all, heading, {
      chosen: route.entry,
      subsets: [
        ["All", () => true],
        ["Only differing", ({ harmless }) => !harmless],
        ...overrides.map(subsetOf),
      ],
      overview: (show) => overrides.length > 0 && packByPack(overrides, show),
      name: ({ path }) => path,
      text: ({ path, winner, hidden }) =>
        [path, winner?.source, ...hidden.map(({ source }) => source)].join("\n"),
      line,
      detail: (conflict) => sideBySide(place, conflict),
      summary: (some) =>
        `${count(some.length, "conflict")}, ${some.filter(({ harmless }) => harmless).length} harmless`,
    });
  });
}

/**
 * @param {Override} pair
 * @returns {[string, (conflict: Resolution) => boolean]}
 */
const subsetOf = (pair) => [
  `${pair.winner} over ${pair.hidden}`,
  ({ winner, hidden }) =>
    winner?.source === pair.winner && hidden.some(({ source }) => source === pair.hidden),
];

/**
 * @param {Override[]} overrides
 * @param {(subset: string) => void} show
 */
function packByPack(overrides, show) {
  const row = (/** @type {Override} */ pair) =>
    h(
      "tr",
      {},
      h("td", {}, pair.winner),
      h("td", {}, pair.hidden),
      h(
        "td",
        {},
        button(count(pair.paths, "file"), () => show(subsetOf(pair)[0])),
      ),
      h("td", {}, number(pair.identical)),
    );
  const head = h(
    "tr",
    {},
    ["Winner", "Hides", "In", "Identical"].map((title) => h("th", {}, title)),
  );
  return h(
    "details",
    { class: "overrides", open: true },
    h("summary", {}, "Pack by pack"),
    h("table", {}, head, overrides.map(row)),
  );
}

/** @param {Resolution} conflict */
function line({ path, winner, hidden, applied, harmless }) {
  const who = !winner
    ? "No defined winner"
    : hidden.length > 0
      ? `${winner.source} hides ${hidden.map(({ source }) => source).join(", ")}`
      : applied.length > 0
        ? "Every copy applies"
        : `${winner.source}, with patches`;
  return [
    h("span", { class: "name" }, path, h("small", {}, who)),
    hidden.length > 0 || !winner ? (harmless ? badge("harmless") : badge("differs", "caution")) : null,
  ];
}
