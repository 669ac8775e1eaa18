// What the reports share.

import { button, fill, h, placeholder, select, whenShown } from "../base/dom.js";
import { walkWithArrows } from "../base/keys.js";
import { problemBanner } from "../base/messages.js";
import { current as currentRoute, remember } from "../base/route.js";
import { number } from "../base/words.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Place, Source } from "../base/types.js" */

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
 * @param {number} [reach] The number of an item that has to be shown at once.
 */
export function growingList(items, draw, reach = 0) {
  const more = button("", grow);
  const list = h("div", { class: "rows" }, more);
  let shown = 0;
  function grow() {
    more.before(...h("div", {}, items.slice(shown, (shown += BATCH)).map(draw)).childNodes);
    more.textContent = `Show more of the ${number(items.length - shown)} left`;
    if (shown >= items.length) more.remove();
  }
  more.className = "more";
  do grow();
  while (shown <= reach);
  return walkWithArrows(list, "a, button");
}

/**
 * @template Item
 * @typedef {object} Browsing
 * @property {string} [chosen] The name of the item to start at.
 * @property {[label: string, fits: (item: Item) => boolean][]} subsets
 * @property {(show: (subset: string) => void) => Child} [overview] Stands above the list, and may choose a subset.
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
  const route = currentRoute();
  /** @type {() => void} */
  const change = () => (
    remember({ filter: box.value, subset: subset.selectedIndex > 0 ? subset.value : undefined }),
    show()
  );
  const box = h("input", {
    type: "search",
    value: route.filter,
    placeholder: label,
    "aria-label": label,
    oninput: change,
  });
  const subset = select(
    "Show",
    how.subsets.map(([title]) => [title, title]),
    route.subset,
    change,
  );
  const overview = how.overview?.((title) => ((subset.value = title), change()));
  const [body, status] = [h("div", { class: "scroller" }), h("div", { class: "toolbar status faint" })];
  const panel = h("aside", { class: "panel", "aria-label": "Versions" });

  function show() {
    const [wanted, [, fits]] = [box.value.toLowerCase(), how.subsets[subset.selectedIndex]];
    const some = items.filter((item) => fits(item) && how.text(item).toLowerCase().includes(wanted));
    const list = chooser(some, panel, how);
    fill(body, some.length > 0 ? list : placeholder("search", "Nothing matches"));
    status.textContent = how.summary(some);
  }

  show();
  return [
    h(
      "section",
      { class: "middle" },
      heading,
      overview,
      h("div", { class: "toolbar" }, box, subset),
      body,
      status,
    ),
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
  const list = growingList(
    items,
    (item) => {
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
    },
    items.indexOf(current),
  );
  fill(panel, current && detail(current));
  whenShown(list, () => list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
  return list;
}

/**
 * What a report on a game shows when it has found nothing. Only a whole game earns the tick.
 * @param {Source} source
 * @param {string} title
 * @param {string} explanation
 * @param {string[]} [problems] Those of the report itself.
 */
export function nothingFound({ count, unchecked }, title, explanation, problems = []) {
  const gaps = [...new Set([...unchecked, ...problems])];
  const verdict =
    count === 0
      ? placeholder(
          "warning",
          "Nothing was checked",
          "The engine loads no file here. Load order may tell why.",
        )
      : gaps.length > 0
        ? placeholder("warning", "Not everything was checked", `${title} in the rest.`)
        : placeholder("check", title, explanation);
  return h("section", { class: "middle" }, problemBanner(gaps), verdict);
}
