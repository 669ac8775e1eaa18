import assert from "node:assert/strict";
import { eventually, isDrawn, scenario, sees, wad } from "./support.js";

scenario("a picture is zoomed with crisp pixels, and downloaded as PNG", async (scene) => {
  scene.copySample();
  await scene.browse("id1/pak0.pak::gfx/ruby.lmp");
  const { width } = JSON.parse(scene.run("show", "id1/pak0.pak", "gfx/ruby.lmp", "--json")).frames[0];
  const image = scene.preview.getByRole("img", { name: "gfx/ruby.lmp" });
  await isDrawn(image, width);
  await sees(scene.preview, "800%");
  await scene.press("Zoom in");
  assert.equal((await image.boundingBox())?.width, width * 12);
  assert.equal(await image.evaluate((element) => getComputedStyle(element).imageRendering), "pixelated");
  const png = await scene.download("PNG");
  await scene.browse(png);
  await isDrawn(scene.preview.getByRole("img", { name: png }), width);
});

scenario("an animation plays and steps, in the colours of the pack beside its own", async (scene) => {
  scene.copySample();
  scene.write({ "id1/pak2.pak": scene.read("moonlit/pak0.pak") });
  await scene.browse("id1/pak2.pak::progs/flame.spr");
  const { frames } = JSON.parse(scene.run("show", "id1/pak0.pak", "progs/flame.spr", "--json"));
  await scene.press("Next frame");
  await isDrawn(scene.preview.getByRole("img", { name: "Frame 1" }), frames[1].width);
  await scene.preview.getByLabel("Cycle").selectOption({ index: 0 });
  await sees(scene.preview, `1 / ${frames.length}`);
  await scene.press("Play");
  await eventually(async () => (await scene.preview.getByRole("slider").inputValue()) !== "0", true);
  assert.equal(scene.read(await scene.download("GIF")).toString("latin1", 0, 6), "GIF89a");
});

scenario("sounds play, also one that has to be converted", async (scene) => {
  const header = Buffer.from([3, 0, 0x11, 0x2b, 0x31, 0x2b, 0, 0]);
  scene.copySample();
  scene.write({ "sounds.wad": wad([["DSBEEP", Buffer.concat([header, Buffer.alloc(11025 + 32, 128)])]]) });
  for (const address of ["id1/pak0.pak::sound/jump.wav", "sounds.wad::DSBEEP"]) {
    await scene.browse(address);
    const player = scene.preview.getByLabel("Sound");
    await player.press("Space");
    await eventually(
      () => player.evaluate((/** @type {HTMLAudioElement} */ audio) => audio.currentTime > 0),
      true,
    );
  }
});

scenario("text is shown in the encoding that it has, and anything else as hex", async (scene) => {
  const binary = Buffer.alloc(5000, 1);
  binary.write("\xAB\xCDend", 0x1000, "latin1");
  scene.pack("a.pak", {
    "legacy.txt": Buffer.from("café\r\n", "latin1"),
    "marked.txt": "\uFEFFcafé",
    "wide.txt": Buffer.from("\uFEFFcafé", "utf16le"),
    "x.bin": binary,
  });
  await scene.browse("a.pak");
  for (const name of ["legacy.txt", "marked.txt", "wide.txt"]) {
    await scene.row(name).click();
    await sees(scene.preview.getByRole("heading"), name);
    await eventually(async () => (await scene.preview.locator("pre").textContent())?.trimEnd(), "café");
  }
  await scene.row("x.bin").click();
  await scene.preview.getByLabel("Offset").fill("0x1000");
  await scene.page.keyboard.press("Enter");
  await sees(scene.preview, /00001000 +ab cd 65 6e 64 01/);
});

scenario("a Starbound pak shows its metadata", async (scene) => {
  scene.pack("mod.pak", { _metadata: '{"name": "Glow", "requires": ["base"]}', "a.config": "{}" });
  await scene.browse("mod.pak");
  await sees(scene.preview, "Glow");
  await scene.preview.getByText("requires").click();
  await sees(scene.preview, "base");
});

scenario("a Sokoban solution is replayed to its end", async (scene) => {
  scene.write({ "tiny.sok": "Tiny\n\n######\n#@$ .#\n######\n\nSolution\nRR\n" });
  await scene.browse("tiny.sok");
  await scene.preview.getByRole("img", { name: "0 of 1 box on goals" }).waitFor();
  await scene.press("Play");
  await scene.preview.getByRole("img", { name: "1 of 1 box on goals" }).waitFor();
  await sees(scene.preview, "2 / 2");
});

scenario("a Baba Is You save shows its progress", async (scene) => {
  scene.write({ "0ba.ba": "[baba]\n7level=3\n8level=2\n[baba_prize]\ntotal=1\n7level=1\n" });
  await scene.browse("0ba.ba");
  await sees(scene.preview, "7level");
  assert.deepEqual(await scene.preview.locator(".progress dd").allTextContents(), ["1", "0", "0", "1"]);
});

scenario("a TR-DOS disk shows its catalogue and free space", async (scene) => {
  scene.pack("disk.trd", { "game.C": Buffer.alloc(600, 1) });
  await scene.browse("disk.trd");
  await sees(scene.page, "2,541 sectors free");
  await sees(scene.page.locator(".table-head"), "Sectors");
  assert((await scene.row("game.C").locator(".amount").allTextContents()).includes("3"));
});
