// What a game's maps and models refer to, with the missing files first, and bundling them.

import { address, download, get, post } from "../base/api.js";
import { badge, button, facts, h, later, placeholder, select } from "../base/dom.js";
import { ask, field, noticeList, problemBanner, tell } from "../base/messages.js";
import { go } from "../base/route.js";
import { count, lastStep, size } from "../base/words.js";
import { version } from "../preview/versions.js";
import { listWithDetail } from "./parts.js";

/** @import { Need } from "../base/library.js" */
/** @import { NeedsReport } from "../base/replies.js" */
/** @import { Route } from "../base/route.js" */
/** @import { Place, Source } from "../base/types.js" */
/** @typedef {{place: Place, pattern?: string, stock?: string}} Question */

/** @param {Need} need */
const isMissing = (need) => need.source === null && !need.stock && need.class !== "source-only";
/** @param {Need} need */
const isFatal = (need) => isMissing(need) && need.class === "needed";

/**
 * @param {Source} source
 * @param {Route} route
 */
export function needs({ place }, route) {
  return later("split", "The references cannot be followed", async () => {
    /** @type {Question} */
    const question = { place, pattern: route.text, stock: route.stock };
    /** @type {NeedsReport} */
    const report = await get("needs", question);
    if (report.maps.length === 0 && report.needs.length === 0)
      return placeholder(
        "map",
        "No maps or models",
        report.problems[0] ?? "Nothing here refers to other files.",
      );
    const unused = report.unused.map((file) => ({ ...file, class: "unused", stock: false, via: [] }));
    /** @type {Need[]} */
    const all = [...report.needs.toSorted((a, b) => Number(isMissing(b)) - Number(isMissing(a))), ...unused];
    const isUsed = (/** @type {Need} */ need) => need.class !== "unused";
    const heading = [
      toolbar(question, report, route),
      problemBanner(report.problems),
      report.warnings.length > 0 &&
        h(
          "details",
          { class: "banner caution warnings" },
          h("summary", {}, count(report.warnings.length, "warning")),
          report.warnings.map((warning) => h("p", {}, warning)),
        ),
    ];
    return listWithDetail(all, heading, {
      chosen: route.entry,
      subsets: [
        ["All that is referred to", isUsed],
        ["Missing", isMissing],
        ["Not stock", (need) => isUsed(need) && !need.stock && need.class !== "source-only"],
        ["Unused", (need) => !isUsed(need)],
      ],
      name: ({ path }) => path,
      text: ({ path, source, via }) => [path, source, ...via].join("\n"),
      line,
      detail: (need) => detail(place, need),
      summary: (some) => `${count(some.length, "file")}, ${some.filter(isMissing).length} missing`,
    });
  });
}

/**
 * @param {Question} question
 * @param {NeedsReport} report
 * @param {Route} route
 */
function toolbar(question, report, route) {
  const change = (/** @type {Route} */ changes) => go({ ...route, entry: undefined, ...changes });
  const names = [...new Set([...report.maps, route.text ?? ""])].filter(Boolean);
  /** @type {[string, string][]} */
  const maps = [["", "All maps"], ...names.map((name) => /** @type {[string, string]} */ ([name, name]))];
  const stock = h("input", {
    type: "text",
    value: route.stock,
    "aria-label": "Stock",
    placeholder: "Stock",
    title: "The path of a pack, a clean folder or a list of names that players have. Empty: the game's packs",
    onchange: (event) => change({ stock: event.target.value.trim() }),
  });
  return h(
    "div",
    { class: "toolbar needs" },
    select("Map", maps, route.text ?? "", (text) => change({ text })),
    stock,
    button("Bundle", () => bundle(question, report), { icon: "download", primary: true }),
  );
}

/** @param {Need} need */
function line(need) {
  const place = need.source ?? `named by ${need.via.at(-1)}`;
  return [
    h("span", { class: "name" }, need.path, h("small", {}, place)),
    isMissing(need) && badge("missing", isFatal(need) ? "bad" : "caution"),
    need.overrides_stock && badge("overrides stock", "caution"),
    need.stock && badge("stock"),
    need.class !== "needed" && badge(need.class),
  ];
}

/**
 * @param {Place} place
 * @param {Need} need
 */
function detail(place, need) {
  const chain =
    need.via.length > 0 &&
    h(
      "ol",
      { class: "chain" },
      need.via.map((step) => h("li", {}, step)),
    );
  const isFile = need.source && !need.source.includes("::");
  return [
    h("div", { class: "panel-head" }, h("h2", {}, need.path)),
    h(
      "div",
      { class: "panel-body" },
      facts([
        ["Class", need.class],
        ["Found in", need.source ?? (need.stock ? "A clean install" : "Nowhere")],
        ["Size", need.size !== undefined && size(need.size)],
        ["Reached by", chain],
      ]),
      isFile && version("Preview", { place, entry: need.path }),
    ),
  ];
}

/**
 * @param {Question} question
 * @param {NeedsReport} report
 */
function bundle(question, report) {
  const stem = lastStep(question.pattern ?? "maps").replace(/\.[^.]*$/, "");
  const name = h("input", { type: "text", value: `${stem}.${report.extension}`, required: true });
  const [allowMissing, res] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const missing = report.needs.filter(isFatal).length;
  const body = [
    field("File name", name, "The extension chooses the format: .pk3, .zip, .pak or .wad."),
    missing > 0 &&
      h(
        "label",
        {},
        allowMissing,
        ` Bundle although ${count(missing, "needed file is", "needed files are")} missing`,
      ),
    report.has_download_list && h("label", {}, res, " Add the list that has a server send the files (.res)"),
  ];
  ask("Bundle", body, ["Download"], async () => {
    const order = { ...question, name: name.value, allow_missing: allowMissing.checked, res: res.checked };
    const { id, count: entries, notices } = await post("bundle", order);
    download(address("zip", { id, name: name.value }));
    if (notices.length > 0) ask(`Bundled ${count(entries, "file")}`, noticeList(notices), []);
    else tell(`Bundled ${count(entries, "file")}`);
  });
}
