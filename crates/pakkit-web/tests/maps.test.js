import assert from "node:assert/strict";
import { eventually, scenario, sees, wad } from "./support.js";

/** @import { Scene } from "./support.js" */

/** @param {number[]} values */
const words = (...values) => Buffer.from(Int32Array.from(values).buffer);
/** @param {number[]} values */
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
/**
 * @param {string} text
 * @param {number} width
 */
const field = (text, width) => Buffer.from(text.padEnd(width, "\0"));

/** A Quake model of one triangle that is seen from both sides, and shrinks. */
function model() {
  const pose = (/** @type {string} */ name, /** @type {number} */ size) =>
    Buffer.concat([words(0, 0, 0), field(name, 16), Buffer.of(0, 0, 0, 0, 0, size, 0, 0, 0, 0, size, 0)]);
  return Buffer.concat([
    Buffer.from("IDPO"),
    words(6),
    floats(1, 1, 1, 0, 0, 0, 0, 0, 0, 0),
    words(1, 2, 2, 3, 2, 2, 0, 0, 0),
    words(0, 0x01010101, ...Array(9).fill(0), 1, 0, 1, 2, 1, 2, 1, 0),
    pose("run1", 100),
    pose("run2", 30),
  ]);
}

/** A Quake 3 map whose player faces one triangle, and that plays music. */
function map() {
  const entities = `{ "classname" "worldspawn" "music" "music/gone.wav" }
    { "classname" "info_player_start" "origin" "-300 0 0" }`;
  const corners = [floats(0, 50, -50), floats(0, 0, 50), floats(0, -50, -50)];
  /** @type {Record<number, Buffer>} */
  const lumps = {
    0: Buffer.from(entities),
    1: field("textures/wall", 72),
    7: words(0, 0, 0, 0, 0, 0, 0, 1, 0, 0),
    10: Buffer.concat(corners.flatMap((corner) => [corner, Buffer.alloc(32)])),
    11: words(0, 1, 2),
    13: Buffer.concat([words(0, 0, 1, 0, 3, 0, 3)], 104),
  };
  const directory = Buffer.alloc(8 * 17);
  let offset = 8 + directory.length;
  for (const [number, lump] of Object.entries(lumps)) {
    words(offset, lump.length).copy(directory, 8 * Number(number));
    offset += lump.length;
  }
  return Buffer.concat([Buffer.from("IBSP"), words(46), directory, ...Object.values(lumps)]);
}

/** One red pixel. */
const RED = Buffer.of(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 200);

/**
 * How many pixels of the 3D view are red.
 * @param {Scene} scene
 */
const redPixels = (scene) =>
  scene.preview.getByLabel("3D view").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")
    );
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > 100 && data[at + 1] < 20).length;
  });

scenario("a model is drawn in its skin and steps through its frames", async (scene) => {
  /** @type {string[]} */
  const scripts = [];
  scene.page.on("request", (request) => scripts.push(request.url()));
  scene.pack("a.pak", { "progs/a.mdl": model(), "gfx/palette.lmp": Buffer.alloc(768, Buffer.of(200, 0, 0)) });
  await scene.browse("a.pak");
  await scene.row("progs/").dblclick();
  assert(!scripts.some((url) => url.includes("renderer")));
  await scene.row("progs/a.mdl").click();
  await eventually(async () => (await redPixels(scene)) > 1000, true);
  const whole = await redPixels(scene);
  await scene.press("Next frame");
  await eventually(async () => (await redPixels(scene)) < whole / 4, true);
  assert.equal(await scene.download("GLTF"), "a.glb");
});

scenario("a map is seen from the player's start, and keys fly through it", async (scene) => {
  scene.pack("a.pk3", { "a.bsp": map(), "textures/wall.tga": RED });
  await scene.browse("a.pk3");
  await scene.row("a.bsp").click();
  await eventually(async () => (await redPixels(scene)) > 100, true);
  const far = await redPixels(scene);
  const approach = async () => (await scene.preview.getByLabel("3D view").press("w"), redPixels(scene));
  await eventually(async () => (await approach()) > far * 1.2, true);
});

scenario("a Doom map has a plan", async (scene) => {
  const text = `vertex { x = 0; y = 0; } vertex { x = 640; y = 320; } linedef { v1 = 0; v2 = 1; }
    thing { x = 5; y = 6; type = 1; }`;
  scene.write({
    "a.wad": wad([
      ["MAP01", ""],
      ["TEXTMAP", text],
      ["ENDMAP", ""],
    ]),
  });
  await scene.browse("a.wad::MAP01/MAP01");
  const drawn = (/** @type {string} */ kind) => scene.preview.locator(`.plan .${kind}`).getAttribute("d");
  assert.deepEqual([await drawn("wall"), await drawn("start")], ["M0,0L640,-320", "M5,-6h0"]);
});

scenario("missing files come first, and stop a bundle until that is allowed", async (scene) => {
  scene.write({ "baseq3/maps/a.bsp": map(), "baseq3/textures/wall.tga": RED, "baseq3/idle.txt": "" });
  await scene.browse(".", "--engine", "ioquake3");
  await scene.press("Needs");
  await scene.page.getByLabel("Map", { exact: true }).selectOption("maps/a.bsp");
  await scene.page.locator("option[selected]", { hasText: "maps/a.bsp" }).waitFor({ state: "attached" });
  const paths = () =>
    scene.page.locator(".rows .name").evaluateAll((all) => all.map((name) => name.firstChild?.textContent));
  await eventually(paths, ["music/gone.wav", "maps/a.bsp", "textures/wall.tga"]);
  await scene.page.getByLabel("Show").selectOption("Unused");
  await eventually(paths, ["idle.txt"]);
  await scene.press("Bundle");
  await scene.press("Download", scene.dialog);
  await sees(scene.dialog, "needed files are missing: music/gone.wav");
  await scene.dialog.getByRole("checkbox").check();
  assert.equal(await scene.download("Download"), "a.pk3");
  assert.deepEqual(Object.keys(scene.contents("a.pk3")), ["maps/a.bsp", "textures/wall.tga"]);
});
