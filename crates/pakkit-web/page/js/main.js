// Shows the screen that the address names.

import { get } from "./base/api.js";
import { button, fill, h, placeholder } from "./base/dom.js";
import { changesBar } from "./editing/changes.js";
import { FilesView } from "./files/view.js";
import { header } from "./shell/header.js";
import { complain, tell } from "./base/messages.js";
import { picker } from "./places/picker.js";
import { REPORTS } from "./reports/all.js";
import { current, link, refresh, remember, samePlace } from "./base/route.js";
import { listenForShortcuts } from "./shell/shortcuts.js";
import { placeName } from "./base/words.js";

/** @import { Route } from "./base/route.js" */
/** @import { Place, Session, Source, Summary } from "./base/types.js" */

const region = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{session?: Session, source?: Source, files?: FilesView}} */
let shown = {};
let newest = 0;

/**
 * @param {Place} place
 * @param {Session} session
 * @returns {Promise<Source>}
 */
async function open(place, session) {
  /** @type {Summary} */
  const summary = await get("source", { place });
  const canEdit = !session.read_only && !summary.locked;
  return { ...summary, place, session, canEdit, scope: { place, revision: summary.revision } };
}

/** @param {boolean} mayKeepSource Whether the open source is known to be up to date. */
async function render(mayKeepSource) {
  const own = ++newest;
  /** @type {typeof shown} */
  let next = {};
  /** @type {HTMLElement} */
  let screen;
  region("main").ariaBusy = "true";
  try {
    next = mayKeepSource && samePlace(shown.source?.place, current().place) ? shown : {};
    const session = (next.session ??= /** @type {Session} */ (await get("session")));
    if (!location.hash) remember({ pick: "", ...startOf(session) });
    const { place, pick } = current();
    if (place) next.source ??= await open(place, session);
    screen = await (next.source ? sourceScreen(next, next.source) : picker(pick ?? "", session));
  } catch (/** @type {any} */ error) {
    const back = h("a", { class: "button", href: link({ pick: "" }) }, "Pick another file");
    screen = placeholder(
      "warning",
      "This cannot be opened",
      error.message,
      button("Try again", refresh),
      back,
    );
  }
  if (own === newest) show(next, screen);
}

/**
 * @param {Session} session
 * @returns {Route}
 */
function startOf({ start }) {
  return start ? { pick: undefined, place: start.place, entry: start.entry ?? undefined } : {};
}

/**
 * @param {typeof shown} state
 * @param {Source} source
 */
async function sourceScreen(state, source) {
  const route = current();
  const report = REPORTS.find(({ id, fits }) => id === route.view && fits(source));
  if (report) {
    state.files = undefined;
    return report.show(source, route);
  }
  state.files ??= new FilesView(source);
  await state.files.follow();
  return state.files.element;
}

/**
 * @param {typeof shown} state
 * @param {HTMLElement} screen
 */
function show(state, screen) {
  const { session, source } = (shown = state);
  const mark = source && (source.new || source.changes.length > 0) ? "• " : "";
  document.title = source ? `${mark}${placeName(source.place, source.session)} – pakkit` : "pakkit";
  fill(region("header"), header(current(), session, source));
  fill(region("changes"), session && changesBar(session, source));
  region("main").ariaBusy = null;
  if (!screen.isConnected) fill(region("main"), screen);
  if (document.activeElement === document.body) {
    /** @type {HTMLElement | null} */ (screen.querySelector("[data-first], [role=listbox]"))?.focus();
  }
}

addEventListener("hashchange", () => render(true));
addEventListener("outdated", () => render(false));
addEventListener("unhandledrejection", ({ reason: error }) => {
  if (error?.reason === "stale") tell("The entries had changed, so they are shown afresh.");
  else complain(error?.message ?? `${error}`);
});
addEventListener("beforeunload", (event) => {
  if (shown.session?.unsaved.length) event.preventDefault();
});
// A file that misses the table must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
listenForShortcuts(() => shown.source);
render(false);
