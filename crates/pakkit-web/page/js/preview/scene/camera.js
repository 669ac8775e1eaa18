// A camera that circles a model, or flies through a map.

import { multiply, perspective, transform, turn } from "./matrix.js";

/** @import { Node } from "./glb.js" */

export class Camera {
  /** What it looks at from `distance`. At no distance, this is where it is. */
  target = [0, 0, 0];
  distance = 0;
  yaw = 0;
  pitch = 0;
  #radius = 1;

  /** @param {boolean} orbits */
  constructor(orbits) {
    this.orbits = orbits;
    this.angle = orbits ? 0.7 : 1.3;
  }

  /**
   * Stands at the player's start, or else where all of it can be seen.
   * @param {Float32Array[]} positions
   * @param {Node} [start]
   */
  reset(positions, start) {
    const [least, most] = [Infinity, -Infinity].map((value) => [value, value, value]);
    for (const values of positions) {
      values.forEach((value, at) => {
        least[at % 3] = Math.min(least[at % 3], value);
        most[at % 3] = Math.max(most[at % 3], value);
      });
    }
    this.#radius = Math.hypot(...most.map((value, axis) => value - least[axis])) / 2 || 1;
    // The games' models face along X.
    [this.yaw, this.pitch] = [1, this.orbits ? -0.25 : -0.7];
    this.target = most.map((value, axis) => (value + least[axis]) / 2);
    this.distance = this.#radius / Math.sin(this.angle / 2);
    if (this.orbits) return;
    this.fly([0, 0, -this.distance]);
    this.distance = 0;
    if (!start?.translation || !start.rotation) return;
    this.target = start.translation;
    [this.yaw, this.pitch] = [2 * Math.atan2(start.rotation[1], start.rotation[3]), 0];
  }

  /**
   * @param {number} right In radians.
   * @param {number} down
   */
  look(right, down) {
    this.yaw -= right;
    this.pitch = Math.max(-Math.PI / 2, Math.min(this.pitch - down, Math.PI / 2));
  }

  /** @param {number[]} way To the right, up and forward. */
  fly([right, up, forward]) {
    const level = forward * Math.cos(this.pitch);
    const [sine, cosine] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const step = [
      right * cosine - level * sine,
      up + forward * Math.sin(this.pitch),
      -right * sine - level * cosine,
    ];
    this.target = this.target.map((value, axis) => value + step[axis]);
  }

  /** @param {number} amount About 100 for one notch of a wheel. */
  approach(amount) {
    if (!this.orbits) return this.fly([0, 0, amount / 2]);
    const wanted = this.distance * Math.exp(-amount / 800);
    this.distance = Math.max(this.#radius / 4, Math.min(wanted, this.#radius * 30));
  }

  /** @param {number} aspect */
  matrix(aspect) {
    return [
      perspective(this.angle, aspect, this.orbits ? this.distance / 50 : 4),
      transform([0, 0, -this.distance]),
      turn(0, -this.pitch),
      turn(1, -this.yaw),
      transform(this.target.map((value) => -value)),
    ].reduce(multiply);
  }
}
