// New pack, Save and Save As, with the questions that they may raise.

import { Failure, post } from "../base/api.js";
import { fill, h, select } from "../base/dom.js";
import { ask, field, meanwhile, noticeList, pathBox, tell } from "../base/messages.js";
import { go, outermost, refresh, samePlace } from "../base/route.js";
import { folderOf, formatOption, lastStep, placeName, size } from "../base/words.js";
import { chooseVersion } from "./clashes.js";
import { isUploading } from "./staging.js";

/** @import { Format, Session, Source } from "../base/types.js" */

/**
 * @param {string} folder
 * @param {Session} session
 */
export async function newPack(folder, session) {
  const box = pathBox("new.pak");
  const format = formatChoice(session);
  const place = () => ({ path: folder ? `${folder}/${box.value}` : box.value });
  const create = () => post("edit", { place: place(), action: "create", format: format.value || undefined });
  const body = [field("File name", box), field("Format", format, "Nothing is written until you save.")];
  if (await ask("New pack", body, ["Create"], create)) go({ place: place() });
}

/**
 * @param {Session} session
 * @param {() => unknown} [onChange]
 */
function formatChoice(session, onChange) {
  const writable = session.formats.filter(({ write }) => write);
  return select("Format", [["", "By the extension"], ...writable.map(formatOption)], "", onChange);
}

/**
 * Saves, and asks for each consent that the server finds missing. Says whether it saved.
 * @param {Source} source
 * @param {{path?: string, overwrite?: boolean, lossy?: boolean, warn?: boolean}} options
 * @returns {Promise<boolean>}
 */
async function write(source, options) {
  try {
    const saved = await meanwhile("Saving…", post("save", { ...source.scope, ...options }));
    tell(`Saved ${options.path ?? placeName(outermost(source.place), source.session)}, ${size(saved.size)}`);
    return true;
  } catch (error) {
    if (!(error instanceof Failure) || !["exists", "loss", "warning"].includes(error.reason)) throw error;
    if (error.reason === "exists") {
      const question = h("p", {}, `${error.message}. What it holds now will be gone.`);
      return (
        Boolean(await ask("Replace the file?", question, ["Replace"])) &&
        write(source, { ...options, overwrite: true })
      );
    }
    const lossy = error.reason === "loss";
    const title = lossy ? "Something would be lost" : "Before you save";
    const answer = await ask(title, noticeList(error.notices, error.noticeCount), ["Save anyway"]);
    return Boolean(answer) && write(source, { ...options, lossy, warn: false });
  }
}

let isSaving = false;

/** @param {Source} source */
export async function save(source) {
  if (isSaving) return;
  if (isUploading()) return tell("Files are still coming in. Save once they are listed.");
  if (!source.new && source.changes.length + source.other_changes.length === 0)
    return tell("There is nothing to save.");
  isSaving = true;
  try {
    if (await write(source, {})) await refresh();
  } catch (error) {
    if (!(error instanceof Failure) || error.reason === "stale") throw error;
    if (error.reason === "changed") await resolveConflict(source);
    else if (error.reason === "clash" && source.clashes.length > 0) await chooseVersion(source.clashes[0]);
    else
      await ask(
        "Nothing was saved",
        [h("p", {}, error.message), noticeList(error.notices, error.noticeCount)],
        [],
      );
  } finally {
    isSaving = false;
  }
}

/** @param {Source} source */
async function resolveConflict(source) {
  const [copy, reopen] = ["Save as…", "Reopen and reapply"];
  const body = h(
    "p",
    {},
    "Nothing was saved, and your changes are still staged. You can apply them to the pack as it is now and look again, or save your version under another name.",
  );
  const answer = await ask("The pack changed on disk", body, [copy, reopen]);
  if (answer === copy) await saveAs(source);
  else if (answer === reopen) await reapply(source);
  else refresh();
}

/** @param {Source} source */
export async function reapply({ place }) {
  await post("edit", { place, action: "reapply" });
  tell("Reopened. Check the changes, then save.");
  refresh();
}

/** @param {Source} source */
export async function saveAs(source) {
  const { place, session, format } = source;
  const name = placeName(place, session);
  const suggestion = format?.write ? name.replace(/(_dir)?\.[^.]*$|$/, "-copy$&") : `${name}.zip`;
  const box = pathBox(folderOf(place.path) + lastStep(suggestion));
  const hint = `A path under ${session.root}. Another extension converts the pack.`;
  const encoding = h("div", { class: "stack" });
  const target = formatChoice(session, offerCompressions);
  const level = h("input", { type: "number", min: 1, max: 22, placeholder: "The usual" });
  let compression = h("select");

  function offerCompressions() {
    const extension = box.value.split(".").at(-1)?.toLowerCase() ?? "";
    const fits = (/** @type {Format | null} */ it) =>
      it?.write && (target.value ? it.id === target.value : it.extensions.includes(extension));
    const methods = [format, ...session.formats].find(fits)?.compressions ?? [];
    /** @type {[string, string][]} */
    const options = methods.map((method) => [method, method]);
    compression = select(
      "Compression",
      [["", "The usual"], ["store", "None"], ...options],
      methods.length > 0 ? compression.value : "",
    );
    fill(encoding, methods.length > 0 && [field("Compression", compression), field("Level", level)]);
  }

  box.addEventListener("input", offerCompressions);
  offerCompressions();
  let isSaved = false;
  const options = () => ({
    path: box.value,
    format: target.value || undefined,
    compression: compression.value || undefined,
    level: (level.isConnected && level.valueAsNumber) || undefined,
    warn: true,
  });
  const act = async () => (isSaved = await write(source, options()));
  await ask("Save as", [field("File name", box, hint), field("Format", target), encoding], ["Save"], act);
  if (!isSaved) return;
  if (samePlace(place, { path: box.value })) refresh();
  else go({ place: { path: box.value } });
}
