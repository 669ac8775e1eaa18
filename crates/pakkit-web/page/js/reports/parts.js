// What the reports share.

import { get } from "../base/api.js";
import { button, fill, h, later, placeholder, select, whenShown } from "../base/dom.js";
import { walkWithArrows } from "../base/keys.js";
import { preview } from "../preview/viewers.js";
import { remember } from "../base/route.js";
import { number } from "../base/words.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Place } from "../base/types.js" */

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
 * @template Item
 * @typedef {object} Browsing
 * @property {string} [chosen] The name of the item to start at.
 * @property {[label: string, fits: (item: Item) => boolean][]} subsets
 * @property {(item: Item) => string} name
 * @property {(item: Item) => string} text What the filter looks in.
 * @property {(item: Item) => Child} line
 * @property {(item: Item) => Child} detail
 * @property {(items: Item[]) => string} summary
 */

/**
 * A list that can be filtered, beside a panel for its chosen line.
 * @template Item
 * @param {Item[]} items
 * @param {Child} heading
 * @param {Browsing<Item>} how
 */
export function listWithDetail(items, heading, how) {
  const label = "Filter by name";
  const box = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: show });
  const subset = select(
    "Show",
    how.subsets.map(([title], at) => [`${at}`, title]),
    "0",
    show,
  );
  const [body, status] = [h("div", { class: "scroller" }), h("div", { class: "toolbar status faint" })];
  const panel = h("aside", { class: "panel", "aria-label": "Versions" });

  function show() {
    const [wanted, [, fits]] = [box.value.toLowerCase(), how.subsets[Number(subset.value)]];
    const some = items.filter((item) => fits(item) && how.text(item).toLowerCase().includes(wanted));
    const list = chooser(some, panel, how);
    fill(body, some.length > 0 ? list : placeholder("search", "Nothing matches"));
    status.textContent = how.summary(some);
  }

  show();
  return [
    h("section", { class: "middle" }, heading, h("div", { class: "toolbar" }, box, subset), body, status),
    panel,
  ];
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {HTMLElement} panel
 * @param {Browsing<Item>} how
 */
function chooser(items, panel, { chosen, name, line, detail }) {
  let current = items.find((item) => name(item) === chosen) ?? items[0];
  const list = growingList(items, (item) => {
    const choose = () => {
      if (item === current) return;
      current = item;
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.ariaCurrent = "true";
      remember({ entry: name(item) });
      fill(panel, detail(item));
    };
    const isCurrent = item === current && "true";
    const row = h("button", { "aria-current": isCurrent, onfocus: choose, onclick: choose }, line(item));
    return row;
  });
  fill(panel, current && detail(current));
  whenShown(list, () => list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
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
