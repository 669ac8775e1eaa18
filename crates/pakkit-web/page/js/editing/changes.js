// The list of staged changes at the foot of the page.

import { post } from "../base/api.js";
import { badge, button, h } from "../base/dom.js";
import { ask, noticeList } from "../base/messages.js";
import { go, link, outermost, refresh, samePlace } from "../base/route.js";
import { count, folderOf, placeName, placePath } from "../base/words.js";
import { stagedFindings } from "./checks.js";
import { clashList } from "./clashes.js";
import { reapply, save } from "./saving.js";

/** @import { ChangeInfo } from "../base/replies.js" */
/** @import { Session, Source } from "../base/types.js" */

/**
 * All that Save would write, in the packs around and within this one too, the oldest first.
 * @param {Source} source
 */
export const changesOf = (source) => [...source.changes, ...source.other_changes].sort((a, b) => a.id - b.id);

/** @param {Source} source */
export const isUnsaved = (source) => source.new || changesOf(source).length > 0;

/**
 * @param {Session} session
 * @param {Source} [source]
 */
export function changesBar(session, source) {
  const elsewhere = session.unsaved.filter(
    (place) => !source || !samePlace(outermost(place), outermost(source.place)),
  );
  const links = elsewhere.map((place) => h("a", { href: link({ place }) }, placePath(place, session)));
  return [
    links.length > 0 && h("div", { class: "banner caution" }, "Unsaved changes are waiting in", links),
    source && isUnsaved(source) && staged(source),
  ];
}

/** @param {Source} source */
function staged(source) {
  const [changes, { notices, notice_count, clashes }] = [changesOf(source), source];
  const { engine, findings } = stagedFindings(source);
  return h(
    "section",
    { class: "staged", "aria-label": "Staged changes" },
    h(
      "div",
      { class: "toolbar" },
      h("b", {}, changes.length > 0 ? count(changes.length, "staged change") : "A new pack"),
      source.changed_on_disk
        ? h("span", { class: "problem grow" }, "The pack has changed on disk since.")
        : h("span", { class: "faint grow" }, "Nothing is written until you save."),
      source.changed_on_disk && button("Reopen and reapply", () => reapply(source)),
      engine,
      button("Discard", () => discard(source)),
      button("Save", () => save(source), { primary: true, key: "Ctrl+S" }),
    ),
    h(
      "div",
      { class: "columns" },
      changes.length > 0 && h("ol", {}, changes.map((change) => item(source, change)).reverse()),
      h("div", {}, clashes.length > 0 && clashList(source), noticeList(notices, notice_count), findings),
    ),
  );
}

/**
 * @param {Source} source
 * @param {ChangeInfo} change
 */
function item(source, change) {
  const { verb, subject, problem, place } = change;
  const pack = h("a", { href: link({ place }) }, placeName(place, source.session));
  return h(
    "li",
    {},
    badge(verb, verb === "Add" ? "good" : verb === "Delete" ? "bad" : "plain"),
    h(
      "span",
      { class: "grow" },
      subject,
      !samePlace(place, source.place) && h("span", { class: "faint" }, " in ", pack),
      problem && h("span", { class: "problem" }, ` does not apply: ${problem}`),
    ),
    button(`Undo: ${verb} ${subject}`, () => undo(source, change), { icon: "undo", bare: true }),
  );
}

/**
 * @param {Source} source
 * @param {ChangeInfo} [change]
 */
export async function undo({ place }, change) {
  if (!change) return;
  await post("edit", { place, action: "undo", id: change.id });
  await refresh();
}

/** @param {Source} source */
async function discard(source) {
  const place = outermost(source.place);
  const body = h(
    "p",
    {},
    `${count(changesOf(source).length, "staged change")} will be forgotten. No file is touched.`,
  );
  if (
    !(await ask("Discard the changes?", body, ["Discard"], () => post("edit", { place, action: "discard" })))
  )
    return;
  if (source.new) go({ pick: folderOf(place.path).slice(0, -1) });
  else await refresh();
}
