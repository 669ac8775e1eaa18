// Turning key presses into actions.

/**
 * A key press as text, such as `Ctrl+s`. Command counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function chord({ key, ctrlKey, metaKey, altKey }) {
  return `${altKey ? "Alt+" : ""}${ctrlKey || metaKey ? "Ctrl+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
}

/**
 * Runs the action for a key press, if there is one.
 * @param {KeyboardEvent} event
 * @param {Record<string, (() => unknown) | undefined>} actions
 */
export function dispatch(event, actions) {
  const action = actions[chord(event)];
  if (!action) return;
  event.preventDefault();
  action();
}

/**
 * Lets the up and down keys move among an element's links or buttons.
 * @template {HTMLElement} Container
 * @param {Container} container
 * @param {string} selector
 */
export function walkWithArrows(container, selector) {
  const move = (/** @type {number} */ step) => {
    const stops = /** @type {HTMLElement[]} */ ([...container.querySelectorAll(selector)]);
    stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
  };
  container.addEventListener("keydown", (event) =>
    dispatch(event, { ArrowDown: () => move(1), ArrowUp: () => move(-1) }),
  );
  return container;
}
