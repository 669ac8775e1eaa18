import assert from "node:assert/strict";
import { eventually, scenario, sees } from "./support.js";

/** @import { Scene } from "./support.js" */

const GAME = [".", "--engine", "quake", "--mod", "moonlit"];

/**
 * Waits for two pictures that stand side by side.
 * @param {Scene} scene
 */
async function seesTwoPictures(scene) {
  const images = scene.preview.locator(".board img.crisp");
  await eventually(() => images.count(), 2);
  const [left, right] = [await images.first().boundingBox(), await images.last().boundingBox()];
  assert(left && right && left.y === right.y && left.x < right.x);
}

scenario("the conflicts are those of the command, each with its copies side by side", async (scene) => {
  scene.copySample();
  /** @type {{conflicts: {path: string}[]}} */
  const { conflicts } = JSON.parse(scene.run("conflicts", ...GAME, "--json"));
  await scene.browse(...GAME);
  await scene.press("Conflicts");
  const lines = scene.page.locator(".rows > button");
  const paths = () =>
    lines.locator(".name").evaluateAll((all) => all.map((name) => name.firstChild?.textContent));
  await eventually(
    paths,
    conflicts.map(({ path }) => path),
  );
  await sees(lines.filter({ hasText: "sound/pickup.wav" }), "harmless");
  await lines.filter({ hasText: "gfx/orb.lmp" }).click();
  await seesTwoPictures(scene);
  assert.deepEqual(await scene.preview.locator("h3 a").allTextContents(), [
    "moonlit/pak0.pak",
    "id1/pak0.pak",
  ]);
  await scene.page.getByLabel("Show").selectOption("Only differing");
  await sees(scene.page, `${conflicts.length - 1} conflicts, 0 harmless`);
});

scenario("a game is opened from the picker, with its merged tree, load order and lint", async (scene) => {
  const { page } = scene;
  scene.copySample();
  await scene.browse();
  await scene.press("Open as a game…");
  await scene.dialog.getByLabel("Mods").fill("moonlit");
  await scene.press("Open");
  await scene.row("default.cfg").click();
  await sees(scene.preview, "sv_gravity 400");
  await sees(scene.preview.locator(".copies"), "moonlit/pak0.pak");
  await scene.press("Load order");
  await sees(page.locator(".finding"), "id1/pak3.pak");
  /** @type {{layers: {source: string}[]}} */
  const { layers } = JSON.parse(scene.run("order", ...GAME, "--json"));
  assert.deepEqual(
    await page.locator(".rows a .name").allTextContents(),
    layers.map(({ source }) => source),
  );
  await scene.press("Lint");
  await page.getByRole("heading", { name: "Lint" }).waitFor();
  await sees(page.locator(".finding"), "id1/pak3.pak");
});

scenario("two packs are compared, with pictures side by side", async (scene) => {
  scene.copySample();
  scene.write({ "id1/new.pak": scene.read("moonlit/pak0.pak") });
  await scene.browse("id1/new.pak");
  await scene.press("Compare");
  await scene.page.getByRole("link", { name: "pak0.pak" }).click();
  await sees(scene.page.getByRole("button", { name: "gfx/ruby.lmp" }), "removed");
  await scene.page.getByRole("button", { name: "gfx/orb.lmp changed" }).click();
  await seesTwoPictures(scene);
});
