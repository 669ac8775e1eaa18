// Following the disk: asking the server what a screen stands on, again and again.

import { Failure, get } from "../base/api.js";
import { current } from "../base/route.js";

/** @import { Route } from "../base/route.js" */
/** @import { Summary } from "../base/types.js" */

const SHORTEST_PAUSE = 1000;
/** A huge folder takes a while to check, and must not keep the machine busy. */
const PAUSE_PER_CHECK = 10;
const SCROLLERS = ".tree, .scroller, .panel-body, pre.text, .lines";

/**
 * The summary of what is open, and a text that changes when the screen has to.
 * @param {Route} route
 * @returns {Promise<{summary?: Summary, failure?: Failure, state: string}>}
 */
export async function survey({ place, other, pick }) {
  const failures = (/** @type {Failure} */ failure) => failure;
  const [own, compared] = await Promise.all([
    (place ? get("source", { place }) : get("disk", { path: pick ?? "" })).catch(failures),
    other && get("source", { place: other }).catch(failures),
  ]);
  const state = JSON.stringify([own.message ?? own, compared?.message ?? compared?.revision]);
  return own instanceof Failure ? { failure: own, state } : { summary: place && own, state };
}

/**
 * @param {() => string | undefined} shownState Nothing while the screen is being drawn.
 * @param {() => Promise<unknown>} onChange
 */
export async function watch(shownState, onChange) {
  const lost = /** @type {HTMLElement} */ (document.getElementById("lost"));
  for (let took = 0; ;) {
    await new Promise((resolve) => {
      setTimeout(resolve, Math.max(SHORTEST_PAUSE, took * PAUSE_PER_CHECK));
      window.onfocus = resolve;
    });
    const isIdle = () => !document.hidden && !document.querySelector("dialog, .message.working");
    const [before, start] = [shownState(), performance.now()];
    if (!before || !isIdle()) continue;
    const { failure, state } = await survey(current());
    took = Math.min(performance.now() - start, SHORTEST_PAUSE);
    const wasLost = !lost.hidden;
    lost.hidden = failure?.reason !== "gone";
    if (lost.hidden && (wasLost || state !== before) && shownState() === before && isIdle()) await onChange();
  }
}

/**
 * Waits a moment for a screen to fill itself, so that it can replace another without a flicker.
 * @param {HTMLElement} screen
 */
export async function filled(screen) {
  const isBusy = () => screen.ariaBusy || screen.querySelector("[aria-busy=true]");
  for (let waits = 0; waits < 100 && isBusy(); waits++)
    await new Promise((resolve) => setTimeout(resolve, 20));
}

/**
 * Notes what is scrolled and typed in, and gives what does the same to the next screen.
 * @param {HTMLElement} main
 */
export function keepPlace(main) {
  const scrollers = () => [main, ...main.querySelectorAll(SCROLLERS)];
  const tops = new Map(scrollers().map(({ className, scrollTop }) => [className, scrollTop]));
  const typing = document.activeElement;
  return () => {
    for (const element of scrollers()) element.scrollTop = tops.get(element.className) ?? 0;
    const box = [...main.querySelectorAll("input")].find(
      ({ ariaLabel }) => ariaLabel && ariaLabel === typing?.ariaLabel,
    );
    if (!box || !(typing instanceof HTMLInputElement) || typing.type !== "search") return;
    if (box.value !== typing.value)
      Object.assign(box, { value: typing.value }).dispatchEvent(new Event("input"));
    box.focus();
    box.setSelectionRange(typing.selectionStart, typing.selectionEnd);
  };
}
