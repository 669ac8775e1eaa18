// What will fail or surprise in the engine.

import { get } from "../base/api.js";
import { badge, h, later, placeholder } from "../base/dom.js";
import { count } from "../base/words.js";
import { growingList } from "./parts.js";

/** @import { Source } from "../base/types.js" */
/** @typedef {{rule: string, severity: "error" | "warning", source: string, message: string}} Finding */

/** @param {Source} source */
export function lint({ place }) {
  return later("sheet", "The game cannot be checked", async () => {
    /** @type {{findings: Finding[]}} */
    const { findings } = await get("report", { place, report: "lint" });
    if (findings.length === 0)
      return placeholder("check", "No findings", "Nothing here should fail or surprise in this engine.");
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const row = (/** @type {Finding} */ { rule, severity, source, message }) =>
      h(
        "div",
        { class: "finding" },
        badge(severity, severity === "error" ? "bad" : "caution"),
        h("div", { class: "grow" }, h("b", {}, source), h("p", {}, message)),
        h("code", { class: "faint" }, rule),
      );
    const amounts = `${count(errors, "error")}, ${count(findings.length - errors, "warning")}`;
    return [
      h("div", {}, h("h1", {}, "Lint"), h("p", { class: "faint" }, amounts)),
      h("div", { class: "card" }, growingList(findings, row)),
    ];
  });
}
