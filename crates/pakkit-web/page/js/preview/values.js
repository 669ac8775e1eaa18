// Attributes and JSON, such as a Starbound pak's metadata, as a tree that folds.

import { h } from "../base/dom.js";
import { count } from "../base/words.js";

/** @import { Child } from "../base/dom.js" */

/**
 * @param {Record<string, unknown>} attributes
 * @returns {[string, Child][]}
 */
export function attributeFacts(attributes) {
  return Object.entries(attributes).map(([key, value]) => {
    if (key === "mtime" && typeof value === "number")
      return ["Modified", new Date(value * 1000).toLocaleString(undefined, { timeZone: "UTC" })];
    if (key === "mode" && typeof value === "number") return ["Mode", value.toString(8)];
    return [key, isBranch(value) ? valueTree(value) : abridged(value)];
  });
}

/**
 * An attribute may hold whole sectors of a disk.
 * @param {unknown} value
 */
function abridged(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > 120 ? `${text.slice(0, 100)}…` : text;
}

/** @param {unknown} value */
export function valueTree(value) {
  return h("div", { class: "values" }, isBranch(value) ? members(value) : leaf(value));
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
const isBranch = (value) => typeof value === "object" && value !== null && Object.keys(value).length > 0;

/** @param {unknown} value */
const leaf = (value) =>
  h("span", { class: typeof value }, typeof value === "string" ? value : JSON.stringify(value));

/**
 * A branch is built when it is opened, since a save may hold a million values.
 * @param {object} branch
 * @returns {HTMLElement[]}
 */
function members(branch) {
  return Object.entries(branch).map(([key, value]) => {
    const label = h("b", {}, key);
    if (!isBranch(value)) return h("div", {}, label, leaf(value));
    const amount = count(Object.keys(value).length, Array.isArray(value) ? "item" : "field");
    const details = h("details", {}, h("summary", {}, label, h("span", { class: "faint" }, amount)));
    details.addEventListener("toggle", () => details.append(h("div", {}, members(value))), { once: true });
    return details;
  });
}
