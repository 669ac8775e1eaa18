// Building elements. Strings only ever become text nodes, so no name can turn into markup.

import { icon } from "./icons.js";

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {{[at: number]: Child, length: number}} Children An array, spelled so that it can hold itself. */

/**
 * `onname` attributes become listeners. Those that are false or missing are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [attributes]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value || value === 0 || value === "")
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  return fill(element, children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const append = (/** @type {Child} */ child) => {
    if (Array.isArray(child)) child.forEach(append);
    else if (child) parent.append(/** @type {Node | string} */ (child));
  };
  parent.replaceChildren();
  append(children);
  return parent;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: string, bare?: boolean, primary?: boolean, key?: string}} [look] A bare button shows only its icon.
 */
export function button(label, action, look = {}) {
  const hint = look.key ? `${label} (${look.key})` : look.bare && label;
  const style = look.bare ? "bare" : look.primary && "primary";
  return h(
    "button",
    { type: "button", class: style, title: hint, "aria-label": look.bare && label, onclick: () => action() },
    look.icon && icon(look.icon),
    !look.bare && label,
  );
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string | undefined} chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function select(label, options, chosen, onChange) {
  const element = h(
    "select",
    { "aria-label": label },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  element.addEventListener("change", () => onChange?.(element.value));
  return element;
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {[value: string, text: string, icon?: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function switcher(label, options, chosen, onChange) {
  const press = (/** @type {string} */ value) =>
    buttons.forEach((each, at) => (each.ariaPressed = `${options[at][0] === value}`));
  /** @type {HTMLButtonElement[]} */
  const buttons = options.map(([value, text, icon]) =>
    button(text, () => (press(value), onChange(value)), { icon, bare: Boolean(icon) }),
  );
  press(chosen);
  return h("div", { class: "switcher", role: "group", "aria-label": label }, buttons);
}

/**
 * What stands in for a view that has nothing to show.
 * @param {string} symbol
 * @param {string} title
 * @param {Child} [explanation]
 * @param {Child[]} actions
 */
export function placeholder(symbol, title, explanation, ...actions) {
  return h(
    "div",
    { class: "placeholder" },
    icon(symbol),
    h("h2", {}, title),
    explanation && h("p", {}, explanation),
    h("div", { class: "buttons" }, actions),
  );
}

/** @param {[term: string, value: Child][]} pairs */
export function facts(pairs) {
  const shown = pairs.filter(([, value]) => value);
  return h(
    "dl",
    { class: "facts" },
    shown.map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
  );
}

/**
 * @param {string} text
 * @param {"good" | "caution" | "bad" | "plain"} [tone]
 */
export function badge(text, tone = "plain") {
  return h("span", { class: `badge ${tone}` }, text);
}

/**
 * Shows what the newest of several overlapping jobs makes, or its failure.
 * @param {HTMLElement} element
 * @param {string} failureTitle
 * @returns {(make: () => Promise<Child>) => Promise<void>}
 */
export function slot(element, failureTitle) {
  let newest = 0;
  return async (make) => {
    const own = ++newest;
    element.ariaBusy = "true";
    const content = await make().catch((error) => placeholder("warning", failureTitle, error.message));
    if (own !== newest) return;
    element.ariaBusy = null;
    fill(element, content);
  };
}

/**
 * A box that fills itself once `make` is done.
 * @param {string} style
 * @param {string} failureTitle
 * @param {() => Promise<Child>} make
 */
export function later(style, failureTitle, make) {
  const element = h("div", { class: style });
  slot(element, failureTitle)(make);
  return element;
}

/**
 * Acts once, when an element has been put on the page.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
export function whenShown(element, action) {
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return;
    observer.disconnect();
    action();
  });
  observer.observe(element);
}
