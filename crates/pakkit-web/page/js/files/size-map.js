// What takes the room: each folder and entry as a tile whose area is its size.

import { get } from "../base/api.js";
import { fill, h } from "../base/dom.js";
import { lastStep, size } from "../base/words.js";

/** @import { Filter, Row, Rows, Scope } from "../base/types.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{size: number, row?: Row, children?: Tile[]}} Tile Without a row, it is all the small ones. */

const MOST_TILES = 120;
const MOST_OPENED_FOLDERS = 12;
const TITLE_HEIGHT = 22;

/**
 * The largest things in a folder, largest first.
 * @param {Scope} scope
 * @param {Filter} filter
 * @returns {Promise<Tile[]>}
 */
async function largest(scope, filter) {
  const request = { ...scope, filter: { ...filter, sort: "size", descending: true }, limit: MOST_TILES };
  /** @type {Rows} */
  const first = await get("rows", request);
  /** @type {Row[]} */
  const entries =
    first.folder_count > 0
      ? (await get("rows", { ...request, offset: first.folder_count })).rows
      : first.rows;
  const rows = [...first.rows.slice(0, first.folder_count), ...entries].sort((a, b) => b.size - a.size);
  const tiles = rows.slice(0, MOST_TILES).map((row) => ({ size: row.size, row }));
  const rest = first.size - tiles.reduce((sum, tile) => sum + tile.size, 0);
  return [...tiles, { size: rest }].filter((tile) => tile.size > 0);
}

/**
 * Shares out a box in strips along its shorter side, each as long as keeps its tiles squarest.
 * @param {number[]} sizes
 * @param {Box} box
 * @returns {Box[]}
 */
function squarify(sizes, { x, y, width, height }) {
  if (sizes.length === 0) return [];
  const sum = (/** @type {number[]} */ some) => some.reduce((a, b) => a + b, 0);
  const [side, areaPerByte] = [Math.min(width, height), (width * height) / sum(sizes)];
  const thickness = (/** @type {number} */ taken) => (sum(sizes.slice(0, taken)) * areaPerByte) / side;
  const worstRatio = (/** @type {number} */ taken) => {
    const ratios = sizes.slice(0, taken).map((each) => (each * areaPerByte) / thickness(taken) ** 2);
    return Math.max(...ratios, ...ratios.map((ratio) => 1 / ratio));
  };
  let taken = 1;
  while (taken < sizes.length && worstRatio(taken + 1) <= worstRatio(taken)) taken++;
  const [thick, isWide] = [thickness(taken), width >= height];
  const strip = sizes.slice(0, taken).map((each, at) => {
    const [along, length] = [sum(sizes.slice(0, at)), each].map((bytes) => (bytes * areaPerByte) / thick);
    return isWide
      ? { x, y: y + along, width: thick, height: length }
      : { x: x + along, y, width: length, height: thick };
  });
  const rest = isWide
    ? { x: x + thick, y, width: width - thick, height }
    : { x, y: y + thick, width, height: height - thick };
  return [...strip, ...squarify(sizes.slice(taken), rest)];
}

/**
 * @param {Scope} scope
 * @param {Filter} filter
 * @param {(row: Row) => unknown} onChoose
 */
export async function sizeMap(scope, filter, onChoose) {
  const tiles = await largest(scope, filter);
  const folders = tiles.filter(({ row }) => row && !("index" in row)).slice(0, MOST_OPENED_FOLDERS);
  await Promise.all(
    folders.map(async (tile) => (tile.children = await largest(scope, { folder: tile.row?.path ?? "" }))),
  );

  /**
   * @param {Tile[]} some
   * @param {Box} area
   * @param {number} [hue]
   * @returns {HTMLElement[]}
   */
  function draw(some, area, hue) {
    return squarify(
      some.map((tile) => tile.size),
      area,
    ).flatMap((box, at) => {
      const { row, children, size: bytes } = some[at];
      const name = row ? lastStep(row.path) + ("index" in row ? "" : "/") : "Smaller ones";
      const isOpened = children && box.width > 70 && box.height > 60;
      const label = `${row?.path ?? name}, ${size(bytes)}`;
      const tile = h(
        "button",
        {
          class: isOpened && "opened",
          title: label,
          "aria-label": label,
          disabled: !row,
          onclick: () => row && onChoose(row),
        },
        box.width > 44 &&
          box.height > 22 && [h("b", {}, name), (isOpened || box.height > 40) && h("span", {}, size(bytes))],
      );
      const ownHue = hue ?? (55 + at * 137.5) % 360;
      tile.style.setProperty("--hue", `${ownHue}`);
      Object.assign(tile.style, {
        left: `${box.x}px`,
        top: `${box.y}px`,
        width: `${box.width}px`,
        height: `${box.height}px`,
      });
      const inner = {
        x: box.x + 4,
        y: box.y + TITLE_HEIGHT,
        width: box.width - 8,
        height: box.height - TITLE_HEIGHT - 4,
      };
      return box.width * box.height < 9 ? [] : [tile, ...(isOpened ? draw(children, inner, ownHue) : [])];
    });
  }

  const element = h("div", { class: "size-map", role: "group", "aria-label": "Size map", tabindex: -1 });
  const redraw = () =>
    fill(element, draw(tiles, { x: 0, y: 0, width: element.clientWidth, height: element.clientHeight }));
  new ResizeObserver(redraw).observe(element);
  return element;
}
