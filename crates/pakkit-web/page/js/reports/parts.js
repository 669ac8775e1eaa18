// What the reports share.

import { get } from "../api.js";
import { button, h, later, slot } from "../dom.js";
import { walkWithArrows } from "../keys.js";
import { preview } from "../preview/panel.js";
import { remember } from "../route.js";
import { number } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Place } from "../types.js" */

const BATCH = 200;

/**
 * The place and the entry that a chain of positions leads to.
 * @param {Place} place
 * @param {number[]} positions
 */
export function locate(place, positions) {
  const steps = positions.map((position) => `#${position}`);
  return {
    place: { ...place, inside: [...(place.inside ?? []), ...steps.slice(0, -1)] },
    entry: steps.at(-1),
  };
}

/**
 * A list that grows on request, since a report may have many thousand lines.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child} draw
 */
export function growingList(items, draw) {
  const more = button("", grow);
  const list = h("div", { class: "rows" }, more);
  let shown = 0;
  function grow() {
    more.before(...h("div", {}, items.slice(shown, (shown += BATCH)).map(draw)).childNodes);
    more.textContent = `Show more of the ${number(items.length - shown)} left`;
    if (shown >= items.length) more.remove();
  }
  more.className = "more";
  grow();
  return walkWithArrows(list, "a, button");
}

/**
 * A list whose chosen line is shown in `panel`.
 * @template Item
 * @param {Item[]} items
 * @param {HTMLElement} panel
 * @param {{chosen?: string, name: (item: Item) => string, line: (item: Item) => Child, detail: (item: Item) => Child}} how
 */
export function chooser(items, panel, { chosen, name, line, detail }) {
  const show = slot(panel, "This cannot be shown");
  let current = items.find((item) => name(item) === chosen) ?? items[0];
  const list = growingList(items, (item) => {
    const choose = () => {
      if (item === current) return;
      current = item;
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.ariaCurrent = "true";
      remember({ entry: name(item) });
      show(async () => detail(item));
    };
    const row = h(
      "button",
      { "aria-current": item === current && "true", onfocus: choose, onclick: choose },
      line(item),
    );
    return row;
  });
  show(async () => current && detail(current));
  return list;
}

/**
 * One of several versions of a file, to stand beside the others.
 * @param {Child} heading
 * @param {{place: Place, entry?: string}} where
 */
export function version(heading, where) {
  const body = later("stack", "This copy cannot be shown", async () =>
    preview({ place: where.place }, await get("entry", where)),
  );
  return h("section", { class: "card version" }, h("h3", { class: "buttons" }, heading), body);
}

/** @param {string[]} problems */
export function problemBanners(problems) {
  return problems.slice(0, 5).map((problem) => h("div", { class: "banner caution", role: "note" }, problem));
}
