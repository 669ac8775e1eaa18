// Searching the contents of all entries, nested archives included.

import { get } from "../base/api.js";
import { h, placeholder, select, slot } from "../base/dom.js";
import { link, remember } from "../base/route.js";
import { count } from "../base/words.js";
import { growingList, locate, problemBanners } from "./parts.js";

/** @import { Route } from "../base/route.js" */
/** @import { Source } from "../base/types.js" */
/** @import { Hit } from "../base/library.js" */
/** @import { Hits } from "../base/replies.js" */

/**
 * @param {Source} source
 * @param {Route} route
 */
export function search(source, route) {
  const label = "Search the contents";
  const box = h("input", {
    type: "search",
    class: "grow",
    value: route.text,
    placeholder: label,
    "aria-label": label,
    "data-first": true,
  });
  const mode = select(
    "How to match",
    [
      ["", "Text, in any case"],
      ["regex", "Regular expression"],
    ],
    route.mode,
    run,
  );
  const results = h("div", { class: "stack" });
  const show = slot(results, "The search failed");

  function run() {
    remember({ text: box.value, mode: mode.value });
    const hint = "Every entry is read, also in archives within this one.";
    show(async () =>
      box.value
        ? find(source, box.value, mode.value === "regex")
        : placeholder("search", "Find text in any entry", hint),
    );
  }

  run();
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), run());
  return h(
    "div",
    { class: "sheet" },
    h("form", { class: "buttons", onsubmit }, box, mode, h("button", { class: "primary" }, "Search")),
    results,
  );
}

/**
 * @param {Source} source
 * @param {string} pattern
 * @param {boolean} regex
 */
async function find(source, pattern, regex) {
  /** @type {Hits} */
  const { hits, complete, failures } = await get("report", {
    ...source.scope,
    report: "search",
    pattern,
    regex,
  });
  const row = (/** @type {Hit} */ { name, positions, line, text }) =>
    h(
      "a",
      { class: "hit", href: link({ ...locate(source.place, positions), line: line?.toString() }) },
      h("span", { class: "name" }, name, line !== null && h("span", { class: "faint" }, `:${line}`)),
      line === null
        ? h("span", { class: "faint" }, "Its bytes match")
        : h("code", {}, marked(text.trim(), regex ? "" : pattern)),
    );
  const amount = count(hits.length, "match", "matches");
  return [
    problemBanners(failures),
    hits.length === 0
      ? placeholder("search", "Nothing matches", `No entry holds “${pattern}”.`)
      : [
          h(
            "p",
            { class: "faint" },
            complete ? amount : `The first ${amount}. Narrow the search to see the others.`,
          ),
          h("div", { class: "card" }, growingList(hits, row)),
        ],
  ];
}

/**
 * @param {string} line
 * @param {string} found
 */
function marked(line, found) {
  const at = found ? line.toLowerCase().indexOf(found.toLowerCase()) : -1;
  if (at < 0) return line;
  return [line.slice(0, at), h("mark", {}, line.slice(at, at + found.length)), line.slice(at + found.length)];
}
