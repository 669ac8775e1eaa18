// 4 by 4 matrices, stored by columns as WebGL and glTF have them.

/** @typedef {ArrayLike<number>} Numbers */

/**
 * `b` first, then `a`.
 * @param {Numbers} a
 * @param {Numbers} b
 */
export function multiply(a, b) {
  return new Float32Array(16).map((_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return [0, 1, 2, 3].reduce((sum, step) => sum + a[4 * step + row] * b[column + step], 0);
  });
}

/**
 * A rotation by a quaternion, and then a move.
 * @param {Numbers} move
 * @param {Numbers} turn
 */
export function transform(move, turn = [0, 0, 0, 1]) {
  const [x, y, z, w] = Array.from(turn);
  const columns = [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0],
    [move[0], move[1], move[2], 1],
  ];
  return new Float32Array(columns.flat());
}

/**
 * A turn about one axis.
 * @param {0 | 1 | 2} axis
 * @param {number} radians
 */
export function turn(axis, radians) {
  return transform([0, 0, 0], [0, 0, 0, Math.cos(radians / 2)].with(axis, Math.sin(radians / 2)));
}

/**
 * With no far plane.
 * @param {number} angle From the top to the bottom, in radians.
 * @param {number} aspect
 * @param {number} near
 */
export function perspective(angle, aspect, near) {
  const scale = 1 / Math.tan(angle / 2);
  return new Float32Array([scale / aspect, 0, 0, 0, 0, scale, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0]);
}
