// Frames that the server decodes, lined up on their origins.

import { address } from "../base/api.js";
import { fill, h, select, whenShown } from "../base/dom.js";
import { count } from "../base/words.js";
import { picture, zoomable } from "./picture.js";
import { Player } from "./player.js";

/** @import { Frame, Frames } from "../base/library.js" */
/** @import { Details, Scope } from "../base/types.js" */

const SHORTEST_DELAY = 20;

/**
 * The box that holds all of `frames` when their origins meet.
 * @param {Frame[]} frames
 */
function boundsOf(frames) {
  const drawn = frames.filter(({ width, height }) => width > 0 && height > 0);
  const most = (/** @type {(frame: Frame) => number} */ reach) =>
    drawn.map(reach).reduce((a, b) => Math.max(a, b), drawn.length > 0 ? -Infinity : 1);
  const [left, top] = [most((frame) => frame.origin_x), most((frame) => frame.origin_y)];
  const [right, bottom] = [
    most((frame) => frame.width - frame.origin_x),
    most((frame) => frame.height - frame.origin_y),
  ];
  return { left, top, width: left + right, height: top + bottom };
}

/**
 * @param {Scope} scope
 * @param {Details} entry
 * @param {Frames} sprite
 */
export function animation(scope, { index, path }, { frames, cycles }) {
  const urlOf = (/** @type {number} */ frame) =>
    address("content", { ...scope, index, as: "picture", frame });
  if (frames.length === 1) return picture(urlOf(0), path);
  const all = frames.map((_, number) => number);
  const stage = h("div", { class: "frames" });
  /** @type {Map<number, HTMLImageElement>} */
  const images = new Map();
  let [sequence, bounds] = [all, boundsOf(frames)];
  const board = zoomable(stage, () => [bounds.width, bounds.height]);

  /** @param {number} number */
  function imageOf(number) {
    const frame = frames[number];
    if (!frame?.width || !frame.height) return undefined;
    const image = images.get(number) ?? h("img", { src: urlOf(number), alt: `Frame ${number}` });
    images.set(number, image);
    Object.assign(image.style, {
      left: `${(100 * (bounds.left - frame.origin_x)) / bounds.width}%`,
      top: `${(100 * (bounds.top - frame.origin_y)) / bounds.height}%`,
      width: `${(100 * frame.width) / bounds.width}%`,
    });
    return image;
  }

  const delay = Math.max(frames[0]?.duration ?? 0, SHORTEST_DELAY);
  const player = new Player({ noun: "Frame", delay, loops: true }, (position) => {
    fill(stage, imageOf(sequence[position]));
    sequence.slice(position + 1, position + 4).forEach(imageOf);
    return `${position + 1} / ${sequence.length}`;
  });

  /** @param {string} cycle */
  function choose(cycle) {
    sequence = cycle ? cycles[Number(cycle)] : all;
    bounds = boundsOf(sequence.flatMap((number) => frames[number] ?? []));
    player.load(sequence.length);
    board.update();
  }

  /** @type {[string, string][]} */
  const options = cycles.flatMap((cycle, at) =>
    cycle.length > 0 ? [[`${at}`, `Cycle ${at}, ${count(cycle.length, "frame")}`]] : [],
  );
  const first = `${cycles.findIndex((cycle) => cycle.length > 1)}`.replace("-1", "");
  choose(first);
  if (first && !matchMedia("(prefers-reduced-motion)").matches) whenShown(stage, () => player.play());
  const choice = select("Cycle", [["", `All ${count(frames.length, "frame")}`], ...options], first, choose);
  return [board.element, player.element, options.length > 0 && choice];
}
