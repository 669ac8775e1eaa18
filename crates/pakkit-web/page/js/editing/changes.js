// The list of staged changes at the foot of the page.

import { post } from "../base/api.js";
import { badge, button, h } from "../base/dom.js";
import { ask, noticeList } from "../base/messages.js";
import { go, link, refresh, samePlace } from "../base/route.js";
import { count, folderOf, placeName } from "../base/words.js";
import { reapply, save } from "./saving.js";

/** @import { Session, Source } from "../base/types.js" */

/**
 * @param {Session} session
 * @param {Source} [source]
 */
export function changesBar(session, source) {
  const elsewhere = session.unsaved.filter((place) => !samePlace(place, source?.place));
  const links = elsewhere.map((place) => h("a", { href: link({ place }) }, placeName(place, session)));
  return [
    links.length > 0 && h("div", { class: "banner caution" }, "Unsaved changes are waiting in", links),
    source && (source.new || source.changes.length > 0) && staged(source),
  ];
}

/** @param {Source} source */
function staged(source) {
  const { changes, notices, notice_count } = source;
  const item = (
    /** @type {Source["changes"][number]} */ { verb, subject, problem },
    /** @type {number} */ at,
  ) =>
    h(
      "li",
      {},
      badge(verb, verb === "Add" ? "good" : verb === "Delete" ? "bad" : "plain"),
      h(
        "span",
        { class: "name" },
        subject,
        problem && h("span", { class: "problem" }, ` does not apply: ${problem}`),
      ),
      button(`Undo: ${verb} ${subject}`, () => undo(source, at), { icon: "undo", bare: true }),
    );
  const unlisted = notice_count - notices.length;
  return h(
    "section",
    { class: "staged", "aria-label": "Staged changes" },
    h(
      "div",
      { class: "toolbar" },
      h("b", {}, changes.length > 0 ? count(changes.length, "staged change") : "A new pack"),
      h(
        "span",
        { class: "faint grow" },
        source.changed_on_disk ? "The pack has changed on disk since." : "Nothing is written until you save.",
      ),
      source.changed_on_disk && button("Reopen and reapply", () => reapply(source)),
      button("Discard", () => discard(source)),
      button("Save", () => save(source), { primary: true, key: "Ctrl+S" }),
    ),
    h(
      "div",
      { class: "columns" },
      changes.length > 0 && h("ol", {}, changes.map(item).reverse()),
      notices.length > 0 &&
        h("div", {}, noticeList(notices), unlisted > 0 && h("p", { class: "hint" }, `And ${unlisted} more.`)),
    ),
  );
}

/**
 * @param {Source} source
 * @param {number} position
 */
export async function undo(source, position) {
  await post("edit", { ...source.scope, action: "undo", position });
  refresh();
}

/** @param {Source} source */
async function discard({ place, changes, new: isNew }) {
  const body = h("p", {}, `${count(changes.length, "staged change")} will be forgotten. No file is touched.`);
  if (
    !(await ask("Discard the changes?", body, ["Discard"], () => post("edit", { place, action: "discard" })))
  )
    return;
  if (isNew) go({ pick: folderOf(place.path).slice(0, -1) });
  else refresh();
}
