// Numbers, paths and places as people read them.

/** @import { Place, Session } from "./types.js" */

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/**
 * @param {number} amount
 * @param {string} one
 */
export function count(amount, one, many = `${one}s`) {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), 4);
  const value = bytes / 1024 ** power;
  return `${value.toFixed(value < 100 ? 1 : 0)} ${["KiB", "MiB", "GiB", "TiB"][power - 1]}`;
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * The folder that a file or folder lies in, with its closing slash.
 * @param {string} path
 */
export const folderOf = (path) => path.slice(0, path.slice(0, -1).lastIndexOf("/") + 1);

/** @param {string} path */
export const lastStep = (path) => path.slice(folderOf(path).length).replace(/\/$/, "");

/**
 * Each step of a path, with the path up to there.
 * @param {string} path
 */
export function steps(path) {
  const names = path ? path.replace(/\/$/, "").split("/") : [];
  return names.map((name, at) => ({ name, path: names.slice(0, at + 1).join("/") }));
}

/**
 * @param {Place} place
 * @param {Session} session
 */
export function placeName(place, session) {
  return lastStep(place.inside?.at(-1) ?? place.layer ?? place.path) || session.root;
}

/**
 * @param {Place} place
 * @param {Session} session
 */
export const engineOf = (place, session) => session.engines.find(({ id }) => id === place.game?.engine);
