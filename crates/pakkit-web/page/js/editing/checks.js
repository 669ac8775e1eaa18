// What the format and the engine say to the staged changes, or to a name as it is typed.

import { get } from "../base/api.js";
import { h, select, slot } from "../base/dom.js";
import { keep, recall } from "../base/memory.js";
import { noticeList } from "../base/messages.js";
import { capitalised } from "../base/words.js";

/** @import { Checked } from "../base/replies.js" */
/** @import { Source } from "../base/types.js" */

const TYPING_PAUSE = 200;

/**
 * @param {Source} source
 * @param {object} [change] One that is not staged yet.
 * @returns {Promise<Checked>}
 */
const check = ({ scope, place }, change) =>
  get("check", { place: scope.place, engine: recall(`engine ${place.path}`), change });

/**
 * What lint finds in the staged changes, and the choice of the engine that it checks for.
 * @param {Source} source
 */
export function stagedFindings(source) {
  const findings = h("div", {});
  const show = slot(findings, "The changes cannot be checked");
  /** @type {[string, string][]} */
  const titles = source.session.engines.map(({ id, title }) => [id, `Check for ${title}`]);
  const engine = select("Engine to check for", [["", "Check for an engine…"], ...titles], "", (id) => {
    keep(`engine ${source.place.path}`, id || undefined);
    update();
  });

  function update() {
    show(async () => {
      const checked = await check(source);
      engine.value = checked.engine ?? "";
      return checked.findings.length > 0 && noticeList(checked.findings, checked.finding_count);
    });
  }

  update();
  return { engine, findings };
}

/**
 * Shows what would be said about the change that a box stands for, whenever it is typed in.
 * @param {Source} source
 * @param {HTMLInputElement} box
 * @param {() => object} change
 */
export function checkWhileTyping(source, box, change) {
  const element = h("div", { class: "typed", role: "status" });
  const show = slot(element, "The name cannot be checked");
  const update = () =>
    show(() =>
      check(source, change()).then(
        ({ notices, findings, finding_count }) =>
          noticeList([...notices, ...findings], notices.length + finding_count),
        (error) => h("p", { class: "hint" }, capitalised(error.message)),
      ),
    );
  let timer = 0;
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(update, TYPING_PAUSE);
  });
  return element;
}
