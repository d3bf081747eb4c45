import host from '#host';
import { checkBytes, methods } from '../buffer/methods.js';
import { numberMethods } from '../buffer/numbers.js';
import { compareBytes } from '../buffer/search.js';
import { bytesOfView, checkInteger, isArrayBuffer } from '../internal/arguments.js';
import { encodingNamed, findEncoding } from '../internal/encodings.js';
import { invalidType, nodeError, outOfRange } from '../internal/errors.js';

const MAX_LENGTH = 2 ** 31 - 1;
const MAX_STRING_LENGTH = 2 ** 29 - 24;

/** Makes the instances, since `Buffer` itself must be callable without `new`. */
class Bytes extends Uint8Array {}

/** @param {any} value @param {any} [encodingOrOffset] @param {any} [length] */
function Buffer(value, encodingOrOffset, length) {
  return typeof value === 'number' ? alloc(value) : from(value, encodingOrOffset, length);
}

/** @param {any} size @param {any} [fill] @param {any} [encoding] */
function alloc(size, fill, encoding) {
  if (typeof size !== 'number') throw invalidType('size', 'number', size);
  if (!(size >= 0 && size <= MAX_LENGTH)) throw outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
  const bytes = new Bytes(size);
  return fill && size ? methods.fill.call(bytes, fill, 0, bytes.length, encoding) : bytes;
}

/** @param {number} size */
function allocUnsafe(size) {
  return alloc(size);
}

/** @param {string} name */
const outOfBounds = (name) =>
  nodeError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`);

/** @param {any} value @param {any} [encodingOrOffset] @param {any} [length] @returns {Uint8Array} */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    const encoding = typeof encodingOrOffset === 'string' && encodingOrOffset ? encodingOrOffset : undefined;
    return Object.setPrototypeOf(host.encode(value, encodingNamed(encoding)), Bytes.prototype);
  }
  if (isArrayBuffer(value)) {
    const offset = +encodingOrOffset || 0;
    if (offset > value.byteLength) throw outOfBounds('offset');
    if (offset + +length > value.byteLength) throw outOfBounds('length');
    return new Bytes(value, offset, length === undefined ? undefined : Math.max(0, +length || 0));
  }
  if (typeof value === 'object' && value !== null) {
    const plain = value.valueOf?.();
    if (plain && plain !== value && (typeof plain === 'string' || typeof plain === 'object')) {
      return from(plain, encodingOrOffset, length);
    }
    if (value.length !== undefined || isArrayBuffer(value.buffer)) {
      const bytes = new Bytes(typeof value.length === 'number' && value.length > 0 ? value.length : 0);
      if (bytes.length) bytes.set(value);
      return bytes;
    }
    if (value.type === 'Buffer' && Array.isArray(value.data)) return from(value.data);
    const text = value[Symbol.toPrimitive]?.('string');
    if (typeof text === 'string') return from(text, encodingOrOffset);
  }
  throw invalidType('first argument', ['string', 'Buffer', 'ArrayBuffer', 'Array', 'an Array-like Object'], value);
}

Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Object.assign(Buffer, {
  prototype: Bytes.prototype,
  poolSize: 8192,
  from,
  alloc,
  allocUnsafe,
  allocUnsafeSlow: allocUnsafe,
  /** @param {number[]} values */
  of: (...values) => from(values),
  /** @param {Uint8Array} view */
  copyBytesFrom(view, offset = 0, length = view.length) {
    const start = checkInteger(offset, 'offset');
    return from(bytesOfView(view.subarray(start, start + checkInteger(length, 'length'))));
  },
  /** @param {unknown} value */
  isBuffer: (value) => value instanceof Bytes,
  /** @param {unknown} name */
  isEncoding: (name) => typeof name === 'string' && findEncoding(name) !== undefined,
  /** @param {unknown} left @param {unknown} right */
  compare: (left, right) => compareBytes(checkBytes(left, 'buf1'), checkBytes(right, 'buf2')),
  /** @param {Uint8Array[]} list @param {number} [length] */
  concat(list, length) {
    if (!Array.isArray(list)) throw invalidType('list', 'Array', list);
    if (list.length === 0) return new Bytes(0);
    let total = 0;
    for (let at = 0; at < list.length; at++) {
      total += (list[at] instanceof Uint8Array ? list[at] : checkBytes(list[at], `list[${at}]`)).length;
    }
    const joined = new Bytes(length === undefined ? total : checkInteger(length, 'length'));
    for (let at = 0, done = 0; at < list.length && done < joined.length; done += list[at++].length) {
      joined.set(done + list[at].length > joined.length ? list[at].subarray(0, joined.length - done) : list[at], done);
    }
    return joined;
  },
  /** @param {any} value @param {unknown} [encoding] */
  byteLength(value, encoding) {
    if (typeof value === 'string')
      return host.encode(value, (encoding ? findEncoding(encoding) : undefined) ?? 'utf8').length;
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw invalidType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
  },
});

/** @this {Uint8Array} */
function inspect() {
  const shown = this.subarray(0, buffer.INSPECT_MAX_BYTES);
  const rest = this.length - shown.length;
  const more = rest ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : '';
  return `<${this.constructor.name} ${host.decode(shown, 'hex').replace(/..(?!$)/g, '$& ')}${more}>`;
}

Object.assign(Bytes.prototype, numberMethods, methods, {
  constructor: Buffer,
  inspect,
  [Symbol.for('nodejs.util.inspect.custom')]: inspect,
});
Object.defineProperties(Bytes.prototype, {
  parent: {
    get: /** @this {Uint8Array} */ function () {
      return this.buffer;
    },
  },
  offset: {
    get: /** @this {Uint8Array} */ function () {
      return this.byteOffset;
    },
  },
});

/** @param {unknown} input */
function binary(input) {
  if (ArrayBuffer.isView(input)) return bytesOfView(input);
  if (isArrayBuffer(input)) return new Uint8Array(input);
  throw invalidType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

/** Whether text read from the bytes gives them back. @param {Uint8Array} bytes @param {string} encoding */
const survives = (bytes, encoding) => compareBytes(bytes, host.encode(host.decode(bytes, encoding), encoding)) === 0;

const buffer = {
  Buffer,
  SlowBuffer: Object.assign(allocUnsafe.bind(undefined), { prototype: Bytes.prototype }),
  /** @param {Uint8Array} source @param {string} sourceEncoding @param {string} targetEncoding */
  transcode(source, sourceEncoding, targetEncoding) {
    const text = host.decode(checkBytes(source, 'source'), encodingNamed(sourceEncoding));
    const target = encodingNamed(targetEncoding);
    const tooWide = target === 'ascii' ? /[\x80-\u{10ffff}]/gu : /[\u0100-\u{10ffff}]/gu;
    return from(target === 'ascii' || target === 'latin1' ? text.replace(tooWide, '?') : text, target);
  },
  /** @param {unknown} input */
  isUtf8: (input) => survives(binary(input), 'utf8'),
  /** @param {unknown} input */
  isAscii: (input) => survives(binary(input), 'ascii'),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  INSPECT_MAX_BYTES: 50,
};

for (const name of /** @type {const} */ (['btoa', 'atob', 'Blob', 'File'])) {
  Object.defineProperty(buffer, name, { enumerable: true, configurable: true, get: () => globalThis[name] });
}

export default buffer;
