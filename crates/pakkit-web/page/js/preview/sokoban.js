// Sokoban boards, and their solutions played move by move.

import { fill, h, select } from "../base/dom.js";
import { count } from "../base/words.js";
import { Player } from "./player.js";

/** @import { Level } from "../base/library.js" */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { l: [-1, 0], u: [0, -1], r: [1, 0], d: [0, 1] };
const WIDEST_PICTURE = 768;

/** @param {Level[]} levels */
export function sokoban(levels) {
  const stage = h("div", { class: "stack" });
  const choose = (/** @type {string} */ number) => fill(stage, replay(levels[Number(number)]));
  choose("0");
  /** @type {[string, string][]} */
  const options = levels.map(({ title, boxes }, at) => [
    `${at}`,
    `${title || "Untitled"} (${at + 1} of ${levels.length}, ${count(boxes, "box", "boxes")})`,
  ]);
  return [select("Level", options, "0", choose), stage];
}

/** @param {Level} level */
function replay({ rows, solutions }) {
  const canvas = h("canvas", { class: "sokoban", role: "img" });
  let steps = solutions[0]?.steps ?? "";
  const player = new Player({ noun: "Move", delay: 110, loops: false }, (position) => {
    draw(canvas, rows, play(rows, steps.slice(0, position)));
    return `${position} / ${steps.length}`;
  });
  const choose = (/** @type {string} */ number) => {
    steps = solutions[Number(number)]?.steps ?? "";
    player.load(steps.length + 1);
  };
  choose("0");
  if (solutions.length === 0)
    return [canvas, h("p", { class: "hint" }, "The file has no solution for this level.")];
  /** @type {[string, string][]} */
  const options = solutions.map(({ moves, pushes, valid }, at) => [
    `${at}`,
    `${count(moves, "move")}, ${count(pushes, "push", "pushes")}${valid ? "" : " (does not solve it)"}`,
  ]);
  return [canvas, player.element, select("Solution", options, "0", choose)];
}

/**
 * The squares that hold one of `symbols`, each as `x,y`.
 * @param {string[]} rows
 * @param {string} symbols
 */
function squares(rows, symbols) {
  return new Set(
    rows.flatMap((row, y) => [...row].flatMap((symbol, x) => (symbols.includes(symbol) ? `${x},${y}` : []))),
  );
}

/** @param {string} square */
const coordinates = (square) => square.split(",").map(Number);

/**
 * Where the player and the boxes are after `steps`, or at the first that is not allowed.
 * @param {string[]} rows
 * @param {string} steps
 */
function play(rows, steps) {
  const [walls, boxes] = [squares(rows, "#"), squares(rows, "$*")];
  let [player = "0,0"] = squares(rows, "@+");
  for (const step of steps.toLowerCase()) {
    const [[x, y], [dx, dy]] = [coordinates(player), DIRECTIONS[step]];
    const [next, beyond] = [`${x + dx},${y + dy}`, `${x + 2 * dx},${y + 2 * dy}`];
    if (walls.has(next) || (boxes.has(next) && (walls.has(beyond) || boxes.has(beyond)))) break;
    if (boxes.delete(next)) boxes.add(beyond);
    player = next;
  }
  return { walls, boxes, player };
}

/**
 * The squares within the walls.
 * @param {string[]} rows
 * @param {string} start
 */
function floor(rows, start) {
  const reached = new Set([start]);
  for (const square of reached) {
    const [x, y] = coordinates(square);
    for (const [dx, dy] of Object.values(DIRECTIONS)) {
      if ((rows[y + dy]?.[x + dx] ?? "#") !== "#") reached.add(`${x + dx},${y + dy}`);
    }
  }
  return reached;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} rows
 * @param {ReturnType<typeof play>} state
 */
function draw(canvas, rows, { walls, boxes, player }) {
  const columns = Math.max(...rows.map((row) => row.length));
  const tile = Math.max(2, Math.min(64, Math.floor(WIDEST_PICTURE / Math.max(columns, rows.length))));
  [canvas.width, canvas.height] = [columns * tile, rows.length * tile];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(tile, tile);
  /** @type {(some: Iterable<string>, colour: string, inset: number, radius: number) => void} */
  const paint = (some, colour, inset, radius) => {
    pen.fillStyle = colour;
    pen.beginPath();
    for (const [x, y] of [...some].map(coordinates))
      pen.roundRect(x + inset, y + inset, 1 - 2 * inset, 1 - 2 * inset, radius);
    pen.fill();
  };
  const goals = squares(rows, ".*+");
  const placed = [...boxes].filter((box) => goals.has(box));
  paint(floor(rows, player), "#8884", 0.01, 0);
  paint(walls, "#6b7280", 0.02, 0.08);
  paint(goals, "#3f9d62", 0.36, 0.5);
  paint(boxes, "#d9893b", 0.12, 0.1);
  paint(placed, "#3f9d62", 0.12, 0.1);
  paint([player], "#3d7fd9", 0.16, 0.5);
  canvas.ariaLabel = `Board with ${placed.length} of ${count(boxes.size, "box", "boxes")} on goals`;
}
