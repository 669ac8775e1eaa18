import assert from "node:assert/strict";
import { eventually, isDrawn, mainScenario, scenario, sees, wad } from "./support.js";

const GREYS = Buffer.from(Array.from({ length: 768 * 14 }, (_, at) => Math.floor(at / 3) % 256));

/** @param {import("./support.js").Scene} scene */
function exportRuby(scene) {
  scene.copySample();
  scene.run("export", "id1/pak0.pak", "gfx/ruby.lmp", "-o", "out");
  return {
    png: scene.read("out/gfx/ruby.png"),
    ...JSON.parse(scene.run("show", "id1/pak0.pak", "gfx/ruby.lmp", "--json")).frames[0],
  };
}

mainScenario(
  "a dropped PNG is shown before and after, and gets the origin that is dragged",
  async (scene) => {
    const { page, dialog } = scene;
    const { png, width } = exportRuby(scene);
    scene.write({ "RUBYA0.png": png, "a.wad": wad([["PLAYPAL", GREYS]]) });
    await scene.browse("a.wad");
    await scene.row("PLAYPAL").waitFor();
    await scene.drop("RUBYA0.png");
    await dialog.getByLabel("Folder", { exact: true }).selectOption("sprites/");
    await sees(dialog, "This writes sprites/RUBYA0.");
    await isDrawn(dialog.getByAltText("Before"), width);
    await isDrawn(dialog.getByAltText("After"), width);
    await dialog.getByLabel("Drag the origin").hover();
    await page.mouse.down();
    const box = await dialog.getByAltText("After").boundingBox();
    assert(box);
    await page.mouse.move(box.x + (3 * box.width) / width, box.y + (5 * box.width) / width);
    await page.mouse.up();
    await dialog.getByLabel("Drag the origin").press("ArrowRight");
    await eventually(() => dialog.getByLabel("Origin x").inputValue(), "4");
    await scene.press("Convert", dialog);
    await scene.row("sprites/").waitFor();
    await scene.press("Save");
    await scene.staged.waitFor({ state: "detached" });
    const [frame] = JSON.parse(scene.run("show", "a.wad", "RUBYA0", "--json")).frames;
    assert.deepEqual([frame.width, frame.origin_x, frame.origin_y], [width, 4, 5]);
  },
);

scenario("a sound is converted, and a picture waits for a palette", async (scene) => {
  const { dialog } = scene;
  scene.write({
    "RUBY.png": exportRuby(scene).png,
    "mod/a.wad": wad([["A", "a"]]),
    "iwad/doom.wad": wad([["PLAYPAL", GREYS]]),
  });
  scene.run("extract", "id1/pak0.pak", "sound/jump.wav", "-o", "out");
  scene.write({ "DSJUMP.wav": scene.read("out/sound/jump.wav") });
  await scene.browse();
  await scene.press("mod");
  await scene.page.getByRole("link", { name: "a.wad" }).click();
  await scene.row("A").waitFor();
  await scene.drop("DSJUMP.wav");
  await eventually(
    () => dialog.getByLabel("After").evaluate((/** @type {HTMLAudioElement} */ audio) => audio.duration > 0),
    true,
  );
  await scene.press("Convert", dialog);
  await scene.row("DSJUMP").waitFor();
  await scene.drop("RUBY.png");
  await sees(dialog, "“Palette”");
  await scene.press("Palette", dialog);
  await dialog.getByLabel("File").fill("iwad/doom.wad");
  await scene.press("Use", dialog);
  await sees(dialog, "This writes RUBY.");
  await scene.press("Convert", dialog);
  await scene.showsRows("A", "DSJUMP", "RUBY");
});

scenario("a pack in a ZIP on a disk is stepped into, as the command lists it", async (scene) => {
  scene.pack("inner.pak", { "default.cfg": "at the bottom" });
  scene.pack("game.zip", { "pak0.pak": scene.read("inner.pak") });
  scene.write({ "files/GAME.ZIP": scene.read("game.zip") });
  scene.run("create", "disk.img", "files", "--format", "fat");
  /** @type {{name: string}[]} */
  const entries = JSON.parse(scene.run("list", "disk.img", "--recursive", "--json")).entries;
  const steps = entries.at(-1)?.name.split("::") ?? [];
  assert.equal(steps.length, 3);
  await scene.browse("disk.img");
  for (const step of steps) await scene.row(step).dblclick();
  await sees(scene.preview, "at the bottom");
});
