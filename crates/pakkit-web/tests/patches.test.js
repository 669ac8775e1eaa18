import assert from "node:assert/strict";
import { eventually, scenario, sees } from "./support.js";

scenario("each patch of a Starbound file shows what it changed, or why it failed", async (scene) => {
  const patch = (/** @type {string} */ path, /** @type {number} */ value) => [{ op: "replace", path, value }];
  scene.write({
    "g/assets/base/_metadata": '{"priority": -1}',
    "g/assets/base/player.config": '{"hp": 10}',
    "g/mods/a/player.config.patch": JSON.stringify(patch("/hp", 20)),
    "g/mods/b/_metadata": '{"priority": 1}',
    "g/mods/b/player.config.patch": JSON.stringify([patch("/hp", 30), patch("/gone", 1)]),
  });
  await scene.browse("g", "--engine", "starbound");
  await scene.press("Patches");
  await sees(scene.page, "1 shared value");
  const cards = scene.page.locator(".patch");
  await eventually(() => cards.locator("h3 a").allTextContents(), ["mods/a", "mods/b"]);
  assert.deepEqual(await cards.locator("del, ins").allTextContents(), ["10", "20", "20", "30"]);
  await sees(cards.first(), "Also written by mods/b");
  await sees(cards.last(), 'no "gone"');
  assert.deepEqual(JSON.parse((await scene.page.locator(".patched pre").textContent()) ?? ""), { hp: 30 });
});
