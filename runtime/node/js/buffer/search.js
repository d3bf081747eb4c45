// Comparing and searching bytes. Long runs go through strings, which QuickJS compares natively.
import host from '#host';
import { isUint8Array } from '../internal/arguments.js';
import { encodingNamed } from '../internal/encodings.js';
import { invalidType } from '../internal/errors.js';

const { indexOf, lastIndexOf } = Uint8Array.prototype;
const SHORT = 16;
const WINDOW = 1 << 16;

/** @param {Uint8Array} bytes @param {number} start @param {number} end */
const textOf = (bytes, start, end) =>
  host.decode(new Uint8Array(bytes.buffer, bytes.byteOffset + start, Math.min(end, bytes.length) - start), 'latin1');

/** @param {Uint8Array} left @param {Uint8Array} right */
export function compareBytes(left, right) {
  const shared = Math.min(left.length, right.length);
  for (let at = 0; at < shared && at < SHORT; at++) {
    if (left[at] !== right[at]) return left[at] < right[at] ? -1 : 1;
  }
  for (let at = SHORT; at < shared; at += WINDOW) {
    const [first, second] = [textOf(left, at, at + WINDOW), textOf(right, at, at + WINDOW)];
    if (first !== second) return first < second ? -1 : 1;
  }
  return Math.sign(left.length - right.length);
}

/**
 * Looks in windows that double, so that a near match costs little however long the buffer is.
 * @param {Uint8Array} bytes @param {Uint8Array} needle @param {number} from @param {boolean} isForward
 */
function findRun(bytes, needle, from, isForward) {
  const wanted = host.decode(needle, 'latin1');
  const last = bytes.length - needle.length;
  let at = isForward ? from : Math.min(from, last);
  for (let size = 256 + needle.length; at >= 0 && at <= last; size *= 2) {
    const start = isForward ? at : Math.max(0, at - size + 1);
    const text = textOf(bytes, start, (isForward ? at + size - 1 : at) + needle.length);
    const found = isForward ? text.indexOf(wanted) : text.lastIndexOf(wanted);
    if (found >= 0) return start + found;
    at += isForward ? size : -size;
  }
  return -1;
}

/** @param {Uint8Array} bytes @param {unknown} value @param {any} offset @param {any} encoding @param {boolean} isForward */
export function find(bytes, value, offset, encoding, isForward) {
  if (typeof offset === 'string') [offset, encoding] = [undefined, offset];
  let from = Math.trunc(+offset);
  if (Number.isNaN(from)) from = isForward ? 0 : bytes.length;
  if (from < 0) from += bytes.length;
  if (from < 0 && isForward) from = 0;
  const findByte = isForward ? indexOf : lastIndexOf;
  if (typeof value === 'number') return from < 0 ? -1 : findByte.call(bytes, value & 255, from);
  const needle = typeof value === 'string' ? host.encode(value, encodingNamed(encoding)) : value;
  if (!isUint8Array(needle)) throw invalidType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  if (needle.length === 0) return Math.max(0, Math.min(from, bytes.length));
  if (from < 0) return -1;
  return needle.length === 1 ? findByte.call(bytes, needle[0], from) : findRun(bytes, needle, from, isForward);
}
