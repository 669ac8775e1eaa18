import assert from "node:assert/strict";
import { eventually, scenario, sees, wad } from "./support.js";

/** @import { Scene } from "./support.js" */

/**
 * @param {Scene} scene
 * @param {string} path
 * @param {string} name
 */
async function rename(scene, path, name) {
  await scene.row(path).click();
  await scene.page.keyboard.press("F2");
  await scene.dialog.getByLabel("New name").fill(name);
  await scene.page.keyboard.press("Enter");
}

/** @param {Scene} scene */
async function save(scene) {
  await scene.press("Save");
  await scene.staged.waitFor({ state: "detached" });
}

scenario("dropped files and edits are staged, undone, saved and found by the command", async (scene) => {
  scene.pack("a.pak", {
    "gone.txt": "1",
    "kept.txt": "2",
    "old.txt": "3",
    "stale.txt": "4",
    "src/x.txt": "5",
  });
  scene.write({
    "in/new.txt": "new",
    "in/maps/deep/e1.ent": "ent",
    "in/maps/.DS_Store": "",
    "in/fresh": "fresh",
  });
  const before = scene.read("a.pak");
  await scene.browse("a.pak");
  await scene.drop("in/new.txt", "in/maps");
  await scene.row("maps/").waitFor();
  await rename(scene, "old.txt", "renamed.txt");
  await scene.row("renamed.txt").waitFor();
  await rename(scene, "src/", "lib");
  await scene.row("lib/").waitFor();
  for (const name of ["kept.txt", "gone.txt"]) {
    await scene.row(name).click();
    await scene.press("Delete");
    await scene.row(name).waitFor({ state: "detached" });
  }
  await scene.press("Undo: Delete kept.txt");
  await scene.row("kept.txt").waitFor();
  await scene.row("stale.txt").click();
  const [chooser] = await Promise.all([scene.page.waitForEvent("filechooser"), scene.press("Replace")]);
  await chooser.setFiles(`${scene.folder}/in/fresh`);
  await sees(scene.preview, "fresh");
  await sees(scene.staged, "5 staged changes");
  assert.deepEqual(scene.read("a.pak"), before);
  await save(scene);
  assert.deepEqual(scene.contents("a.pak"), {
    "kept.txt": "2",
    "renamed.txt": "3",
    "lib/x.txt": "5",
    "stale.txt": "fresh",
    "maps/deep/e1.ent": "ent",
    "new.txt": "new",
  });
});

scenario("a new pack shows what its format cannot hold, and is saved once that is mended", async (scene) => {
  scene.write({ FARTOOLONG: "lump" });
  await scene.browse();
  await scene.press("New pack…");
  await scene.dialog.getByLabel("File name").fill("new.wad");
  await scene.press("Create");
  await sees(scene.page, "Drop files or folders here");
  await scene.drop("FARTOOLONG");
  await sees(scene.staged, "violation");
  await scene.press("Save");
  await sees(scene.dialog, "Nothing was saved");
  await scene.press("Close");
  await rename(scene, "FARTOOLONG", "SHORT");
  await scene.row("SHORT").waitFor();
  await save(scene);
  assert.deepEqual(scene.contents("new.wad"), { SHORT: "lump" });
});

scenario("a save is refused if the pack changed on disk, and the changes are kept", async (scene) => {
  scene.pack("a.pak", { "old.txt": "old" });
  scene.write({ "mine.txt": "mine", "theirs.txt": "theirs" });
  await scene.browse("a.pak");
  await scene.drop("mine.txt");
  await scene.row("mine.txt").waitFor();
  scene.run("add", "a.pak", "theirs.txt");
  await scene.press("Save");
  await sees(scene.dialog, "The pack changed on disk");
  assert.deepEqual(scene.contents("a.pak"), { "old.txt": "old", "theirs.txt": "theirs" });
  await sees(scene.staged, "mine.txt");
  await scene.press("Reopen and reapply", scene.dialog);
  await scene.showsRows("old.txt", "theirs.txt", "mine.txt");
  await save(scene);
  assert.deepEqual(scene.contents("a.pak"), { "old.txt": "old", "theirs.txt": "theirs", "mine.txt": "mine" });
});

scenario("Save As converts, and asks before it replaces a file", async (scene) => {
  scene.pack("a.pak", { "a.txt": "a" });
  scene.write({ "b.pk3": "in the way" });
  await scene.browse("a.pak");
  await scene.press("Save as…");
  await scene.dialog.getByLabel("File name").fill("../b.pk3");
  await scene.press("Save", scene.dialog);
  await sees(scene.dialog, "leads out of");
  await scene.dialog.getByLabel("File name").fill("b.pk3");
  await scene.press("Save", scene.dialog);
  await sees(scene.dialog, "exists already");
  assert.equal(scene.read("b.pk3").toString(), "in the way");
  await scene.press("Replace", scene.dialog);
  await eventually(() => scene.page.title(), "b.pk3 – pakkit");
  assert.equal(JSON.parse(scene.run("list", "b.pk3", "--json")).format, "zip");
  assert.deepEqual(scene.contents("b.pk3"), { "a.txt": "a" });
});

scenario("a nested pack is edited, with a warning on leaving before it is saved", async (scene) => {
  scene.pack("mod.pk3", {
    "e1.wad": wad([
      ["A", "first"],
      ["B", "b"],
      ["A", "second"],
    ]),
  });
  await scene.browse("mod.pk3::e1.wad");
  await scene.row("A").first().click();
  await scene.page.keyboard.press("Delete");
  await scene.showsRows("B", "A");
  /** @type {string[]} */
  const warnings = [];
  scene.page.on("dialog", (dialog) => (warnings.push(dialog.type()), dialog.accept()));
  await scene.page.reload();
  await save(scene);
  await scene.page.reload();
  assert.deepEqual(warnings, ["beforeunload"]);
  assert.deepEqual(scene.contents("mod.pk3::e1.wad"), { B: "b", A: "second" });
});

scenario("a read-only page offers no edits", async (scene) => {
  scene.pack("a.pak", { "a.txt": "a" });
  await scene.browse("a.pak", "--read-only");
  await scene.row("a.txt").click();
  await scene.drop("a.pak");
  await sees(scene.page, "Editing is turned off");
  assert.equal(await scene.page.getByRole("button", { name: /Add|Delete|Rename|Save/ }).count(), 0);
});
