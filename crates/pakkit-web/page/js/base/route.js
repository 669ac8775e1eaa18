// All that is needed to show a screen again lies in the address, so Back and reload work.

/** @import { Place } from "./types.js" */

/**
 * @typedef {object} Route
 * @property {Place} [place] What is open. Without it, the page shows the picker.
 * @property {string} [pick] The picker's folder.
 * @property {string} [view] Which tab, unless it is the files.
 * @property {string} [folder]
 * @property {string} [entry] A name, or a position such as `#17`.
 * @property {string} [line] The line of the entry that a search found.
 * @property {string} [text] The filter, or what is searched for.
 * @property {string} [kind]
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
}

/** Shows the same screen again, as the server has it now. */
export function refresh() {
  dispatchEvent(new Event("outdated"));
}

/**
 * @param {Place} [a]
 * @param {Place} [b]
 */
export function samePlace(a, b) {
  const key = (/** @type {Place} */ { path, inside, shallow, game, layer }) =>
    JSON.stringify([
      path,
      inside ?? [],
      Boolean(shallow),
      game?.engine,
      game?.mods ?? [],
      game?.base ?? "",
      game?.host ?? "",
      game?.settings ?? [],
      Boolean(game?.given),
      layer,
    ]);
  return Boolean(a && b && key(a) === key(b));
}
