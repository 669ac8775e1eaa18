// A picture on a checkerboard, with a zoom that keeps its pixels square.

import { button, h, placeholder } from "../base/dom.js";

const ZOOMS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 32];
const LARGEST_FIT = 8;
const MARGIN = 16;

/**
 * @param {HTMLElement} content It is given its size on screen, and scales what it holds.
 * @param {() => [width: number, height: number]} naturalSize
 * @param {string} [label] Stands for that size in the caption.
 */
export function zoomable(content, naturalSize, label) {
  const board = h(
    "div",
    { class: "board checkered", tabindex: 0, role: "group", "aria-label": "Picture" },
    content,
  );
  const caption = h("span", { class: "faint grow" });
  /** @type {number | undefined} Without it, the picture fits the board. */
  let chosen;

  function zoom() {
    const [width, height] = naturalSize();
    const room = Math.min(
      (board.offsetWidth - MARGIN) / width,
      (board.offsetHeight - MARGIN) / height,
      LARGEST_FIT,
    );
    return chosen ?? (room >= 1 ? Math.floor(room) : room);
  }

  function update() {
    const [[width, height], factor] = [naturalSize(), zoom()];
    if (!width || factor <= 0) return;
    Object.assign(content.style, { width: `${width * factor}px`, height: `${height * factor}px` });
    content.classList.toggle("crisp", factor >= 1);
    caption.textContent = `${label ?? `${width} × ${height}`} · ${Math.round(factor * 100)}%`;
  }

  const set = (/** @type {number | undefined} */ factor) => ((chosen = factor), update());
  new ResizeObserver(update).observe(board);
  const controls = h(
    "div",
    { class: "buttons" },
    caption,
    button("Zoom out", () => set(ZOOMS.findLast((factor) => factor < zoom()) ?? zoom()), {
      icon: "minus",
      bare: true,
    }),
    button("Zoom in", () => set(ZOOMS.find((factor) => factor > zoom()) ?? zoom()), {
      icon: "add",
      bare: true,
    }),
    button("Fit", () => set(undefined)),
  );
  return { element: h("div", { class: "stack" }, board, controls), update };
}

const damaged = () =>
  placeholder("picture", "This picture cannot be decoded", "It may be damaged. Hex shows its bytes.");

/**
 * @param {string} src
 * @param {string} name
 * @param {() => HTMLElement} [standIn] For a picture that the browser cannot decode.
 */
export function picture(src, name, standIn = damaged) {
  const image = h("img", { src, alt: name });
  const { element, update } = zoomable(image, () => [image.naturalWidth, image.naturalHeight]);
  image.addEventListener("load", update);
  image.addEventListener("error", () => element.replaceWith(standIn()));
  return element;
}
