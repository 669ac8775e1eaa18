// What differs between the open source and another.

import { get } from "../api.js";
import { badge, button, h, later, placeholder, slot } from "../dom.js";
import { diskList } from "../picker.js";
import { go, link } from "../route.js";
import { folderOf, lastStep, number, placeName, size } from "../words.js";
import { chooser, locate, problemBanners, version } from "./parts.js";

/** @import { Route } from "../route.js" */
/** @import { DiskItem, Place, Source } from "../types.js" */
/** @typedef {{positions: number[], size: number}} Side */
/** @typedef {{name: string, how: keyof typeof TONES, from: string | null, old: Side | null, new: Side | null}} Change */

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
  const [oldName, newName] = [other, place].map((side) => placeName(side, session));
  return later("split", "These cannot be compared", async () => {
    /** @type {{changes: Change[], attributes: string[], failures: string[]}} */
    const { changes, attributes, failures } = await get("report", { ...source.scope, report: "diff", other });
    const panel = h("aside", { class: "panel", "aria-label": "Versions" });
    /** @type {(label: string, name: string, where: Place, side: Side | null) => HTMLElement | null} */
    const column = (label, name, where, side) =>
      side &&
      version(
        [badge(label), h("span", { class: "grow" }, name), h("span", { class: "faint" }, size(side.size))],
        locate(where, side.positions),
      );
    const detail = (/** @type {Change} */ change) => [
      h("div", { class: "panel-head" }, h("h2", {}, change.name)),
      h(
        "div",
        { class: "panel-body" },
        h(
          "div",
          { class: "versions" },
          column("old", oldName, other, change.old),
          column("new", newName, place, change.new),
        ),
      ),
    ];
    const line = (/** @type {Change} */ { name, how, from }) => [
      h("span", { class: "name" }, name, from && h("small", {}, `from ${from}`)),
      badge(how, TONES[how]),
    ];
    const amounts = Object.keys(TONES).flatMap((how) => {
      const amount = changes.filter((change) => change.how === how).length;
      return amount > 0 ? `${number(amount)} ${how}` : [];
    });
    const list = chooser(changes, panel, { chosen: entry, name: ({ name }) => name, line, detail });
    const middle = h(
      "section",
      { class: "middle" },
      h(
        "div",
        { class: "toolbar" },
        h("b", { class: "name" }, `${oldName} → ${newName}`),
        button("Swap old and new", () => go({ place: other, view: "compare", other: place }), {
          icon: "compare",
          bare: true,
        }),
        h("a", { class: "button", href: link({ place, view: "compare" }) }, "Choose another"),
      ),
      problemBanners([...failures, ...attributes.map((key) => `The attribute ${key} differs.`)]),
      h("div", { class: "scroller" }, changes.length > 0 ? list : placeholder("check", "No entry differs")),
      h("div", { class: "toolbar status faint" }, amounts.join(", ")),
    );
    return [middle, changes.length > 0 && panel];
  });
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
