// What can be done with the selected rows. Changes are only staged.

import { address, download, downloadEntry, get, post } from "../base/api.js";
import { h } from "../base/dom.js";
import { ask, complain, field, meanwhile, pathBox } from "../base/messages.js";
import { asAddress, refresh, remember } from "../base/route.js";
import { folderOf, lastStep, placeName } from "../base/words.js";
import { checkWhileTyping } from "./checks.js";
import { offerConversion } from "./importing.js";
import { stage } from "./staging.js";
import { chooseFiles } from "./uploads.js";

/** @import { RowSet } from "../files/rows.js" */
/** @import { Details, Source } from "../base/types.js" */
/** @import { Upload } from "./uploads.js" */

/**
 * Asks whether a folder that came alone is meant, or what is in it.
 * @param {Upload[]} uploads
 * @returns {Promise<Upload[]>}
 */
async function unwrap(uploads) {
  const top = uploads[0]?.name.match(/^[^/]*\//)?.[0];
  if (!top || !uploads.every(({ name }) => name.startsWith(top))) return uploads;
  const [contents, whole] = ["Add its contents", "Add the folder"];
  const { name } = uploads[0];
  const body = [
    h(
      "p",
      {},
      `With the folder, the names are like ${name}. With only its contents, like ${name.slice(top.length)}.`,
    ),
    h(
      "p",
      { class: "hint" },
      "A browser may leave out the links in a folder. Open the folder here and use Save as to be told of those.",
    ),
  ];
  const answer = await ask(`Add ${top}`, body, [contents, whole]);
  if (answer === contents) return uploads.map(({ name, file }) => ({ name: name.slice(top.length), file }));
  return answer ? uploads : [];
}

/**
 * @param {Source} source
 * @param {string} folder
 * @param {Upload[]} chosen
 */
export async function addFiles(source, folder, chosen) {
  const uploads = await unwrap(chosen);
  if (uploads.length === 0) return;
  // The same folder must give the same pack, whatever order the disk lists it in.
  const sorted = uploads.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const choice = await offerConversion(source, folder, sorted);
  if (choice !== "plain") return refresh();
  const files = sorted.map(({ name, file }) => ({ name, size: file.size }));
  await stage(
    source,
    { type: "add", folder, files },
    sorted.map(({ file }) => file),
  );
  refresh();
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function replaceEntry(source, rows) {
  const [[upload], row] = await Promise.all([chooseFiles({ single: true }), rows.single()]);
  if (!upload || !row || !("index" in row)) return;
  await stage(source, { type: "replace", index: row.index, size: upload.file.size }, [upload.file]);
  refresh();
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function renameRow(source, rows) {
  const row = await rows.single();
  if (!row) return;
  const box = pathBox("index" in row ? row.path : row.path.slice(0, -1));
  const change = () =>
    "index" in row
      ? { type: "rename", index: row.index, name: box.value }
      : { type: "rename-folder", from: row.path, to: box.value };
  const hint =
    "index" in row
      ? "Change the part before a / to move it. A closing / keeps its name."
      : "Just / moves what it holds to the top.";
  const body = [field("New name", box, hint), checkWhileTyping(source, box, change)];
  if (!(await ask(`Rename ${lastStep(row.path)}`, body, ["Rename"], () => stage(source, change())))) return;
  const path = box.value.replace(/\/$/, `/${lastStep(row.path)}`).replace(/^\//, "");
  if ("index" in row) remember({ entry: asAddress(path), folder: folderOf(path), text: undefined });
  refresh();
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function removeRows(source, rows) {
  const neighbour = await rows.neighbour();
  await stage(source, { type: "remove", selection: rows.selection() });
  remember({ entry: neighbour && "index" in neighbour ? asAddress(neighbour.path) : undefined });
  refresh();
}

/**
 * Moves the selected entry past the row above or below it.
 * @param {Source} source
 * @param {RowSet} rows
 * @param {1 | -1} step
 */
export async function nudgeRow(source, rows, step) {
  const [row, at] = [await rows.single(), rows.cursor + step];
  if (!rows.isInStoredOrder)
    return complain("Sort by position, with no filter, to move an entry step by step.");
  const neighbour = at >= 0 && at < rows.count && (await rows.fetch(at));
  if (row && "index" in row && neighbour && "index" in neighbour) await moveTo(source, rows, neighbour.index);
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function moveRows(source, rows) {
  const box = h("input", { type: "number", min: 0, max: source.count - 1, required: true, autofocus: true });
  const hint = "As in the # column. The first of the chosen entries gets it, and the others follow.";
  await ask("Move", field("New position", box, hint), ["Move"], () =>
    moveTo(source, rows, box.valueAsNumber),
  );
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 * @param {number} to
 */
async function moveTo(source, rows, to) {
  await stage(source, { type: "move", selection: rows.selection(), to });
  /** @type {Details | undefined} */
  const moved = await get("entry", { place: source.place, entry: `#${to}` }).catch(() => undefined);
  const row = await rows.single();
  remember(
    moved && row && "index" in row
      ? { entry: moved.address, folder: folderOf(moved.path) }
      : { entry: undefined },
  );
  await refresh();
}

/**
 * One entry as it is, and anything more as a ZIP.
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function downloadRows(source, rows) {
  const row = await rows.single();
  if (row && "index" in row) return downloadEntry(source.scope, row);
  const { id, left_out } = await meanwhile(
    "Building the ZIP…",
    post("zip", { ...source.scope, selection: rows.selection() }),
  );
  const name = lastStep(row?.path ?? rows.filter.folder) || placeName(source.place, source.session);
  download(address("zip", { id, name: `${name}.zip` }));
  if (left_out.length > 0) complain(`The ZIP lacks these links or devices: ${left_out.join(", ")}`);
}
