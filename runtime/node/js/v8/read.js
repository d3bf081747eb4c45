// Reads what `write.js`, or the real V8, has written.
import host from '#host';
import { bytesOf } from '../web/interface.js';
import { ERROR_TAGS, REGEXP_FLAGS, VIEWS } from './tables.js';

const damaged = (detail = '') => new Error(`Unable to deserialize cloned data${detail}.`);
const CONSTANTS = new Map([
  ['_', undefined],
  ['0', null],
  ['T', true],
  ['F', false],
]);
const ENCODINGS = new Map([
  ['"', 'latin1'],
  ['c', 'utf16le'],
  ['S', 'utf8'],
]);

export class Deserializer {
  #bytes;
  #at = 0;
  /** @type {unknown[]} */
  #objects = [];

  /** @param {ArrayBufferView} buffer */
  constructor(buffer) {
    this.#bytes = bytesOf(buffer);
  }

  readHeader() {
    if (this.#bytes[this.#at++] !== 0xff || this.readUint32() > 15)
      throw damaged(' due to invalid or unsupported version');
    return true;
  }

  /** @param {number} length */
  readRawBytes(length) {
    if (length > this.#bytes.length - this.#at) throw damaged();
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  #byte() {
    if (this.#at >= this.#bytes.length) throw damaged();
    return this.#bytes[this.#at++];
  }

  readUint32() {
    let number = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) number |= ((byte = this.#byte()) & 127) << shift;
    return number >>> 0;
  }

  readDouble() {
    return new Float64Array(this.readRawBytes(8).slice().buffer)[0];
  }

  /** Skips the next byte if it is this tag. @param {string} tag */
  #takes(tag) {
    return this.#bytes[this.#at] === tag.charCodeAt(0) && ++this.#at > 0;
  }

  /** @template T @param {T} object */
  #remember(object) {
    this.#objects.push(object);
    return object;
  }

  #bigint() {
    const bits = this.readUint32();
    return BigInt(`0x0${host.decode(this.readRawBytes(bits >>> 1).toReversed(), 'hex')}`) * (bits & 1 ? -1n : 1n);
  }

  /** Reads until the closing tag, and past the counts after it. @param {string} end @param {() => unknown} readEntry */
  #until(end, readEntry) {
    while (!this.#takes(end)) readEntry();
    this.readUint32();
    if (end === '$' || end === '@') this.readUint32();
  }

  /** @param {object} object @param {string} end */
  #fields(object, end) {
    const attributes = { enumerable: true, writable: true, configurable: true };
    this.#until(end, () => Object.defineProperty(object, this.readValue(), { ...attributes, value: this.readValue() }));
    return object;
  }

  #error() {
    const name = [...ERROR_TAGS].find(([, tag]) => this.#takes(tag))?.[0] ?? 'Error';
    const error = this.#remember(new (Reflect.get(globalThis, name))());
    while (!this.#takes('.')) {
      const field = ['message', 'stack', 'cause'].find(([tag]) => this.#takes(tag));
      if (!field) throw damaged();
      Object.defineProperty(error, field, { value: this.readValue(), writable: true, configurable: true });
    }
    return error;
  }

  /** @returns {any} */
  readValue() {
    while (this.#takes('\0'));
    const tag = String.fromCharCode(this.#byte());
    if (CONSTANTS.has(tag)) return CONSTANTS.get(tag);
    const encoding = ENCODINGS.get(tag);
    if (encoding) return host.decode(this.readRawBytes(this.readUint32()), encoding);
    switch (tag) {
      case 'I': {
        const zigzag = this.readUint32();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case 'U':
        return this.readUint32();
      case 'N':
        return this.readDouble();
      case 'Z':
        return this.#bigint();
      case '^':
        return this.#objects[this.readUint32()];
      case 'r':
        return this.#error();
      case 'o':
        return this.#fields(this.#remember({}), '{');
      case 'a':
        return this.#fields(this.#remember(new Array(this.readUint32())), '@');
      case 'A': {
        const array = this.#remember(new Array(this.readUint32()));
        for (let at = 0; at < array.length; at++) if (!this.#takes('-')) array[at] = this.readValue();
        return this.#fields(array, '$');
      }
      case ';': {
        const map = this.#remember(new Map());
        this.#until(':', () => map.set(this.readValue(), this.readValue()));
        return map;
      }
      case "'": {
        const set = this.#remember(new Set());
        this.#until(',', () => set.add(this.readValue()));
        return set;
      }
      default:
        return this.#remember(this.#leaf(tag));
    }
  }

  /** An object that holds no others. @param {string} tag @returns {object} */
  #leaf(tag) {
    switch (tag) {
      case 'D':
        return new Date(this.readDouble());
      case 'n':
        return Object(this.readDouble());
      case 'y':
      case 'x':
        return Object(tag === 'y');
      case 'z':
        return Object(this.#bigint());
      case 's':
        return Object(this.readValue());
      case 'B':
        return this.readRawBytes(this.readUint32()).slice().buffer;
      case 'R': {
        const [source, bits] = [this.readValue(), this.readUint32()];
        return new RegExp(source, [...REGEXP_FLAGS].filter((_, bit) => bits & (1 << bit)).join(''));
      }
      case '\\': {
        const View = VIEWS[this.readUint32()];
        const { buffer } = this.readRawBytes(this.readUint32()).slice();
        if (!View) throw damaged();
        return View === Buffer ? Buffer.from(buffer) : new View(buffer);
      }
      default:
        throw damaged();
    }
  }
}
