// A converted picture with its origin, which can be dragged, moved by the arrow keys or typed.

import { h } from "../base/dom.js";
import { dispatch } from "../base/keys.js";
import { zoomable } from "../preview/picture.js";

/** @import { Frame } from "../base/library.js" */

/**
 * @param {string} src
 * @param {Frame} frame
 * @param {(origin: [x: number, y: number]) => unknown} onMove
 */
export function pictureWithOrigin(src, { width, height, origin_x, origin_y }, onMove) {
  // An origin often lies just outside, as below the feet of a floating monster.
  const margin = Math.ceil(Math.max(width, height) / 6);
  const [across, down] = [width + 2 * margin, height + 2 * margin];
  const share = (/** @type {number} */ pixels, /** @type {number} */ whole) => `${(100 * pixels) / whole}%`;
  const image = h("img", { src, alt: "After", draggable: "false" });
  Object.assign(image.style, {
    left: share(margin, across),
    top: share(margin, down),
    width: share(width, across),
  });
  const [x, y] = [origin_x, origin_y].map((value, axis) =>
    h("input", {
      type: "number",
      value,
      required: true,
      "aria-label": `Origin ${"xy"[axis]}`,
      oninput: () => move(0, 0),
    }),
  );
  const keys = {
    ArrowLeft: () => move(-1, 0),
    ArrowRight: () => move(1, 0),
    ArrowUp: () => move(0, -1),
    ArrowDown: () => move(0, 1),
  };
  const cross = h("button", {
    type: "button",
    class: "origin",
    "aria-label": "Drag the origin",
    onkeydown: (event) => dispatch(event, keys),
  });
  const stage = h("div", { class: "frames placing", onpointerdown: drag, onpointermove: drag }, image, cross);

  function draw() {
    const within = (/** @type {number} */ pixels, /** @type {number} */ whole) =>
      share(Math.max(0, Math.min(pixels + margin, whole)), whole);
    Object.assign(cross.style, { left: within(x.valueAsNumber, across), top: within(y.valueAsNumber, down) });
  }

  /**
   * @param {number} right
   * @param {number} below
   */
  function move(right, below) {
    if (!x.validity.valid || !y.validity.valid) return;
    if (right || below)
      [x.valueAsNumber, y.valueAsNumber] = [x.valueAsNumber + right, y.valueAsNumber + below];
    draw();
    onMove([x.valueAsNumber, y.valueAsNumber]);
  }

  /** @param {PointerEvent} event */
  function drag({ buttons, clientX, clientY, pointerId, type }) {
    if (buttons !== 1) return;
    if (type === "pointerdown") stage.setPointerCapture(pointerId);
    const box = stage.getBoundingClientRect();
    x.valueAsNumber = Math.round(((clientX - box.left) * across) / box.width) - margin;
    y.valueAsNumber = Math.round(((clientY - box.top) * down) / box.height) - margin;
    move(0, 0);
  }

  draw();
  const board = zoomable(stage, () => [across, down], `${width} × ${height}`);
  return [board.element, h("div", { class: "buttons coordinates" }, "Origin", x, y)];
}
