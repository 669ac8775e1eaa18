// Getting files from the user, by a dialog or by a drop.

import { h } from "../base/dom.js";
import { complain } from "../base/messages.js";

/** @import { Source } from "../base/types.js" */
/** @typedef {{name: string, file: File}} Upload The name includes the folders that came with it. */

/** What file managers leave in folders. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\.git(\/.*)?)$/i;

/** @param {string[]} names */
function reportLeftOut(names) {
  const more = names.length > 8 ? ` and ${names.length - 8} more` : "";
  if (names.length > 0) complain(`Left out: ${names.slice(0, 8).join(", ")}${more}.`);
}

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
      const isLitter = (/** @type {Upload} */ { name }) => isFolder && LITTER.test(name);
      reportLeftOut([
        ...new Set(uploads.filter(isLitter).map(({ name }) => name.replace(/(\.git)\/.*/, "$1"))),
      ]);
      resolve(uploads.filter((upload) => !isLitter(upload)));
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
    if (!source.canEdit)
      return complain(
        source.locked ?? "Editing is turned off, since `pakkit browse` was started as read-only.",
      );
    // The items must all be taken before the first wait, since the browser then empties the list.
    /** @type {string[]} */
    const leftOut = [];
    const uploads = await Promise.all(items.map((item) => uploadsIn(item, leftOut)));
    reportLeftOut(leftOut);
    await onDrop(uploads.flat());
  });
}

/**
 * @param {DataTransferItem} item
 * @param {string[]} leftOut
 */
function uploadsIn(item, leftOut) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return walk(entry, leftOut);
  return file ? [{ name: file.name, file }] : [];
}

/**
 * @param {FileSystemEntry} entry
 * @param {string[]} leftOut
 * @returns {Promise<Upload[]>}
 */
async function walk(entry, leftOut) {
  const name = entry.fullPath.slice(1);
  const skip = (why = "") => (leftOut.push(name + why), []);
  if (LITTER.test(name)) return skip();
  if (entry.isFile) {
    return new Promise((resolve) =>
      /** @type {FileSystemFileEntry} */ (entry).file(
        (file) => resolve([{ name, file }]),
        () => resolve(skip(" (unreadable)")),
      ),
    );
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A folder comes in batches, and ends with an empty one.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.length > 0 ? found.flat() : skip("/ (an empty folder)");
    found.push(...(await Promise.all(batch.map((inner) => walk(inner, leftOut)))));
  }
}
