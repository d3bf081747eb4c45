import host from '#host';
import { Buffer } from 'node:buffer';
import { bytesOfView } from '../internal/arguments.js';
import { encodingNamed } from '../internal/encodings.js';
import { invalidType } from '../internal/errors.js';

const HELD = Symbol('held');
const NOTHING = new Uint8Array(0);

/** How many bytes at the end cannot be decoded until more come. @param {Uint8Array} bytes @param {string} encoding */
function unfinished(bytes, encoding) {
  const { length } = bytes;
  if (encoding.startsWith('base64')) return length % 3;
  if (encoding === 'utf16le') {
    const odd = length % 2;
    return (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  }
  if (encoding !== 'utf8') return 0;
  for (let count = 1; count <= 3 && count <= length; count++) {
    const byte = bytes[length - count];
    if ((byte & 0xc0) !== 0x80) return byte >= 0xc0 && byte < 0xf8 && Math.clz32(~byte << 24) > count ? count : 0;
  }
  return 0;
}

/** A function, as iconv-lite inherits from it by calling it. @this {any} @param {string} [encoding] */
function StringDecoder(encoding) {
  this.encoding = encodingNamed(encoding || undefined);
  this[HELD] = NOTHING;
}

/** @this {any} @param {unknown} data */
StringDecoder.prototype.write = function write(data) {
  if (typeof data === 'string') return data;
  if (!ArrayBuffer.isView(data)) throw invalidType('buf', ['Buffer', 'TypedArray', 'DataView'], data);
  const bytes = this[HELD].length ? Buffer.concat([this[HELD], bytesOfView(data)]) : bytesOfView(data);
  const end = bytes.length - unfinished(bytes, this.encoding);
  this[HELD] = end === bytes.length ? NOTHING : new Uint8Array(bytes.subarray(end));
  return host.decode(end === bytes.length ? bytes : bytes.subarray(0, end), this.encoding);
};

/** @this {any} @param {unknown} [data] */
StringDecoder.prototype.end = function end(data) {
  const text = (data === undefined ? '' : this.write(data)) + host.decode(this[HELD], this.encoding);
  this[HELD] = NOTHING;
  return text;
};

export default { StringDecoder };
