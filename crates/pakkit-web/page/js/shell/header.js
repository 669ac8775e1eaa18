// The breadcrumbs, and the tabs of an open source.

import { badge, button, h } from "../base/dom.js";
import { saveAs } from "../editing/saving.js";
import { icon } from "../base/icons.js";
import { openAsGame } from "../places/launch.js";
import { trail } from "../places/trail.js";
import { REPORTS } from "../reports/all.js";
import { link } from "../base/route.js";
import { showShortcuts } from "./shortcuts.js";
import { count, engineOf, size } from "../base/words.js";

/** @import { Route } from "../base/route.js" */
/** @import { Crumb } from "../places/trail.js" */
/** @import { Session, Source } from "../base/types.js" */

document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";

/**
 * @param {Route} route
 * @param {Session} [session]
 * @param {Source} [source]
 */
export function header(route, session, source) {
  const brand = h(
    "a",
    { class: "brand", href: link({ pick: "" }) },
    h("img", { src: "icon.svg", alt: "" }),
    "pakkit",
  );
  return [
    h(
      "div",
      { class: "bar" },
      brand,
      breadcrumbs(route, session?.root ?? ""),
      session?.read_only && badge("Read-only"),
      button("Keyboard shortcuts", showShortcuts, { icon: "keyboard", bare: true, key: "?" }),
      button("Switch between light and dark", switchTheme, { icon: "theme", bare: true }),
    ),
    source && tabs(route, source),
  ];
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
}

/**
 * @param {Route} route
 * @param {string} root
 */
function breadcrumbs(route, root) {
  const crumbs = trail(route, root);
  const crumb = (/** @type {Crumb} */ { name, to, symbol }, /** @type {number} */ at) =>
    h(
      "li",
      {},
      at > 0 && icon("chevron"),
      h(
        "a",
        { href: link(to), "aria-current": at === crumbs.length - 1 && "page" },
        symbol && icon(symbol),
        h("span", {}, name),
      ),
    );
  return h("nav", { class: "breadcrumbs", "aria-label": "Breadcrumbs" }, h("ol", {}, crumbs.map(crumb)));
}

/**
 * @param {Route} route
 * @param {Source} source
 */
function tabs(route, source) {
  const all = [{ id: undefined, title: "Files" }, ...REPORTS.filter(({ fits }) => fits(source))];
  const tab = (/** @type {{id?: string, title: string}} */ { id, title }) =>
    h(
      "a",
      { href: link({ place: source.place, view: id }), "aria-current": id === route.view && "page" },
      title,
    );
  const engine = engineOf(source.place, source.session);
  const isFolder = !source.format && !source.place.game;
  const what =
    source.format?.title ?? (engine && !source.place.layer ? `As ${engine.title} sees it` : "Folder");
  return h(
    "div",
    { class: "bar" },
    h("nav", { class: "tabs", "aria-label": "Views" }, all.map(tab)),
    h(
      "span",
      { class: "faint" },
      `${what} · ${count(source.count, "entry", "entries")} · ${size(source.size)}`,
    ),
    isFolder && button("Open as a game…", () => openAsGame(source.place, source.session), { icon: "game" }),
    !source.session.read_only && button("Save as…", () => saveAs(source), { key: "Ctrl+Shift+S" }),
  );
}
