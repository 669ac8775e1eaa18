// A Doom map from above, as its automap shows it.

import { facts, h, placeholder } from "../base/dom.js";
import { number } from "../base/words.js";
import { zoomable } from "./picture.js";

/** @import { Previews } from "../base/library.js" */

const MARGIN = 64;
/** At 100%. */
const UNITS_A_PIXEL = 4;
/** The types of the four players' starts, and of a deathmatch's. */
const STARTS = [1, 2, 3, 4, 11];

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** @param {Previews["plan"]} shown */
export function plan({ plan: { lines, things }, textures }) {
  if (lines.length === 0) return placeholder("map", "This map has no lines");
  const points = lines.flatMap(({ ends }) => ends);
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => [
    points.reduce((least, point) => Math.min(least, point[axis]), Infinity) - MARGIN,
    points.reduce((most, point) => Math.max(most, point[axis]), -Infinity) + MARGIN,
  ]);
  const [width, height] = [right - left, top - bottom];
  const drawing = shape("svg", {
    viewBox: `${left} ${-top} ${width} ${height}`,
    role: "img",
    "aria-label": "Plan",
  });
  /** @type {Record<string, string>} In the order of drawing. */
  const paths = { step: "", wall: "", action: "", thing: "", start: "" };
  for (const { ends, two_sided, action } of lines)
    paths[action ? "action" : two_sided ? "step" : "wall"] += `M${ends.map(([x, y]) => [x, -y]).join("L")}`;
  for (const [[x, y], type] of things) paths[STARTS.includes(type) ? "start" : "thing"] += `M${x},${-y}h0`;
  drawing.append(...Object.entries(paths).map(([kind, d]) => shape("path", { class: kind, d })));

  const size = [width, height].map((side) => Math.round(side / UNITS_A_PIXEL));
  const key = { wall: "Wall", step: "Step or opening", action: "Action", thing: "Thing", start: "Start" };
  return [
    zoomable(h("div", { class: "plan" }, drawing), () => [size[0], size[1]]).element,
    h(
      "div",
      { class: "buttons plan-key" },
      Object.entries(key).map(([kind, text]) => h("span", { class: kind }, text)),
    ),
    facts([
      ["Lines", number(lines.length)],
      ["Things", number(things.length)],
      ["Textures", number(textures.length)],
    ]),
  ];
}
