// The controls for anything that has steps: an animation, or a solution.

import { button, fill, h } from "../base/dom.js";
import { icon } from "../base/icons.js";

export class Player {
  position = 0;
  #length = 0;
  #timer = 0;

  /**
   * @param {{noun: string, delay: number, loops: boolean}} settings
   * @param {(position: number) => string} show Draws a step, and gives its caption.
   */
  constructor(settings, show) {
    this.settings = settings;
    this.show = show;
    const { noun } = settings;
    const jump = (/** @type {number} */ position) => (this.pause(), this.#seek(position));
    this.toggle = button("Play", () => (this.#timer ? this.pause() : this.play()), {
      icon: "play",
      bare: true,
    });
    this.slider = h("input", {
      type: "range",
      min: 0,
      "aria-label": noun,
      oninput: (event) => jump(event.target.valueAsNumber),
    });
    this.caption = h("span", { class: "faint counter" });
    this.element = h(
      "div",
      { class: "buttons player" },
      button(`Previous ${noun.toLowerCase()}`, () => jump(this.position - 1), {
        icon: "previous",
        bare: true,
      }),
      this.toggle,
      button(`Next ${noun.toLowerCase()}`, () => jump(this.position + 1), { icon: "next", bare: true }),
      this.slider,
      this.caption,
    );
  }

  /** @param {number} length How many steps there are. */
  load(length) {
    this.#length = length;
    this.slider.max = `${length - 1}`;
    this.#seek(0);
  }

  play() {
    if (this.position === this.#length - 1) this.#seek(0);
    this.#timer ||= window.setInterval(() => {
      const isOver = !this.settings.loops && this.position === this.#length - 1;
      if (isOver || !this.element.isConnected) this.pause();
      else this.#seek(this.position + 1);
    }, this.settings.delay);
    this.#label("Pause");
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#label("Play");
  }

  /** @param {string} label */
  #label(label) {
    this.toggle.title = this.toggle.ariaLabel = label;
    fill(this.toggle, icon(label.toLowerCase()));
  }

  /** @param {number} position */
  #seek(position) {
    const last = Math.max(0, this.#length - 1);
    this.position = this.settings.loops
      ? (position + last + 1) % (last + 1)
      : Math.max(0, Math.min(position, last));
    this.slider.value = `${this.position}`;
    this.caption.textContent = this.show(this.position);
  }
}
