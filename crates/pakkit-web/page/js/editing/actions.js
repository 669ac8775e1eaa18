// What can be done with the selected rows. Changes are only staged.

import { address, download, post } from "../base/api.js";
import { ask, field, meanwhile, pathBox } from "../base/messages.js";
import { refresh, remember } from "../base/route.js";
import { count, folderOf, lastStep, placeName, size } from "../base/words.js";
import { chooseFiles } from "./uploads.js";

/** @import { RowSet } from "../files/rows.js" */
/** @import { Source } from "../base/types.js" */
/** @import { Upload } from "./uploads.js" */

/**
 * @param {Source} source
 * @param {object} change
 * @param {File[]} [files]
 */
async function stage(source, change, files = []) {
  const [total, limit] = [files.reduce((sum, file) => sum + file.size, 0), source.session.max_upload];
  if (total > limit) {
    const advice = "Raise it with --max-upload, or use `pakkit add`.";
    throw new Error(`${size(total)} is more than the upload limit of ${size(limit)}. ${advice}`);
  }
  const sent = post("edit", { ...source.scope, action: "stage", change }, files);
  await (files.length > 0
    ? meanwhile(`Taking in ${count(files.length, "file")}, ${size(total)}…`, sent)
    : sent);
}

/**
 * @param {Source} source
 * @param {string} folder
 * @param {Upload[]} uploads
 */
export async function addFiles(source, folder, uploads) {
  if (uploads.length === 0) return;
  // The same folder must give the same pack, whatever order the disk lists it in.
  const sorted = uploads.toSorted((a, b) => (a.name < b.name ? -1 : 1));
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
      : { type: "rename-folder", from: row.path, to: box.value.replace(/\/*$/, "/") };
  const body = field("New name", box, "Change the part before a / to move it to another folder.");
  if (!(await ask(`Rename ${lastStep(row.path)}`, body, ["Rename"], () => stage(source, change())))) return;
  if ("index" in row) remember({ entry: box.value, folder: folderOf(box.value), text: undefined });
  refresh();
}

/**
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function removeRows(source, rows) {
  const neighbour = await rows.neighbour();
  await stage(source, { type: "remove", selection: rows.selection() });
  remember({ entry: neighbour && "index" in neighbour ? neighbour.path : undefined });
  refresh();
}

/**
 * One entry as it is, and anything more as a ZIP.
 * @param {Source} source
 * @param {RowSet} rows
 */
export async function downloadRows(source, rows) {
  const row = await rows.single();
  if (row && "index" in row) return download(address("content", { ...source.scope, index: row.index }));
  const { id } = await meanwhile(
    "Building the ZIP…",
    post("zip", { ...source.scope, selection: rows.selection() }),
  );
  const name = lastStep(row?.path ?? rows.filter.folder) || placeName(source.place, source.session);
  download(address("zip", { id, name: `${name}.zip` }));
}
