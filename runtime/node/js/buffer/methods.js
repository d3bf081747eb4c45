// Buffer's methods on runs of bytes and text.
import host from '#host';
import { bytesOfView, checkInteger, isUint8Array } from '../internal/arguments.js';
import { encodingNamed } from '../internal/encodings.js';
import { invalidType, invalidValue, nodeError, outOfRange } from '../internal/errors.js';
import { compareBytes, find } from './search.js';

const { fill, set, subarray } = Uint8Array.prototype;

/** @param {unknown} value @param {string} name */
export function checkBytes(value, name) {
  if (!isUint8Array(value)) throw invalidType(name, ['Buffer', 'Uint8Array'], value);
  return value;
}

/** A plain view, which is quicker to make than a Buffer. @param {Uint8Array} bytes @param {number} start @param {number} end */
function part(bytes, start, end) {
  if (start === 0 && end >= bytes.length) return bytes;
  const length = Math.min(end, bytes.length) - start;
  return length > 0 ? new Uint8Array(bytes.buffer, bytes.byteOffset + start, length) : new Uint8Array(0);
}

/** @param {any} value @param {string} name */
function position(value, name) {
  const whole = Math.floor(value) || 0;
  if (whole < 0) throw outOfRange(name, '>= 0', whole);
  return whole;
}

/** @param {Uint8Array} bytes @param {number} size */
function swap(bytes, size) {
  if (bytes.length % size) {
    throw nodeError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${size * 8}-bits`);
  }
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

/** @this {Uint8Array} @param {any} [encoding] @param {any} [start] @param {any} [end] */
function toString(encoding, start, end) {
  const last = end === undefined ? this.length : Math.trunc(end) || 0;
  const bytes = part(this, Math.max(0, Math.trunc(start) || 0), last);
  return bytes.length ? host.decode(bytes, encodingNamed(encoding)) : '';
}

/** @type {Record<string, (this: Uint8Array, ...args: any[]) => any>} */
export const methods = {
  toString,
  toLocaleString: toString,
  write(text, offset, length, encoding) {
    if (typeof text !== 'string') throw invalidType('string', 'string', text);
    if (typeof offset === 'string' && length === undefined) [offset, encoding] = [0, offset];
    else if (typeof length === 'string') [length, encoding] = [undefined, length];
    const start = offset === undefined ? 0 : checkInteger(offset, 'offset', 0, this.length);
    const most = length === undefined ? this.length : checkInteger(length, 'length', 0, this.length);
    const name = encodingNamed(encoding || undefined);
    const bytes = host.encode(text, name);
    let count = Math.min(bytes.length, most, this.length - start);
    // Part of a character is never written.
    if (name === 'utf16le') count -= count % 2;
    else if (name === 'utf8') while (count > 0 && (bytes[count] & 0xc0) === 0x80) count--;
    set.call(this, part(bytes, 0, count), start);
    return count;
  },
  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },
  equals(other) {
    return checkBytes(other, 'otherBuffer').length === this.length && compareBytes(this, other) === 0;
  },
  compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = undefined) {
    checkBytes(target, 'target');
    sourceEnd ??= this.length;
    return compareBytes(
      part(this, checkInteger(sourceStart, 'sourceStart'), checkInteger(sourceEnd, 'sourceEnd', 0, this.length)),
      part(target, checkInteger(targetStart, 'targetStart'), checkInteger(targetEnd, 'targetEnd', 0, target.length)),
    );
  },
  copy(target, targetStart, sourceStart, sourceEnd) {
    sourceEnd ??= this.length;
    if (!ArrayBuffer.isView(target)) checkBytes(target, 'target');
    const to = position(targetStart, 'targetStart');
    const from = position(sourceStart, 'sourceStart');
    if (from > this.length) throw outOfRange('sourceStart', `>= 0 && <= ${this.length}`, from);
    const bytes = part(this, from, Math.min(position(sourceEnd, 'sourceEnd'), from + target.byteLength - to));
    if (bytes.length) set.call(bytesOfView(target), bytes, to);
    return bytes.length;
  },
  slice(start, end) {
    return subarray.call(this, start, end);
  },
  fill(value, offset, end, encoding) {
    if (typeof offset === 'string') [offset, end, encoding] = [undefined, undefined, offset];
    else if (typeof end === 'string') [end, encoding] = [undefined, end];
    const start = offset === undefined ? 0 : checkInteger(offset, 'offset');
    const range = part(this, start, end === undefined ? this.length : checkInteger(end, 'end', 0, this.length));
    if (value === '' || (typeof value !== 'string' && !ArrayBuffer.isView(value))) {
      fill.call(range, value & 255);
      return this;
    }
    const pattern = typeof value === 'string' ? host.encode(value, encodingNamed(encoding)) : bytesOfView(value);
    if (!pattern.length && range.length) throw invalidValue('value', value);
    set.call(range, part(pattern, 0, range.length));
    for (let done = pattern.length; done < range.length; done *= 2) range.copyWithin(done, 0, done);
    return this;
  },
  indexOf(value, offset, encoding) {
    return find(this, value, offset, encoding, true);
  },
  lastIndexOf(value, offset, encoding) {
    return find(this, value, offset, encoding, false);
  },
  includes(value, offset, encoding) {
    return find(this, value, offset, encoding, true) >= 0;
  },
  swap16() {
    return swap(this, 2);
  },
  swap32() {
    return swap(this, 4);
  },
  swap64() {
    return swap(this, 8);
  },
};

// Undocumented, but parsers of binary formats call them for speed.
for (const encoding of ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8']) {
  methods[`${encoding}Slice`] = function (start, end) {
    return toString.call(this, encoding, start, end);
  };
  methods[`${encoding}Write`] = function (text, offset = 0, length = Infinity) {
    return methods.write.call(this, text, offset, Math.min(length, this.length), encoding);
  };
}
