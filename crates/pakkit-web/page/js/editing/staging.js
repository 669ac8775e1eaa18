// Sending one change to the server.

import { post } from "../base/api.js";
import { meanwhile } from "../base/messages.js";
import { count, size } from "../base/words.js";

/** @import { Source } from "../base/types.js" */

let uploads = 0;

export const isUploading = () => uploads > 0;

/**
 * @param {Source} source
 * @param {object} change
 * @param {File[]} [files]
 */
export async function stage(source, change, files = []) {
  const [total, limit] = [files.reduce((sum, file) => sum + file.size, 0), source.session.max_upload];
  if (total > limit) {
    const advice = "Add less at a time, or start `pakkit browse` with a higher limit.";
    throw new Error(`${size(total)} is more than the upload limit of ${size(limit)}. ${advice}`);
  }
  const sent = post("edit", { ...source.scope, action: "stage", change }, files);
  if (files.length === 0) return sent;
  uploads++;
  return meanwhile(`Taking in ${count(files.length, "file")}, ${size(total)}…`, sent).finally(
    () => uploads--,
  );
}
