// Shows the screen that the address names.

import { Failure, get } from "./base/api.js";
import { button, fill, h, placeholder } from "./base/dom.js";
import { complain, tell } from "./base/messages.js";
import { current, link, noteTab, onRefresh, refresh, remember, samePlace } from "./base/route.js";
import { placeName } from "./base/words.js";
import { changesBar, isUnsaved } from "./editing/changes.js";
import { FilesView } from "./files/view.js";
import { picker } from "./places/picker.js";
import { readAs } from "./places/read-as.js";
import { REPORTS } from "./reports/all.js";
import { header } from "./shell/header.js";
import { listenForShortcuts } from "./shell/shortcuts.js";
import { filled, keepPlace, survey, watch } from "./shell/watch.js";

/** @import { Route } from "./base/route.js" */
/** @import { Session, Source, Summary } from "./base/types.js" */

const region = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{session?: Session, source?: Source, files?: FilesView, state?: string}} */
let shown = {};
let newest = 0;

/**
 * @param {Summary} summary
 * @param {Session} session
 * @returns {Source}
 */
function sourceOf(summary, session) {
  const { place, revision, locked } = summary;
  return { ...summary, session, canEdit: !session.read_only && !locked, scope: { place, revision } };
}

/** @param {"move" | "refresh" | "disk"} cause The user moved, or the same screen is shown anew. */
async function render(cause) {
  const own = ++newest;
  /** @type {typeof shown} */
  const next = {};
  /** @type {HTMLElement} */
  let screen;
  region("main").ariaBusy = "true";
  try {
    const staysInSource = cause === "move" && samePlace(shown.source?.place, current().place);
    const session = (next.session = (staysInSource && shown.session) || (await get("session")));
    if (!location.hash) remember({ pick: "", ...startOf(session) });
    const route = current();
    const { summary, failure, state } = await survey(route);
    if (own !== newest) return;
    next.state = state;
    if (failure) throw failure;
    if (staysInSource && state === shown.state) Object.assign(next, shown);
    else if (summary) next.source = sourceOf(summary, session);
    if (route.place?.inside) remember({ place: { ...route.place, inside: summary?.place.inside } });
    noteTab();
    screen = await (next.source ? sourceScreen(next, next.source) : picker(route.pick ?? "", session));
    if (cause === "disk") await filled(screen);
  } catch (/** @type {any} */ error) {
    screen = failureScreen(error, next.session);
  }
  if (own !== newest) return;
  const restorePlace = cause === "move" ? undefined : keepPlace(region("main"));
  show(next, screen);
  restorePlace?.();
}

/**
 * @param {Error} error
 * @param {Session} [session]
 */
function failureScreen(error, session) {
  const { place } = current();
  return placeholder(
    "warning",
    "This cannot be opened",
    error.message,
    button("Try again", refresh),
    session && place && !place.game && button("Read as…", () => readAs(place, session)),
    h("a", { class: "button", href: link({ pick: "" }) }, "Pick another file"),
  );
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
  const mark = source && isUnsaved(source) ? "• " : "";
  document.title = source ? `${mark}${placeName(source.place, source.session)} – pakkit` : "pakkit";
  fill(region("header"), header(current(), session, source));
  fill(region("changes"), session && changesBar(session, source));
  region("main").ariaBusy = null;
  if (!screen.isConnected) fill(region("main"), screen);
  if (document.activeElement === document.body) {
    /** @type {HTMLElement | null} */ (screen.querySelector("[data-first], [role=listbox]"))?.focus();
  }
}

addEventListener("hashchange", () => render("move"));
onRefresh(() => render("refresh"));
addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  // The server's refusals are no faults of the script.
  if (error instanceof Failure) event.preventDefault();
  if (error?.reason === "stale") tell("The entries had changed, so they are shown afresh.");
  else complain(error?.message ?? `${error}`);
});
addEventListener("beforeunload", (event) => {
  if (shown.session?.unsaved.length) event.preventDefault();
});
// A file that misses the table must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
listenForShortcuts(() => shown.source);
render("refresh");
watch(
  () => (region("main").ariaBusy ? undefined : (shown.state ?? "unknown")),
  () => render("disk"),
);
