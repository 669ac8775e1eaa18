// The page follows the disk, changes just what it says, and tells what the command tells.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { eventually, mainScenario, scenario, sees, wad } from "./support.js";

/** @import { Scene } from "./support.js" */

const GAME = [".", "--engine", "quake", "--mod", "mod"];

/** @param {Scene} scene */
function smallGame(scene) {
  for (const folder of ["id1", "mod"]) mkdirSync(`${scene.folder}/${folder}`);
  scene.pack("id1/pak0.pak", { "gfx/pop.lmp": "x", "a.cfg": "same\nbind w jump\nsame", "b.cfg": "base" });
  scene.pack("mod/pak0.pak", { "a.cfg": "same\nbind w duck\nsame", "c.cfg": "first build" });
}

/** @param {Scene} scene */
async function save(scene) {
  await scene.press("Save");
  await scene.staged.waitFor({ state: "detached" });
}

/**
 * @param {Scene} scene
 * @param {string} pack
 */
function lumpsOf(scene, pack) {
  /** @type {{name: string, index: number}[]} */
  const entries = JSON.parse(scene.run("list", pack, "--json")).entries;
  return entries.map(({ name, index }) => `${name}=${scene.run("cat", pack, `#${index}`)}`);
}

mainScenario("a game follows a pack that is rebuilt under it, and keeps the user's place", async (scene) => {
  const { page } = scene;
  smallGame(scene);
  await scene.browse(...GAME);
  await sees(page, "As Quake sees it, with mod");
  await page.getByLabel("Filter by name").fill("c.cfg");
  await scene.showsRows("c.cfg");
  await scene.row("c.cfg").click();
  await sees(scene.preview, "first build");
  scene.rebuild("mod/pak0.pak", {
    "0.cfg": "takes the old offsets",
    "a.cfg": "same\nbind w duck\nsame",
    "c.cfg": "second build",
  });
  await sees(scene.preview, "second build");
  await scene.showsRows("c.cfg");

  await scene.press("Conflicts");
  await sees(page.locator(".overrides tr", { hasText: "mod/pak0.pak" }), "1 file");
  await sees(scene.preview.locator("del"), "bind w jump");
  await sees(scene.preview.locator("ins"), "bind w duck");
  scene.rebuild("mod/pak0.pak", { "c.cfg": "third build" });
  await sees(page, "No file hides another");
  scene.write({ "mod/pak0.pak": scene.read("mod/pak0.pak").subarray(0, 30) });
  await sees(page, "Not everything was checked");
  assert.equal(await page.locator(".icon-check").count(), 0);

  await scene.press("Lint");
  await sees(page.locator(".finding"), "mod/pak0.pak");
  scene.rebuild("mod/pak0.pak", { "c.cfg": "fourth build" });
  await sees(page, "Nothing here should fail");
  await scene.press("Files");
  await sees(scene.preview, "fourth build");
  await scene.showsRows("c.cfg");
});

mainScenario("a clash shows both versions, and no save passes until each is settled", async (scene) => {
  scene.pack("a.zip", { "a.txt": "old", "b.txt": "old", "c.txt": "old" });
  scene.write({ "mine/a.txt": "my a", "mine/new.txt": "my new" });
  await scene.browse("a.zip");
  await scene.row("b.txt").click();
  await scene.press("Delete");
  await sees(scene.staged, "b.txt");
  await scene.drop("mine/a.txt", "mine/new.txt");
  await sees(scene.staged, "new.txt, and replace a.txt");
  const theirs = { "a.txt": "their a", "b.txt": "their b", "c.txt": "their c", "new.txt": "their new" };
  scene.rebuild("a.zip", theirs);
  await scene.press("Reopen and reapply");
  await sees(scene.staged, "Another program changed 3 entries");
  await scene.press("Save");
  await sees(scene.dialog, "You delete it");
  assert.deepEqual(scene.contents("a.zip"), theirs);
  await scene.press("Keep theirs", scene.dialog);
  for (const [left, name, answer] of [
    ["2 entries", "a", "Keep mine"],
    ["1 entry", "new", "Keep theirs"],
  ]) {
    await sees(scene.staged, `Another program changed ${left}`);
    await scene.staged.getByRole("button", { name: "Compare and choose" }).first().click();
    await sees(scene.dialog.locator("del"), `their ${name}`);
    await sees(scene.dialog.locator("ins"), `my ${name}`);
    await scene.press(answer, scene.dialog);
  }
  await scene.staged.getByRole("group", { name: "Clashes" }).waitFor({ state: "detached" });
  await save(scene);
  assert.deepEqual(scene.contents("a.zip"), { ...theirs, "a.txt": "my a" });
});

mainScenario("edits in a WAD and around it are undone in any order, and saved together", async (scene) => {
  const inner = wad([
    ["DEH", "1"],
    ["DEH", "2"],
    ["DEH", "3"],
    ["LAST", "4"],
  ]);
  scene.pack("mod.pk3", { "e1.wad": inner, "gone.txt": "" });
  await scene.browse("mod.pk3");
  await scene.row("gone.txt").click();
  await scene.press("Delete");
  await scene.showsRows("e1.wad");
  await scene.row("e1.wad").click();
  await scene.page.keyboard.press("Enter");
  await scene.row("DEH").first().click();
  await scene.press("Delete");
  await scene.showsRows("DEH", "DEH", "LAST");
  await scene.row("DEH").first().click();
  await scene.press("Rename");
  await scene.dialog.getByLabel("New name").fill("SECOND");
  await scene.press("Rename", scene.dialog);
  await scene.showsRows("SECOND", "DEH", "LAST");
  await scene.press("Undo: Delete DEH");
  await scene.showsRows("DEH", "SECOND", "DEH", "LAST");
  await scene.row("LAST").click();
  await scene.press("Move up");
  await scene.showsRows("DEH", "SECOND", "LAST", "DEH");
  await scene.page.keyboard.press("Alt+ArrowUp");
  await scene.showsRows("DEH", "LAST", "SECOND", "DEH");
  await sees(scene.staged, "3 staged changes");
  await scene.staged.getByRole("button", { name: "Save", exact: true }).dblclick();
  await scene.staged.waitFor({ state: "detached" });
  assert.equal(await scene.page.getByRole("dialog").count(), 0);
  assert.deepEqual(lumpsOf(scene, "mod.pk3::e1.wad"), ["DEH=1", "LAST=4", "SECOND=2", "DEH=3"]);
  assert.deepEqual(Object.keys(scene.contents("mod.pk3")), ["e1.wad"]);
});

scenario("a map is renamed as a folder, and a deleted lump's successor takes its place", async (scene) => {
  scene.write({
    THINGS: "new",
    "a.wad": wad([
      ["MAP01", ""],
      ["THINGS", "old"],
      ["LINEDEFS", "l"],
      ["END", "e"],
    ]),
  });
  await scene.browse("a.wad::MAP01/THINGS");
  await scene.press("Delete");
  await scene.press("Go to the top");
  await scene.row("END").waitFor();
  await scene.drop("THINGS");
  await scene.row("MAP01/").click();
  await scene.press("Rename");
  await scene.dialog.getByLabel("New name").fill("MAP07");
  await scene.press("Rename", scene.dialog);
  await scene.showsRows("MAP07/", "END");
  await save(scene);
  assert.deepEqual(lumpsOf(scene, "a.wad").slice(1), ["THINGS=new", "LINEDEFS=l", "END=e"]);
});

scenario("a name is checked as it is typed, and a drop says what it leaves out", async (scene) => {
  smallGame(scene);
  scene.write({ "in/maps/e1.ent": "" });
  mkdirSync(`${scene.folder}/in/hollow`);
  await scene.browse();
  await scene.press("mod");
  await scene.page.getByRole("link", { name: "pak0.pak" }).click();
  await scene.row("c.cfg").click();
  await scene.press("Rename");
  await scene.dialog.getByLabel("New name").fill("maps\\c.cfg");
  await sees(scene.dialog.getByRole("status"), "so this is never found");
  await scene.dialog.getByLabel("New name").fill("x".repeat(60));
  await sees(scene.dialog.getByRole("status"), "the name has 60 bytes");
  await scene.press("Cancel");
  await scene.drop("in");
  await sees(scene.page, "Left out: in/hollow/ (an empty folder)");
  await scene.press("Add its contents");
  await scene.showsRows("maps/", "a.cfg", "c.cfg");
});

scenario("Save as offers every format, and shows the command's warnings first", async (scene) => {
  scene.write({
    "a.wad": wad([
      ["MAP01", ""],
      ["THINGS", "t"],
      ["LINEDEFS", "l"],
    ]),
  });
  await scene.browse("a.wad");
  await scene.press("Save as…");
  await scene.dialog.getByLabel("File name").fill("b.dat");
  await scene.dialog.getByLabel("Format").selectOption("zip");
  await scene.dialog.getByLabel("Compression").selectOption("store");
  await scene.press("Save", scene.dialog);
  await sees(scene.dialog, "has no maps or marker ranges");
  assert.throws(() => scene.read("b.dat"));
  await scene.press("Save anyway");
  await eventually(() => scene.page.title(), "b.dat – pakkit");
  assert.equal(JSON.parse(scene.run("list", "b.dat", "--json")).format, "zip");
});

scenario("damage fails a download aloud, and earns a comparison no tick", async (scene) => {
  const { page } = scene;
  scene.write({ "files/a.txt": "intact", "files/b.txt": "intact too" });
  scene.run("create", "good.zip", "files", "--compression", "store");
  scene.write({
    "bad.zip": Buffer.from(scene.read("good.zip").toString("latin1").replace("intact", "broken"), "latin1"),
  });
  const server = await scene.browse("bad.zip");
  await scene.row("a.txt").click();
  await page.keyboard.press("d");
  await sees(page.getByRole("alert"), /a\.txt.*(checksum|CRC)/);
  await scene.press("Dismiss");
  await page.getByRole("listbox").press("Control+a");
  await scene.press("Download as ZIP");
  await sees(page.getByRole("alert"), /a\.txt.*(checksum|CRC)/);
  await scene.press("Compare");
  await scene.press("Compare with this folder");
  await page.getByRole("button", { name: "a.txt" }).first().waitFor();
  await page.goto(`${server.url}#place={"path":"bad.zip"}&view=compare&other={"path":"files"}`);
  await sees(page, "Not everything was compared");
  scene.write({ "bad.zip": scene.read("good.zip") });
  await sees(page, "No entry differs");
  await server.stop();
  await sees(page.locator("#lost:visible"), "does not answer");
});

mainScenario(
  "a search reaches hidden copies, lands on its hit, and is not run again by Back",
  async (scene) => {
    const { page } = scene;
    smallGame(scene);
    const binary = Buffer.concat([Buffer.alloc(300_000), Buffer.from("needle"), Buffer.alloc(9)]);
    const long = Buffer.from(`${"filler line\n".repeat(20_000)}caf\xE9 needle\n`, "latin1");
    scene.pack("id1/pak1.pak", { "c.cfg": long, "in.wad": wad([["DATA", binary]]) });
    let searches = 0;
    page.on("request", (request) => /api\/report.*search/.test(request.url()) && searches++);
    await scene.browse(...GAME);
    await scene.press("Search");
    await page.getByLabel("Search the contents").fill("café");
    await page.keyboard.press("Enter");
    await scene.press("Search the hidden copies too");
    await page.getByRole("link", { name: /c\.cfg.*id1\/pak1\.pak.*hidden/ }).click();
    await sees(scene.preview.locator("mark"), "café needle");
    await page.evaluate(() => history.back());
    await sees(page, "1 match");
    assert.equal(searches, 2);
    await page.getByLabel("Search the contents").fill("needle");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "in.wad::DATA" }).click();
    await sees(scene.preview.locator(".letters mark"), "needle");
    await sees(page.getByRole("navigation", { name: "Breadcrumbs" }), "in.wad");
  },
);

scenario(
  "selection and scrolling outlast a tab, a layout and a reload, and tiles act on themselves",
  async (scene) => {
    const { page } = scene;
    const small = Array.from({ length: 3000 }, (_, at) => /** @type {[string, string]} */ ([`L${at}`, "x"]));
    scene.write({ "a.wad": wad([["#1", "named so"], ["BIG", "x".repeat(3000)], ...small]) });
    await scene.browse("a.wad");
    await scene.row("#1").click();
    await sees(scene.preview, "named so");
    await page.reload();
    await sees(scene.preview, "named so");
    await page.keyboard.press("End");
    await page.keyboard.press("Shift+ArrowUp");
    await sees(page, "2 of 3,002 selected");
    for (const step of ["Search", "Files", "Thumbnails", "Table"]) await scene.press(step);
    await page.reload();
    await page.getByRole("option", { name: "L2998", selected: true }).waitFor();
    await sees(page, "2 of 3,002 selected");

    await scene.press("Size map");
    await page.getByRole("button", { name: "3,001 smaller ones" }).waitFor();
    await page.getByRole("button", { name: /^BIG/ }).click();
    await scene.press("Delete");
    await scene.staged.getByRole("button", { name: "Undo: Delete BIG", exact: true }).waitFor();
    await page.setViewportSize({ width: 380, height: 700 });
    const overflow = () =>
      [...document.querySelectorAll("html, header, main, footer")].map(
        (it) => it.scrollWidth - it.clientWidth,
      );
    await eventually(() => page.evaluate(overflow), [0, 0, 0, 0]);
  },
);
