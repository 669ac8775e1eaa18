// The steps from the root to what is shown.

import { folderOf, lastStep, steps } from "../base/words.js";

/** @import { Route } from "../base/route.js" */
/** @typedef {{name: string, to: Route, symbol?: string}} Crumb */

/**
 * The way from the root to what is shown: folders on disk, archives, and folders within those.
 * @param {Route} route
 * @param {string} root
 * @returns {Crumb[]}
 */
export function trail({ place, pick, folder, mode, view }, root) {
  const onDisk = steps(place ? place.path : (pick ?? ""));
  /** @type {Crumb[]} */
  const crumbs = [{ name: root, path: "" }, ...onDisk].map(({ name, path }) => ({
    name,
    to: { pick: path },
  }));
  if (!place) return crumbs;
  const { inside = [], layer, ...outermost } = place;
  const name = place.path ? crumbs.pop()?.name : place.game ? place.game.engine : "Files";
  crumbs.push({ name: name ?? "", to: { place: outermost }, symbol: place.game ? "game" : undefined });
  let here = { ...outermost, layer, inside: /** @type {string[]} */ ([]) };
  if (layer !== undefined) crumbs.push({ name: layer, to: { place: here }, symbol: "archive" });
  const addFolders = (/** @type {string} */ path) =>
    crumbs.push(...steps(path).map(({ name, path }) => ({ name, to: { place: here, folder: `${path}/` } })));
  for (const entry of inside) {
    addFolders(folderOf(entry));
    here = { ...here, inside: [...here.inside, entry] };
    crumbs.push({ name: lastStep(entry), to: { place: here }, symbol: "archive" });
  }
  addFolders(folder ?? "");
  return crumbs.map((crumb) => (crumb.to.place && !view ? { ...crumb, to: { ...crumb.to, mode } } : crumb));
}
