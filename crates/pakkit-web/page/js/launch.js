// Asking how a game is started.

import { get } from "./api.js";
import { h, select } from "./dom.js";
import { ask, field } from "./messages.js";
import { go } from "./route.js";
import { folderOf, lastStep } from "./words.js";

/** @import { DiskItem, Place, Session } from "./types.js" */

/**
 * @param {Place} place A folder, or a game whose settings are to be changed.
 * @param {Session} session
 * @param {string} [view] The tab to show it in.
 */
export async function openAsGame(place, session, view) {
  // Doom's game is a file, and so are its mods.
  const folder = place.game?.engine === "doom" ? folderOf(place.path).slice(0, -1) : place.path;
  /** @type {[DiskItem[], {engine: string | null}]} */
  const [items, guess] = await Promise.all([
    get("disk", { path: folder }),
    get("report", { report: "engine", place: { path: folder } }),
  ]);
  const wads = items.filter(({ format }) => format?.id === "doom-wad");
  const usual = place.game?.engine ?? guess.engine ?? (wads.length > 0 ? "doom" : undefined);
  const engine = select(
    "Engine",
    session.engines.map(({ id, title }) => [id, title]),
    usual,
    update,
  );
  const iwad = select(
    "IWAD",
    wads.map(({ path, name }) => [path, name]),
    place.path,
  );
  const base = h("input", {
    type: "text",
    value: place.game?.base,
    placeholder: "The engine's own, such as id1",
  });
  const mods = h("textarea", { rows: 3, spellcheck: "false" }, place.game?.mods?.join("\n"));
  const iwadField = h("div", {}, field("IWAD", iwad));
  const baseField = h("div", {}, field("Base folder", base));
  const candidates = h("p", { class: "hint" });

  function update() {
    const isDoom = engine.value === "doom";
    [iwadField.hidden, baseField.hidden] = [!isDoom, isDoom];
    const names = items.filter((item) => (isDoom ? item.format : item.is_folder)).map(({ name }) => name);
    candidates.textContent = `One to a line, in load order. Here: ${names.slice(0, 12).join(", ") || "none"}.`;
  }

  /** @returns {Place} */
  function chosen() {
    const isDoom = engine.value === "doom";
    const lines = mods.value.split("\n").map((line) => line.trim());
    const game = {
      engine: engine.value,
      mods: lines.filter(Boolean),
      base: (!isDoom && base.value.trim()) || undefined,
    };
    return { path: isDoom ? iwad.value : folder, game };
  }

  update();
  const note =
    place.game?.given &&
    h("p", { class: "hint" }, "What you choose here replaces the flags on the command line.");
  const body = [note, field("Engine", engine), iwadField, baseField, field("Mods", mods), candidates];
  const title = `Open ${lastStep(folder) || session.root} as a game`;
  const check = () => get("source", { place: chosen() });
  if (await ask(title, body, ["Open"], check)) go({ place: chosen(), view });
}
