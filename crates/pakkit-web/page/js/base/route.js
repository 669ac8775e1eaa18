// All that is needed to show a screen again lies in the address, so Back and reload work.

import { keep, recall } from "./memory.js";

/** @import { Place } from "./types.js" */

/**
 * @typedef {object} Route
 * @property {Place} [place] What is open. Without it, the page shows the picker.
 * @property {string} [pick] The picker's folder.
 * @property {string} [view] Which tab, unless it is the files.
 * @property {string} [folder]
 * @property {string} [entry] A name, or a position such as `#17`.
 * @property {string} [line] The line of the entry that a search found.
 * @property {string} [find] What a search found in an entry that has no lines.
 * @property {string} [regex] Whether that is a regular expression.
 * @property {string} [look] How the entry is shown, if not in the usual way.
 * @property {string} [text] The filter, or what is searched for.
 * @property {string} [kind]
 * @property {string} [filter] What a report's lines have to hold.
 * @property {string} [subset] Which of those lines are shown.
 * @property {string} [sort] A column, with `-` before it for falling order.
 * @property {string} [mode] The table, the grid or the size map; or how to search.
 * @property {string} [stock] What players have already, for the needs of maps.
 * @property {Place} [other] The older side of a comparison.
 */

const PLACES = ["place", "other"];

/** @returns {Route} */
export function current() {
  const pairs = [...new URLSearchParams(location.hash.slice(1))];
  try {
    return Object.fromEntries(
      pairs.map(([key, text]) => [key, PLACES.includes(key) ? JSON.parse(text) : text]),
    );
  } catch {
    return { pick: "" };
  }
}

/** @param {Route} route */
export function link(route) {
  const given = Object.entries(route).filter(([key, value]) => value || (key === "pick" && value === ""));
  const pairs = given.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]);
  return `#${new URLSearchParams(pairs)}`;
}

/** @param {Route} route */
export function go(route) {
  location.hash = link(route);
}

/**
 * Notes what is on screen already, without a step for Back.
 * @param {Route} changes
 */
export function remember(changes) {
  history.replaceState(null, "", link({ ...current(), ...changes }));
  noteTab();
}

/** Keeps the address as the one that its tab comes back to. */
export function noteTab() {
  const route = current();
  if (route.place) keep(`tab ${route.view} ${placeKey(route.place)}`, route);
}

/**
 * A tab as the user left it.
 * @param {Place} place
 * @param {string} [view]
 * @returns {Route}
 */
export const lastOfTab = (place, view) => recall(`tab ${view} ${placeKey(place)}`) ?? { place, view };

/** @type {() => Promise<void>} */
let render = async () => {};

/** Shows the same screen again, as the server has it now. */
export const refresh = () => render();

/** @param {typeof render} handler */
export function onRefresh(handler) {
  render = handler;
}

/**
 * The same text for all spellings of one place.
 * @param {Place} place
 */
export function placeKey({ path, inside, shallow, game, layer, format, deleted }) {
  const launch = game && [
    game.engine,
    game.mods ?? [],
    game.base,
    game.host,
    game.settings ?? [],
    !game.given,
  ];
  return JSON.stringify([path, inside ?? [], !shallow, launch, layer, format, !deleted]);
}

/**
 * @param {Place} [a]
 * @param {Place} [b]
 */
export const samePlace = (a, b) => Boolean(a && b && placeKey(a) === placeKey(b));

/**
 * The file, folder or game that a place lies in.
 * @param {Place} place
 * @returns {Place}
 */
export const outermost = (place) => ({ ...place, inside: undefined });

/**
 * A path that cannot be taken for a position, even if it is `#1`.
 * @param {string} path
 */
export const asAddress = (path) => path.replace(/^#/, "\\x23");
