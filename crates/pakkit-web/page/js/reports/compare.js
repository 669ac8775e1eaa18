// What differs between the open source and another.

import { get } from "../base/api.js";
import { badge, button, h, later, placeholder, slot } from "../base/dom.js";
import { diskList } from "../places/picker.js";
import { go, link } from "../base/route.js";
import { capitalised, folderOf, lastStep, number, placeName, size } from "../base/words.js";
import { listWithDetail, locate, problemBanners, version } from "./parts.js";

/** @import { Route } from "../base/route.js" */
/** @import { DiskItem, Place, Source } from "../base/types.js" */
/** @import { Difference as Change, Differences, Version as Side } from "../base/replies.js" */

const TONES = /** @type {const} */ ({
  added: "good",
  removed: "bad",
  changed: "caution",
  moved: "plain",
  reordered: "plain",
});

/**
 * @param {Source} source
 * @param {Route} route
 */
export function compare(source, { other, entry }) {
  if (!other) return chooseOther(source);
  const { place, session } = source;

  /** @type {(label: string, where: Place, side: Side | null) => HTMLElement | null} */
  const column = (label, where, side) => {
    if (!side) return null;
    const name = h("span", { class: "grow" }, placeName(where, session));
    return version(
      [badge(label), name, h("span", { class: "faint" }, size(side.size))],
      locate(where, side.positions),
    );
  };

  /** @param {Change} change */
  const detail = (change) => {
    const versions = h(
      "div",
      { class: "versions" },
      column("old", other, change.old),
      column("new", place, change.new),
    );
    return [
      h("div", { class: "panel-head" }, h("h2", {}, change.name)),
      h("div", { class: "panel-body" }, versions),
    ];
  };

  return later("split", "These cannot be compared", async () => {
    /** @type {Differences} */
    const { changes, attributes, failures } = await get("report", { ...source.scope, report: "diff", other });
    const swap = () => go({ place: other, view: "compare", other: place });
    const heading = [
      h(
        "div",
        { class: "toolbar" },
        h("b", { class: "name" }, `${placeName(other, session)} → ${placeName(place, session)}`),
        button("Swap old and new", swap, { icon: "compare", bare: true }),
        h("a", { class: "button", href: link({ place, view: "compare" }) }, "Choose another"),
      ),
      problemBanners([...failures, ...attributes.map((key) => `The attribute ${key} differs.`)]),
    ];
    if (changes.length === 0)
      return h("section", { class: "middle" }, heading, placeholder("check", "No entry differs"));
    /** @type {[string, (change: Change) => boolean][]} */
    const subsets = Object.keys(TONES).map((how) => [capitalised(how), (change) => change.how === how]);
    return listWithDetail(changes, heading, {
      chosen: entry,
      subsets: [["All", () => true], ...subsets],
      name: ({ name }) => name,
      text: ({ name, from }) => `${name}\n${from ?? ""}`,
      line: ({ name, how, from }) => [
        h("span", { class: "name" }, name, from && h("small", {}, `from ${from}`)),
        badge(how, TONES[how]),
      ],
      detail,
      summary,
    });
  });
}

/** @param {Change[]} changes */
function summary(changes) {
  const amounts = Object.keys(TONES).flatMap((how) => {
    const amount = changes.filter((change) => change.how === how).length;
    return amount > 0 ? `${number(amount)} ${how}` : [];
  });
  return amounts.join(", ");
}

/** @param {Source} source */
function chooseOther({ place, session }) {
  const body = h("div", { class: "stack" });
  const show = slot(body, "This folder cannot be listed");
  const linkTo = (/** @type {string} */ path) => link({ place, view: "compare", other: { path } });
  const parentOf = (/** @type {string} */ path) => folderOf(path).slice(0, -1);

  /** @param {string} path */
  function list(path) {
    show(async () => {
      /** @type {DiskItem[]} */
      const items = await get("disk", { path });
      const attributesOf = (/** @type {DiskItem} */ item) => ({
        href: linkTo(item.path),
        onclick: (/** @type {Event} */ event) => item.is_folder && (event.preventDefault(), list(item.path)),
      });
      return [
        h(
          "div",
          { class: "buttons" },
          h("h2", { class: "grow" }, lastStep(path) || session.root),
          path && button("Up", () => list(parentOf(path))),
          h("a", { class: "button", href: linkTo(path) }, "Compare with this folder"),
        ),
        diskList(
          items.filter((item) => (item.is_folder || item.format) && item.path !== place.path),
          attributesOf,
        ),
      ];
    });
  }

  list(parentOf(place.path));
  const hint = `Pick the older version. You will see what ${placeName(place, session)} adds, removes and changes.`;
  return h(
    "div",
    { class: "sheet" },
    h("div", {}, h("h1", {}, "Compare"), h("p", { class: "faint" }, hint)),
    body,
  );
}
