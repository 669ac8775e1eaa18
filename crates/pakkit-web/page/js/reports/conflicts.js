// Every path that has more than one copy.

import { get } from "../base/api.js";
import { badge, h, later, placeholder } from "../base/dom.js";
import { count } from "../base/words.js";
import { sideBySide } from "./copies.js";
import { listWithDetail, problemBanners } from "./parts.js";

/** @import { Route } from "../base/route.js" */
/** @import { Source } from "../base/types.js" */
/** @import { Resolution } from "./copies.js" */

/**
 * @param {Source} source
 * @param {Route} route
 */
export function conflicts({ place }, route) {
  return later("split", "The conflicts cannot be shown", async () => {
    /** @type {{conflicts: Resolution[], problems: string[]}} */
    const { conflicts: all, problems } = await get("report", { place, report: "conflicts" });
    if (route.entry && !all.some(({ path }) => path === route.entry)) {
      // A lump or a patched file may have copies under another name than the list's.
      /** @type {Resolution} */
      const asked = await get("report", { place, report: "which", path: route.entry });
      if (asked.winner || asked.undecided.length > 0) all.unshift(asked);
    }
    if (all.length === 0)
      return placeholder("check", "No conflicts", problems[0] ?? "No file hides another.");

    return listWithDetail(all, problemBanners(problems), {
      chosen: route.entry,
      subsets: [
        ["All", () => true],
        ["Only differing", ({ harmless }) => !harmless],
      ],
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

/** @param {Resolution} conflict */
function line({ path, winner, hidden, harmless }) {
  const who = winner
    ? `${winner.source} hides ${hidden.map(({ source }) => source).join(", ")}`
    : "No defined winner";
  return [
    h("span", { class: "name" }, path, h("small", {}, who)),
    harmless ? badge("harmless") : badge("differs", "caution"),
  ];
}
