// Choosing between a staged version of an entry and the one that another program wrote.

import { post } from "../base/api.js";
import { badge, button, h, placeholder } from "../base/dom.js";
import { ask } from "../base/messages.js";
import { refresh } from "../base/route.js";
import { count } from "../base/words.js";
import { lineDiff, version } from "../preview/versions.js";

/** @import { Clash } from "../base/replies.js" */
/** @import { Source } from "../base/types.js" */

/** @param {Clash} clash */
export async function chooseVersion({ change, tag, place, path, theirs, mine }) {
  const onDisk = { place: { ...place, unedited: true }, entry: `#${theirs}` };
  const staged = mine !== null && { place, entry: `#${mine}` };
  const versions = h(
    "div",
    { class: "versions" },
    version([badge("theirs", "caution"), "As the pack has it now"], onDisk),
    staged
      ? version([badge("mine", "good"), "As you staged it"], staged)
      : placeholder("delete", "You delete it"),
  );
  const settle = (/** @type {string} */ answer) =>
    post("edit", { place, action: "settle", clash: [change, tag], keep_mine: answer === "Keep mine" });
  const body = [staged && lineDiff("From theirs to mine", onDisk, staged), versions];
  if (await ask(`Another program changed ${path} too`, body, ["Keep mine", "Keep theirs"], settle))
    await refresh();
}

/** @param {Source} source */
export function clashList({ place, clashes }) {
  const settleAll = async (/** @type {boolean} */ keep_mine) => {
    const loser = keep_mine
      ? "The other program's versions will be gone once you save."
      : "Your versions will be forgotten.";
    const settle = () => post("edit", { place, action: "settle", keep_mine });
    if (
      await ask("Settle every clash?", h("p", {}, loser), [keep_mine ? "Keep mine" : "Keep theirs"], settle)
    )
      await refresh();
  };
  const choice = (/** @type {Clash} */ clash) =>
    h(
      "li",
      {},
      badge("clash", "bad"),
      h("span", { class: "name" }, clash.path),
      button("Compare and choose…", () => chooseVersion(clash)),
    );
  return h(
    "div",
    { role: "group", "aria-label": "Clashes" },
    h(
      "div",
      { class: "buttons" },
      h(
        "span",
        { class: "grow" },
        `Another program changed ${count(clashes.length, "entry", "entries")} that you change too.`,
      ),
      clashes.length > 1 && [
        button("Keep all mine", () => settleAll(true)),
        button("Keep all theirs", () => settleAll(false)),
      ],
    ),
    h("ol", {}, clashes.map(choice)),
  );
}
