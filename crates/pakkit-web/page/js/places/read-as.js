// Naming a file's format where its contents do not tell, and asking for its deleted entries.

import { get } from "../base/api.js";
import { h, select } from "../base/dom.js";
import { ask, field } from "../base/messages.js";
import { go } from "../base/route.js";
import { formatOption, lastStep } from "../base/words.js";

/** @import { Place, Session } from "../base/types.js" */

/**
 * @param {Place} place
 * @param {Session} session
 */
export async function readAs(place, session) {
  const format = select(
    "Read as",
    [["", "What its contents show"], ...session.formats.map(formatOption)],
    place.format,
  );
  const deleted = h("input", { type: "checkbox", checked: place.deleted });
  const chosen = () => ({
    path: place.path,
    format: format.value || undefined,
    deleted: deleted.checked || undefined,
  });
  const body = [
    field("Read as", format),
    h("label", { class: "check" }, deleted, "Show deleted files, if the format keeps them"),
  ];
  const check = () => get("source", { place: chosen() });
  if (await ask(`Open ${lastStep(place.path)}`, body, ["Open"], check)) go({ place: chosen() });
}
