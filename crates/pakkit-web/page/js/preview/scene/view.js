// The 3D view and its controls. It draws only when something has changed.

import { button, h, placeholder, select } from "../../base/dom.js";
import { Player } from "../player.js";
import { Camera } from "./camera.js";
import { Model } from "./glb.js";
import { Renderer } from "./renderer.js";

/** @import { Clip } from "./glb.js" */

/**
 * For each key by its place on the keyboard: to the right, up and forward; then turning right and down.
 * @type {Record<string, number[]>}
 */
const KEYS = {
  KeyW: [0, 0, 1, 0, 0],
  KeyS: [0, 0, -1, 0, 0],
  KeyD: [1, 0, 0, 0, 0],
  KeyA: [-1, 0, 0, 0, 0],
  KeyE: [0, 1, 0, 0, 0],
  KeyQ: [0, -1, 0, 0, 0],
  ArrowRight: [0, 0, 0, 1, 0],
  ArrowLeft: [0, 0, 0, -1, 0],
  ArrowDown: [0, 0, 0, 0, 1],
  ArrowUp: [0, 0, 0, 0, -1],
};
/** In the games' units a second, which is about as fast as a player runs. */
const SPEED = 400;
const RADIANS_A_PIXEL = 0.006;

/**
 * @param {ArrayBuffer} file
 * @param {boolean} isModel
 */
export async function sceneView(file, isModel) {
  const model = new Model(file);
  if (model.primitives.length === 0)
    return placeholder("model", "There is nothing to draw", "This file has no visible triangles.");
  const canvas = h("canvas", {
    class: "board scene",
    tabindex: 0,
    role: "application",
    "aria-label": "3D view",
  });
  const renderer = new Renderer(canvas, model.primitives, await model.materials());
  const camera = new Camera(isModel);
  let positions = model.primitives.map((primitive) => primitive.positions);
  let [skin, request] = [0, 0];

  function redraw() {
    request ||= requestAnimationFrame(() => {
      request = 0;
      renderer.draw(camera.matrix(canvas.width / canvas.height), skin);
    });
  }
  const reset = () => (camera.reset(positions, model.start), redraw());
  const show = (/** @type {Clip} */ clip, /** @type {number} */ frame) => {
    renderer.move((positions = model.pose(clip, frame)));
    redraw();
  };
  new ResizeObserver(() => {
    if (!canvas.isConnected) return renderer.release();
    canvas.width = Math.max(1, canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.max(1, canvas.clientHeight * devicePixelRatio);
    redraw();
  }).observe(canvas);
  followPointer(canvas, camera, redraw);
  followKeys(canvas, camera, redraw);

  const player = model.clips.length > 0 && animations(model.clips, show);
  reset();
  const hint = isModel ? "Drag to turn, scroll to zoom" : "Drag to look, W A S D Q E to fly, Shift to hurry";
  const wear = (/** @type {string} */ value) => ((skin = Number(value)), redraw());
  return [
    canvas,
    h("span", { class: "faint" }, hint),
    h(
      "div",
      { class: "buttons" },
      model.skins.length > 1 && select("Skin", numbered(model.skins), "0", wear),
      button("Reset view", reset),
      button("Full screen", () => canvas.requestFullscreen().then(() => canvas.focus())),
    ),
    player,
  ];
}

/**
 * @param {string[]} names
 * @returns {[string, string][]}
 */
const numbered = (names) => names.map((name, at) => [`${at}`, name]);

/**
 * @param {Clip[]} clips
 * @param {(clip: Clip, frame: number) => void} show
 */
function animations(clips, show) {
  let [clip] = clips;
  const player = new Player({ noun: "Frame", delay: clip.delay, loops: true }, (frame) => {
    show(clip, frame);
    return `${frame + 1} / ${clip.length}`;
  });
  function choose(/** @type {string} */ value) {
    player.pause();
    clip = clips[Number(value)];
    player.settings.delay = clip.delay;
    player.load(clip.length);
    if (clip.length > 1 && !matchMedia("(prefers-reduced-motion)").matches) player.play();
  }
  choose("0");
  return [select("Animation", numbered(clips.map(({ name }) => name)), "0", choose), player.element];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {() => void} redraw
 */
function followPointer(canvas, camera, redraw) {
  let last = { clientX: 0, clientY: 0 };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = event;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    camera.look(right * RADIANS_A_PIXEL, down * RADIANS_A_PIXEL);
    last = event;
    redraw();
  });
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    camera.approach(-event.deltaY);
    redraw();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {() => void} redraw
 */
function followKeys(canvas, camera, redraw) {
  /** @type {Set<string>} */
  const held = new Set();
  let [pace, isMoving] = [1, false];

  function step(/** @type {number} */ seconds) {
    for (const code of held) {
      const [right, up, forward, across, down] = KEYS[code].map((value) => value * seconds);
      camera.look(2 * across, 2 * down);
      if (camera.orbits) camera.approach(1000 * forward);
      else camera.fly([right, up, forward].map((value) => value * SPEED * pace));
    }
    redraw();
  }
  function move(/** @type {number} */ then) {
    isMoving = held.size > 0 && canvas.isConnected;
    if (isMoving)
      requestAnimationFrame((now) => (step(Math.min(Math.max(now - then, 0), 100) / 1000), move(now)));
  }
  canvas.addEventListener("keydown", (event) => {
    pace = event.shiftKey ? 3 : 1;
    if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    // The page's own shortcuts must not see these keys.
    event.preventDefault();
    event.stopPropagation();
    held.add(event.code);
    if (isMoving) return;
    // A tap may be over before the next frame.
    step(1 / 60);
    move(performance.now());
  });
  canvas.addEventListener("keyup", (event) => ((pace = event.shiftKey ? 3 : 1), held.delete(event.code)));
  canvas.addEventListener("blur", () => held.clear());
}
