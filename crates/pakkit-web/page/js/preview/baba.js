// The progress in a Baba Is You save.

import { badge, h, placeholder } from "../base/dom.js";
import { number } from "../base/words.js";

/** @import { LevelPack } from "../base/library.js" */

/** @param {LevelPack[]} packs */
export function babaProgress(packs) {
  return packs.length > 0 ? packs.map(card) : placeholder("game", "This save has no progress yet");
}

/** @param {LevelPack} pack */
function card({ name, prizes, clears, bonuses, won }) {
  const figures = Object.entries({
    Prizes: prizes,
    Clears: clears,
    Bonuses: bonuses,
    "Levels won": won.length,
  });
  return h(
    "section",
    { class: "card progress" },
    h("h3", {}, name),
    h(
      "dl",
      {},
      figures.map(([label, amount]) => h("div", {}, h("dt", {}, label), h("dd", {}, number(amount)))),
    ),
    won.length > 0 &&
      h(
        "details",
        { open: won.length <= 40 },
        h("summary", {}, "Levels won"),
        h(
          "div",
          { class: "buttons" },
          won.map((level) => badge(level)),
        ),
      ),
  );
}
