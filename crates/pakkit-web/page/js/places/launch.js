// Asking how a game is started. The engines and their settings come from the server.

import { get } from "../base/api.js";
import { fill, h, select } from "../base/dom.js";
import { ask, field } from "../base/messages.js";
import { go } from "../base/route.js";
import { capitalised, engineOf, folderOf, lastStep } from "../base/words.js";

/** @import { EngineInfo, GameChoice, Guess, SettingInfo, System } from "../base/replies.js" */
/** @import { DiskItem, Place, Session } from "../base/types.js" */

/** @type {[System | "", string][]} */
const SYSTEMS = [
  ["", "This one"],
  ["linux", "Linux"],
  ["macos", "macOS"],
  ["windows", "Windows"],
];

/** @param {{value: string}} box */
const linesIn = ({ value }) => value.split("\n").flatMap((line) => line.trim() || []);

/**
 * @param {Place} place A folder, or a game whose settings are to be changed.
 * @param {Session} session
 * @param {string} [view] The tab to show it in.
 */
export async function openAsGame(place, session, view) {
  const folder = engineOf(place, session)?.game_file ? folderOf(place.path).slice(0, -1) : place.path;
  /** @type {[DiskItem[], Guess]} */
  const [items, guess] = await Promise.all([
    get("disk", { path: folder }),
    get("report", { report: "engine", place: { path: folder } }),
  ]);
  const usual = place.game?.engine ?? guess.engine ?? guess.games[0]?.[0];
  /** @type {[string, string][]} */
  const titles = session.engines.map(({ id, title }) => [id, title]);
  const engine = select("Engine", usual ? titles : [["", "Choose one"], ...titles], usual, update);
  engine.required = true;
  const mods = h("textarea", { rows: 3, spellcheck: "false" }, place.game?.mods?.join("\n"));
  const host = select("System", SYSTEMS, place.game?.host ?? "");
  const details = h("div", { class: "stack" });
  let chosen = () => place;

  function update() {
    const info = session.engines.find(({ id }) => id === engine.value);
    if (!info) return fill(details);
    const game = info.game_file ? gameFile(info, items, guess, place) : baseFolder(info, folder, place);
    const settings = info.settings.map((setting) => settingControl(setting, place.game));
    const names = items
      .filter((item) => (info.game_file ? item.format : item.is_folder))
      .map(({ name }) => name);
    const candidates = `One to a line, in load order. Here: ${names.slice(0, 12).join(", ") || "none"}.`;
    chosen = () => ({
      path: game.path(),
      game: {
        engine: info.id,
        mods: linesIn(mods),
        base: game.base(),
        host: /** @type {System | ""} */ (host.value) || undefined,
        settings: settings.flatMap(({ values }) => values()),
        given: false,
      },
    });
    return fill(
      details,
      game.element,
      field("Mods", mods, candidates),
      settings.map(({ element }) => element),
      field("System", host, "Where the game runs decides whether letter case matters."),
    );
  }

  update();
  const title = `Open ${lastStep(folder) || session.root} as a game`;
  const check = () => get("source", { place: chosen() });
  if (await ask(title, [field("Engine", engine), details], ["Open"], check)) go({ place: chosen(), view });
}

/**
 * The control for a game that is one file. Those that the engine takes for a game come first.
 * @param {EngineInfo} engine
 * @param {DiskItem[]} items
 * @param {Guess} guess
 * @param {Place} place
 */
function gameFile({ id, game_file }, items, guess, place) {
  const games = guess.games.flatMap(([engine, path]) => (engine === id ? path : []));
  const paths = new Set([...games, ...items.flatMap(({ format, path }) => (format ? path : []))]);
  /** @type {[string, string][]} */
  const options = [...paths].map((path) => [path, lastStep(path)]);
  const label = game_file ?? "";
  const file = select(label, games.length > 0 ? options : [["", "Choose one"], ...options], place.path);
  file.required = true;
  return { element: field(label, file), path: () => file.value, base: () => null };
}

/**
 * @param {EngineInfo} engine
 * @param {string} folder
 * @param {Place} place
 */
function baseFolder({ base }, folder, place) {
  const box = h("input", { type: "text", value: place.game?.base, placeholder: base ?? "The engine's own" });
  return { element: field("Base folder", box), path: () => folder, base: () => box.value.trim() || null };
}

/**
 * @param {SettingInfo} setting
 * @param {GameChoice} [game]
 * @returns {{element: import("../base/dom.js").Child, values: () => [string, string][]}}
 */
function settingControl({ id, label, description, value_name, is_repeatable }, game) {
  const given = (game?.settings ?? []).flatMap(([own, value]) => (own === id ? [value] : []));
  if (!value_name) {
    const box = h("input", { type: "checkbox", checked: given.length > 0 });
    const text = h("span", {}, `${label} `, h("span", { class: "hint" }, capitalised(description)));
    return {
      element: h("label", { class: "check" }, box, text),
      values: () => (box.checked ? [[id, ""]] : []),
    };
  }
  const box = is_repeatable
    ? h("textarea", { rows: 2, placeholder: value_name, spellcheck: "false" }, given.join("\n"))
    : h("input", { type: "text", placeholder: value_name, value: given[0] });
  const hint = `${capitalised(description)}.${is_repeatable ? " One to a line." : ""}`;
  return { element: field(label, box, hint), values: () => linesIn(box).map((value) => [id, value]) };
}
