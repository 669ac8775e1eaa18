// Searching the contents of all entries, nested archives included.

import { get, post } from "../base/api.js";
import { badge, button, fill, h, placeholder, select } from "../base/dom.js";
import { problemBanner } from "../base/messages.js";
import { link, placeKey, remember } from "../base/route.js";
import { count, size } from "../base/words.js";
import { growingList, locate } from "./parts.js";

/** @import { Route } from "../base/route.js" */
/** @import { Query, Source } from "../base/types.js" */
/** @import { Hit } from "../base/library.js" */
/** @import { Hits, Progress } from "../base/replies.js" */

const PROGRESS_PAUSE = 250;

/** @type {{key: string, task: string, hits: Promise<Hits>} | undefined} Back shows it again without a new search. */
let latest;

/**
 * @param {Source} source
 * @param {Query & {hidden: boolean}} query
 */
function start({ scope }, query) {
  const key = JSON.stringify([placeKey(scope.place), scope.revision, query]);
  if (latest?.key === key) return latest;
  stop();
  const task = `${Math.random()}`;
  const hits = get("report", { ...scope, report: "search", ...query, task });
  hits.catch(() => latest?.task === task && (latest = undefined));
  return (latest = { key, task, hits });
}

function stop() {
  if (latest) post("task", { task: latest.task }).catch(() => {});
  latest = undefined;
}

/**
 * @param {string} task
 * @param {() => unknown} onStop
 */
function progressBar(task, onStop) {
  const [bar, amount] = [
    h("progress", { class: "grow", "aria-label": "Search progress" }),
    h("span", { class: "faint" }),
  ];
  const timer = setInterval(async () => {
    if (!bar.isConnected) return clearInterval(timer);
    /** @type {Progress} */
    const { done, total } = await get("task", { task });
    if (total === 0) return;
    [bar.max, bar.value, amount.textContent] = [total, done, `${size(done)} of ${size(total)}`];
  }, PROGRESS_PAUSE);
  return h("div", { class: "buttons" }, bar, amount, button("Stop", onStop));
}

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
  const hidden = h("input", { type: "checkbox", checked: route.kind === "hidden", onchange: run });
  const results = h("div", { class: "stack" });
  let newest = 0;

  /** @returns {Promise<unknown>} */
  async function run() {
    const own = ++newest;
    remember({ text: box.value, mode: mode.value, kind: hidden.checked ? "hidden" : undefined });
    const hint = "Every entry is read, also in archives within this one.";
    if (!box.value) return fill(results, placeholder("search", "Find text in any entry", hint));
    const query = { pattern: box.value, regex: mode.value === "regex", hidden: hidden.checked };
    const { task, hits } = start(source, query);
    const stopped = () => (newest++, stop(), fill(results, placeholder("search", "The search was stopped")));
    fill(results, progressBar(task, stopped));
    const widen = source.game && !hidden.checked ? () => ((hidden.checked = true), run()) : undefined;
    const shown = await hits.then(
      (found) => hitList(source, query, found, widen),
      (error) => placeholder("warning", "The search failed", error.message),
    );
    return own === newest && fill(results, shown);
  }

  run();
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), run());
  return h(
    "div",
    { class: "sheet" },
    h(
      "form",
      { class: "buttons", onsubmit },
      box,
      mode,
      source.game && h("label", { class: "check" }, hidden, "Hidden copies too"),
      h("button", { class: "primary" }, "Search"),
    ),
    results,
  );
}

/**
 * @param {Source} source
 * @param {Query} query
 * @param {Hits} found
 * @param {() => unknown} [widen] Searches the hidden copies too, if there may be any.
 */
function hitList(source, { pattern, regex }, { hits, copies, complete, failures, failure_count }, widen) {
  const row = (/** @type {[number, Hit]} */ [at, { name, positions, line, text }]) => {
    const copy = copies.at(at);
    const spot = line === null ? { find: pattern, regex: regex ? "yes" : undefined } : { line: `${line}` };
    return h(
      "a",
      {
        class: "hit",
        href: link({
          ...locate({ ...source.place, layer: copy?.layer ?? source.place.layer }, positions),
          ...spot,
        }),
      },
      h(
        "span",
        { class: "name" },
        name,
        line !== null && h("span", { class: "faint" }, `:${line}`),
        copy && h("small", {}, copy.layer),
      ),
      copy?.hidden && badge("hidden", "caution"),
      line === null
        ? h("span", { class: "faint" }, "Its bytes match")
        : h("code", {}, marked(text.trim(), regex ? "" : pattern)),
    );
  };
  const amount = count(hits.length, "match", "matches");
  const which = `${widen ? " that the game loads" : ""}${failures.length > 0 ? `${widen ? " and" : ""} that could be read` : ""}`;
  return [
    problemBanner(failures, failure_count),
    hits.length === 0
      ? placeholder(
          "search",
          "Nothing matches",
          `No entry${which} holds “${pattern}”.`,
          widen && button("Search the hidden copies too", widen),
        )
      : [
          h(
            "p",
            { class: "faint" },
            complete ? amount : `The first ${amount}. Narrow the search to see the others.`,
          ),
          h("div", { class: "card" }, growingList([...hits.entries()], row)),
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
