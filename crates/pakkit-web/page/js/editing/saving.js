// New pack, Save and Save As, with the questions that they may raise.

import { Failure, post } from "../base/api.js";
import { h, select } from "../base/dom.js";
import { ask, field, meanwhile, noticeList, pathBox, tell } from "../base/messages.js";
import { go, refresh, samePlace } from "../base/route.js";
import { folderOf, lastStep, placeName, size } from "../base/words.js";

/** @import { Session, Source } from "../base/types.js" */

/**
 * @param {string} folder
 * @param {Session} session
 */
export async function newPack(folder, session) {
  const box = pathBox("new.pak");
  const writable = session.formats.filter(({ write }) => write);
  const format = select("Format", [["", "By the extension"], ...writable.map(describe)], "");
  const place = () => ({ path: folder ? `${folder}/${box.value}` : box.value });
  const create = () => post("edit", { place: place(), action: "create", format: format.value || undefined });
  const body = [field("File name", box), field("Format", format, "Nothing is written until you save.")];
  if (await ask("New pack", body, ["Create"], create)) go({ place: place() });
}

/**
 * @param {Session["formats"][number]} format
 * @returns {[string, string]}
 */
const describe = ({ id, title, extensions }) => [id, `${title} (.${extensions[0]})`];

/**
 * Saves, and asks for each consent that the server finds missing. Says whether it saved.
 * @param {Source} source
 * @param {{path?: string, overwrite?: boolean, lossy?: boolean}} options
 * @returns {Promise<boolean>}
 */
async function write(source, options) {
  try {
    const saved = await meanwhile("Saving…", post("save", { ...source.scope, ...options }));
    tell(`Saved ${options.path ?? placeName(source.place, source.session)}, ${size(saved.size)}`);
    return true;
  } catch (error) {
    if (!(error instanceof Failure) || !["exists", "loss"].includes(error.reason)) throw error;
    if (error.reason === "exists") {
      const question = h("p", {}, `${error.message}. What it holds now will be gone.`);
      return (
        Boolean(await ask("Replace the file?", question, ["Replace"])) &&
        write(source, { ...options, overwrite: true })
      );
    }
    const answer = await ask("Something would be lost", noticeList(error.notices), ["Save anyway"]);
    return Boolean(answer) && write(source, { ...options, lossy: true });
  }
}

/** @param {Source} source */
export async function save(source) {
  if (!source.new && source.changes.length === 0) return tell("There is nothing to save.");
  try {
    if (await write(source, {})) refresh();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.reason === "changed") await resolveConflict(source, error);
    else await ask("Nothing was saved", [h("p", {}, error.message), noticeList(error.notices)], []);
  }
}

/**
 * @param {Source} source
 * @param {Failure} failure
 */
async function resolveConflict(source, failure) {
  const [copy, reopen] = ["Save as…", "Reopen and reapply"];
  const body = [
    h(
      "p",
      {},
      "Nothing was saved, and your changes are still staged. You can apply them to the pack as it is now and look again, or save your version under another name.",
    ),
    h("p", { class: "hint" }, failure.message),
  ];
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
  let isSaved = false;
  const act = async () => (isSaved = await write(source, { path: box.value }));
  await ask("Save as", field("File name", box, hint), ["Save"], act);
  if (!isSaved) return;
  if (samePlace(place, { path: box.value })) refresh();
  else go({ place: { path: box.value } });
}
