// Every path that has more than one copy.

import { get } from "../api.js";
import { badge, fill, h, later, placeholder, select } from "../dom.js";
import { count } from "../words.js";
import { sideBySide } from "./copies.js";
import { chooser, problemBanners } from "./parts.js";

/** @import { Route } from "../route.js" */
/** @import { Source } from "../types.js" */
/** @import { Resolution } from "./copies.js" */

/**
 * @param {Source} source
 * @param {Route} route
 */
export function conflicts({ place }, route) {
  return later("split", "The conflicts cannot be shown", async () => {
    /** @type {{conflicts: Resolution[], problems: string[]}} */
    const { conflicts: all, problems } = await get("report", { place, report: "conflicts" });
    const panel = h("aside", { class: "panel", "aria-label": "Copies" });
    if (route.entry && !all.some(({ path }) => path === route.entry)) {
      // A lump or a patched file may have copies under another name than the list's.
      /** @type {Resolution} */
      const asked = await get("report", { place, report: "which", path: route.entry });
      if (asked.winner || asked.undecided.length > 0) all.unshift(asked);
    }
    if (all.length === 0)
      return placeholder("check", "No conflicts", problems[0] ?? "No file hides another.");

    const label = "Filter by path or pack";
    const box = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: show });
    const which = select(
      "Which conflicts",
      [
        ["", "All"],
        ["differing", "Only differing"],
      ],
      "",
      show,
    );
    const [body, status] = [h("div", { class: "scroller" }), h("span", { class: "faint" })];

    function show() {
      const holdsText = (/** @type {Resolution} */ { path, winner, hidden }) =>
        [path, winner?.source, ...hidden.map(({ source }) => source)]
          .join("\n")
          .toLowerCase()
          .includes(box.value.toLowerCase());
      const some = all.filter((conflict) => holdsText(conflict) && !(which.value && conflict.harmless));
      const detail = (/** @type {Resolution} */ conflict) => sideBySide(place, conflict);
      const list = chooser(some, panel, { chosen: route.entry, name: ({ path }) => path, line, detail });
      fill(body, some.length > 0 ? list : placeholder("search", "Nothing matches"));
      status.textContent = `${count(some.length, "conflict")}, ${some.filter(({ harmless }) => harmless).length} harmless`;
    }

    show();
    const toolbar = h("div", { class: "toolbar" }, box, which);
    return [
      h(
        "section",
        { class: "middle" },
        toolbar,
        problemBanners(problems),
        body,
        h("div", { class: "toolbar status" }, status),
      ),
      panel,
    ];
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
