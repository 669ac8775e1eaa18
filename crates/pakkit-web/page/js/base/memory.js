// What the page remembers of the user's place beside the address. It outlasts a reload of the tab.

const MOST_KEPT = 200;
/** The path holds the token, so another run starts afresh. */
const STORE = `memory ${location.pathname}`;

/** @type {Map<string, any>} */
const kept = new Map(JSON.parse(sessionStorage.getItem(STORE) ?? "[]"));

/**
 * @param {string} key
 * @returns {any}
 */
export const recall = (key) => kept.get(key);

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  kept.delete(key);
  kept.set(key, value);
  if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
}

addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(STORE, JSON.stringify([...kept]));
  } catch {
    // The browser has no room for a selection this large.
    sessionStorage.removeItem(STORE);
  }
});
