import assert from "node:assert/strict";
import { eventually, scenario, sees, wad } from "./support.js";

/** @import { Scene } from "./support.js" */

/** @param {Scene} scene */
function packWithin(scene) {
  const inner = wad([["README", "a needle inside"]]);
  scene.pack("mod.pk3", {
    "maps/e1.wad": inner,
    "b10.txt": "ten bytes.",
    "b9.txt": "9",
    "sound/a.wav": "wave",
  });
}

scenario("a pack is picked and stepped through, with breadcrumbs, Back and reload", async (scene) => {
  const { page } = scene;
  packWithin(scene);
  await scene.browse();
  await page.getByRole("link", { name: "mod.pk3" }).click();
  await scene.showsRows("maps/", "sound/", "b10.txt", "b9.txt");
  await page.getByRole("treeitem", { name: "maps" }).click();
  await scene.row("maps/e1.wad").dblclick();
  await scene.row("README").click();
  await sees(scene.preview, "a needle inside");
  await page.reload();
  await sees(scene.preview, "a needle inside");
  const crumbs = page.getByRole("navigation", { name: "Breadcrumbs" });
  assert.deepEqual((await crumbs.getByRole("link").allTextContents()).slice(1), [
    "mod.pk3",
    "maps",
    "e1.wad",
  ]);
  await page.goBack();
  await scene.showsRows("maps/e1.wad");
  await scene.press("mod.pk3", crumbs);
  await scene.showsRows("maps/", "sound/", "b10.txt", "b9.txt");
});

scenario("rows are sorted, filtered, searched and mapped by size", async (scene) => {
  const { page } = scene;
  packWithin(scene);
  await scene.browse("mod.pk3");
  await scene.press("Sort by name");
  await scene.showsRows("maps/", "sound/", "b9.txt", "b10.txt");
  await page.getByLabel("Filter by name").pressSequentially("*.W");
  await scene.showsRows("maps/e1.wad", "sound/a.wav");
  await page.getByLabel("Kind", { exact: true }).selectOption("Sounds");
  await scene.showsRows("sound/a.wav");
  await page.getByLabel("Filter by name").fill("nowhere");
  await scene.press("Clear the filter");
  await scene.press("Size map");
  const area = async (/** @type {RegExp} */ name) => {
    const box = await page.getByRole("button", { name }).boundingBox();
    return box ? box.width * box.height : 0;
  };
  assert.equal(Math.round((await area(/^b10.txt/)) / (await area(/^b9.txt/))), 10);
  await scene.press("Search");
  await page.getByLabel("Search the contents").fill("NEEDLE");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "maps/e1.wad::README" }).click();
  await sees(scene.preview.locator("mark"), "a needle inside");
});

scenario("the keyboard alone gets everywhere", async (scene) => {
  const { keyboard } = scene.page;
  packWithin(scene);
  await scene.browse("mod.pk3");
  await scene.row("maps/").waitFor();
  for (const next of ["maps/e1.wad", "README"]) {
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await scene.showsRows(next);
  }
  await keyboard.press("Backspace");
  await scene.showsRows("maps/e1.wad");
  await keyboard.press("Backspace");
  await scene.row("b9.txt").waitFor();
  await keyboard.press("End");
  await keyboard.press("Shift+ArrowUp");
  await sees(scene.page, "2 of 4 selected");
  await keyboard.press("/");
  await keyboard.type("b9");
  await scene.showsRows("b9.txt");
});

scenario("of 100,000 entries only those on screen are fetched and drawn", async (scene) => {
  const { page } = scene;
  scene.write({ "large.wad": wad(Array.from({ length: 100_000 }, (_, at) => [`L${at}`, "x"])) });
  let fetched = 0;
  page.on("requestfinished", async (request) => {
    if (request.url().includes("api/rows")) fetched += 1;
  });
  await scene.browse("large.wad");
  await scene.row("L0").click();
  await page.keyboard.press("End");
  await scene.row("L99999").waitFor();
  assert((await page.getByRole("option").and(page.locator(".item")).count()) < 50);
  assert(fetched < 6, `${fetched} pages were fetched`);
  await sees(scene.preview, "#99999");
  await page.reload();
  await page.getByRole("option", { name: "L99999", selected: true }).waitFor();
});

scenario("thumbnails are fetched only when they come into view", async (scene) => {
  const flats = Array.from(
    { length: 900 },
    (_, at) => /** @type {[string, Buffer]} */ ([`F${at}`, Buffer.alloc(4096, at)]),
  );
  scene.write({
    "flats.wad": wad([["PLAYPAL", Buffer.alloc(768 * 14, 99)], ["F_START", ""], ...flats, ["F_END", ""]]),
  });
  let fetched = 0;
  scene.page.on("request", (request) => request.url().includes("api/content") && fetched++);
  await scene.browse("flats.wad");
  await scene.page.getByLabel("Kind", { exact: true }).selectOption("Pictures");
  await scene.press("Thumbnails");
  await scene.row("flats/F9").locator("img.crisp").waitFor();
  assert(fetched < 60, `${fetched} thumbnails were fetched`);
});

scenario("names and contents stay text", async (scene) => {
  const { page } = scene;
  const script = "<script>document.title = 'ran'</script>";
  scene.pack("odd.pak", {
    "page.html": script,
    "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`,
    x: "plain",
  });
  scene.run("rename", "odd.pak", "x", "<b>x</b>.txt");
  await scene.browse("odd.pak");
  for (const name of ["page.html", "logo.svg"]) {
    await scene.row(name).click();
    await sees(scene.preview.getByRole("heading"), name);
    await sees(scene.preview, script);
    assert.equal(await scene.download("Download"), name);
  }
  await page.getByLabel("Filter by name").fill("<b>");
  await scene.row("<b>x</b>.txt").click();
  await eventually(() => scene.row("<b>x</b>.txt").locator(".name").textContent(), "<b>x</b>.txt");
  await sees(scene.preview, "<b>x</b>.txt");
  await page.keyboard.press("Delete");
  await sees(scene.staged, "<b>x</b>.txt");
  assert.equal(await page.locator("b", { hasText: /^x$/ }).count(), 0);
  assert.equal(await page.title(), "• odd.pak – pakkit");
});

scenario("a selection is downloaded as a ZIP, repeated names included", async (scene) => {
  scene.write({
    "maps.wad": wad([
      ["A", "first"],
      ["B", "skipped"],
      ["A", "second"],
      ["..", "up"],
    ]),
  });
  await scene.browse("maps.wad");
  await scene.row("B").click();
  await scene.page.keyboard.press("Control+a");
  await scene.row("B").click({ modifiers: ["Control"] });
  const zip = await scene.download("Download as ZIP");
  assert.deepEqual(scene.contents(zip), { A: "first", "A~2": "second", ".%2E": "up" });
});

scenario("a damaged pack says what is wrong", async (scene) => {
  scene.write({ "cut.wad": wad([["A", "data"]]).subarray(0, 20) });
  await scene.browse();
  await scene.page.getByRole("link", { name: "cut.wad" }).click();
  await sees(scene.page, "cut short");
});
