// Getting files from the user, by a dialog or by a drop.

import { h } from "../base/dom.js";
import { complain } from "../base/messages.js";

/** @import { Source } from "../base/types.js" */
/** @typedef {{name: string, file: File}} Upload The name includes the folders that came with it. */

/** What file managers leave in folders. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\.git\/.*)$/i;

/**
 * @param {{isFolder?: boolean, single?: boolean}} options
 * @returns {Promise<Upload[]>}
 */
export function chooseFiles({ isFolder, single }) {
  const input = h("input", { type: "file", multiple: !single, webkitdirectory: isFolder });
  return new Promise((resolve) => {
    input.addEventListener("cancel", () => resolve([]));
    input.addEventListener("change", () => {
      const uploads = [...(input.files ?? [])].map((file) => ({
        name: file.webkitRelativePath || file.name,
        file,
      }));
      resolve(uploads.filter(({ name }) => !isFolder || !LITTER.test(name)));
    });
    input.click();
  });
}

/**
 * @param {HTMLElement} target
 * @param {Source} source
 * @param {(uploads: Upload[]) => unknown} onDrop
 */
export function acceptDrops(target, source, onDrop) {
  target.addEventListener("dragover", ({ dataTransfer }) => {
    target.classList.toggle("dropping", source.canEdit && Boolean(dataTransfer?.types.includes("Files")));
  });
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", async ({ dataTransfer }) => {
    target.classList.remove("dropping");
    const items = [...(dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    if (items.length === 0) return;
    if (!source.canEdit) return complain(source.locked ?? "Editing is turned off by --read-only.");
    // The items must all be taken before the first wait, since the browser then empties the list.
    onDrop((await Promise.all(items.map(uploadsIn))).flat());
  });
}

/** @param {DataTransferItem} item */
function uploadsIn(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return walk(entry);
  return file ? [{ name: file.name, file }] : [];
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Upload[]>}
 */
async function walk(entry) {
  const name = entry.fullPath.slice(1);
  if (LITTER.test(name)) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ name, file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A folder comes in batches, and ends with an empty one.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(walk))));
  }
}
