// How each type of preview is shown. The library names the type.

import { address } from "../base/api.js";
import { h, placeholder } from "../base/dom.js";
import { link } from "../base/route.js";
import { count } from "../base/words.js";
import { animation } from "./animation.js";
import { babaProgress } from "./baba.js";
import { hexDump } from "./hex.js";
import { picture } from "./picture.js";
import { plan } from "./plan.js";
import { scene } from "./scene.js";
import { sokoban } from "./sokoban.js";
import { text } from "./text.js";
import { valueTree } from "./values.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Previews } from "../base/library.js" */
/** @import { Details, Scope } from "../base/types.js" */

/**
 * @template Shown
 * @typedef {(scope: Scope, entry: Details, shown: Shown) => Child} Viewer
 */

/** @type {{[Type in keyof Previews]: Viewer<Previews[Type]>} & Record<string, Viewer<any>>} */
const VIEWERS = {
  archive: (_scope, _entry, shown) => archive(shown),
  baba: (_scope, _entry, { packs }) => babaProgress(packs),
  empty,
  error: (_scope, _entry, { message }) => placeholder("warning", "This entry cannot be shown", message),
  frames: animation,
  image: (scope, { index, path }) => picture(address("content", { ...scope, index }), path),
  map: scene,
  model: scene,
  plan: (_scope, _entry, shown) => plan(shown),
  sokoban: (_scope, _entry, { levels }) => sokoban(levels),
  sound,
  text,
  values: (_scope, _entry, { content }) => valueTree(content),
};

/**
 * The best way to show an entry. Hex serves for any type that has no viewer.
 * @param {Scope} scope
 * @param {Details} entry
 */
export function preview(scope, entry) {
  return (VIEWERS[entry.preview.type] ?? hexDump)(scope, entry, entry.preview);
}

/** @param {Previews["archive"]} shown */
function archive({ place, format, count: entries }) {
  const open = h("a", { class: "button primary", href: link({ place }) }, "Open");
  return placeholder("archive", format.title, count(entries, "entry", "entries"), open);
}

/**
 * @param {Scope} _scope
 * @param {Details} entry
 */
function empty(_scope, entry) {
  return entry.guess === "marker"
    ? placeholder("marker", "A marker", "It has no contents. Its place in the order is its meaning.")
    : placeholder("other", "This entry is empty");
}

/**
 * @param {Scope} scope
 * @param {Details} entry
 */
function sound(scope, { index, preview }) {
  const src = address("content", { ...scope, index, as: preview.exports ? "wav" : undefined });
  const player = h("audio", { src, controls: true, preload: "metadata", "aria-label": "Sound" });
  const failure = () =>
    placeholder("sound", "This browser cannot play the sound", "You can still download it.");
  player.addEventListener("error", () => player.replaceWith(failure()));
  return player;
}
