import host from '#host';
import { bytesOf, concatenate, expose, isBinary } from '../web/interface.js';
import { invalidType, nodeError } from './errors.js';

/** How many bytes at the end start a UTF-8 character that more could finish. @param {Uint8Array} bytes */
function unfinishedLength(bytes) {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back];
    if (byte >> 6 === 0b10) continue;
    return byte >= 0xc2 && byte <= 0xf4 && Math.clz32(~byte << 24) > back ? back : 0;
  }
  return 0;
}

export class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return host.encode(`${input}`, 'utf8');
  }

  /** @param {string} source @param {Uint8Array} destination */
  encodeInto(source, destination) {
    if (typeof source !== 'string') throw invalidType('src', 'string', source);
    if (!ArrayBuffer.isView(destination)) throw invalidType('dest', 'Uint8Array', destination);
    const fitting = host.encode(source.slice(0, destination.length + 1), 'utf8').subarray(0, destination.length);
    const whole = fitting.subarray(0, fitting.length - unfinishedLength(fitting));
    destination.set(whole);
    return { read: host.decode(whole, 'utf8').length, written: whole.length };
  }
}
expose(TextEncoder, 'TextEncoder', ['encoding']);

let nextId = 1;

export class TextDecoder {
  #id = nextId++;
  #encoding = 'utf-8';
  #fatal;
  #ignoreBOM;
  #unfinished = new Uint8Array();
  #isAtStart = true;

  /** @param {{ fatal?: boolean, ignoreBOM?: boolean }} [options] */
  constructor(label = 'utf-8', options = undefined) {
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    if (/^utf-?8$/i.test(label)) return;
    this.#encoding = this.#borrow(`${label}`, new Uint8Array(), false)?.encoding;
    if (!this.#encoding)
      throw nodeError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  /** @param {unknown} [input] @param {{ stream?: boolean }} [options] */
  decode(input = new Uint8Array(), options = undefined) {
    if (!isBinary(input)) throw invalidType('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
    const stream = Boolean(options?.stream);
    const bytes = bytesOf(input);
    const text =
      this.#encoding === 'utf-8' ? this.#decodeUtf8(bytes, stream) : this.#borrow(this.#encoding, bytes, stream).text;
    const dropsMark = this.#isAtStart && !this.#ignoreBOM && text?.[0] === '\ufeff';
    this.#isAtStart = !stream || (this.#isAtStart && !text);
    if (text !== undefined) return /** @type {string} */ (dropsMark ? text.slice(1) : text);
    throw nodeError(
      TypeError,
      'ERR_ENCODING_INVALID_ENCODED_DATA',
      `The encoded data was not valid for encoding ${this.#encoding}`,
    );
  }

  /** @param {Uint8Array} bytes @param {boolean} stream */
  #decodeUtf8(bytes, stream) {
    const all = this.#unfinished.length ? concatenate([this.#unfinished, bytes]) : bytes;
    const whole = stream ? all.subarray(0, all.length - unfinishedLength(all)) : all;
    this.#unfinished = all.slice(whole.length);
    const text = host.decode(whole, 'utf8');
    // A replacement character may have been in the input, in which case the text encodes back to it.
    const mayBeDamaged = this.#fatal && text.includes('\ufffd');
    return mayBeDamaged && host.decode(host.encode(text, 'utf8'), 'latin1') !== host.decode(whole, 'latin1')
      ? undefined
      : text;
  }

  /** @param {string} label @param {Uint8Array} bytes @param {boolean} stream */
  #borrow(label, bytes, stream) {
    return JSON.parse(
      host.call('borrow', 'decode', JSON.stringify({ id: this.#id, label, fatal: this.#fatal, stream }), bytes).json,
    );
  }
}
expose(TextDecoder, 'TextDecoder', ['encoding', 'fatal', 'ignoreBOM']);
