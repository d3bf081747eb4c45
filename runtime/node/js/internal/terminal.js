// Control sequences for a terminal, and what marks a stream as one.
import { invalidValue, nodeError } from './errors.js';

/** @typedef {(error?: Error | null) => void} Done */

/** @param {any} stream @param {string} sequence @param {Done} [done] @returns {boolean} */
function send(stream, sequence, done) {
  if (stream && sequence) return stream.write(sequence, done);
  if (typeof done === 'function') process.nextTick(done, null);
  return true;
}

/** @param {any} stream @param {number} x @param {any} [y] @param {Done} [done] */
export function cursorTo(stream, x, y, done = typeof y === 'function' ? y : undefined) {
  if (Number.isNaN(x) || Number.isNaN(y)) throw invalidValue(Number.isNaN(x) ? 'x' : 'y', NaN);
  if (typeof x === 'number')
    return send(stream, typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`, done);
  if (typeof y === 'number') throw nodeError(TypeError, 'ERR_INVALID_CURSOR_POS', 'A row needs a column too');
  return send(stream, '', done);
}

/** @param {number} by @param {string} back @param {string} forward */
const step = (by, back, forward) => (by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forward}` : '');

/** @param {any} stream @param {number} dx @param {number} dy @param {Done} [done] */
export const moveCursor = (stream, dx, dy, done) => send(stream, step(dx, 'D', 'C') + step(dy, 'A', 'B'), done);

/** @param {any} stream @param {number} side @param {Done} [done] */
export const clearLine = (stream, side, done) => send(stream, `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`, done);

/** @param {any} stream @param {Done} [done] */
export const clearScreenDown = (stream, done) => send(stream, '\x1b[0J', done);

/** @param {any} input */
export const asTerminalInput = (input) =>
  Object.assign(input, {
    isTTY: true,
    isRaw: false,
    setRawMode: (/** @type {unknown} */ mode) => Object.assign(input, { isRaw: Boolean(mode) }),
  });
