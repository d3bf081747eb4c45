// V8's serialization format, version 15, so that caches pass between this Node and the real one.
import host from '#host';
import { bytesOf, concatenate } from '../web/interface.js';
import { ERROR_TAGS, REGEXP_FLAGS, VIEWS } from './tables.js';

export class Serializer {
  /** @type {Uint8Array[]} */
  #parts = [];
  /** The bytes since the last part. @type {number[]} */
  #small = [];
  /** @type {Map<object, number>} */
  #ids = new Map();

  writeHeader() {
    this.#small.push(0xff, 15);
  }

  /** @param {number} number */
  writeUint32(number) {
    for (; number > 127; number >>>= 7) this.#small.push((number & 127) | 128);
    this.#small.push(number);
  }

  /** @param {number} number */
  writeDouble(number) {
    this.#small.push(...bytesOf(Float64Array.of(number)));
  }

  /** @param {ArrayBuffer | ArrayBufferView} data */
  writeRawBytes(data) {
    this.#parts.push(Uint8Array.from(this.#small.splice(0)), bytesOf(data));
  }

  releaseBuffer() {
    return Buffer.from(concatenate([...this.#parts.splice(0), Uint8Array.from(this.#small.splice(0))]).buffer);
  }

  /** @param {string} tag @param {number[]} numbers */
  #tag(tag, ...numbers) {
    this.#small.push(tag.charCodeAt(0));
    for (const number of numbers) this.writeUint32(number);
  }

  /** @param {string} tag @param {number} number */
  #double(tag, number) {
    this.#tag(tag);
    this.writeDouble(number);
  }

  /** @param {string} tag @param {bigint} value */
  #bigint(tag, value) {
    const hex = value ? (value < 0 ? -value : value).toString(16) : '';
    const bytes = host.encode(hex.padStart(Math.ceil(hex.length / 16) * 16, '0'), 'hex').reverse();
    this.#tag(tag, bytes.length * 2 + Number(value < 0));
    this.writeRawBytes(bytes);
  }

  /** @param {any} value */
  writeValue(value) {
    if (value === undefined || value === null) this.#tag(value === null ? '0' : '_');
    else if (typeof value === 'boolean') this.#tag(value ? 'T' : 'F');
    else if (typeof value === 'bigint') this.#bigint('Z', value);
    else if (typeof value === 'number') {
      if (Object.is(value, value | 0)) this.#tag('I', ((value << 1) ^ (value >> 31)) >>> 0);
      else this.#double('N', value);
    } else if (typeof value === 'string') {
      const isWide = /[^\0-\xff]/.test(value);
      this.#tag(isWide ? 'c' : '"', isWide ? value.length * 2 : value.length);
      this.writeRawBytes(host.encode(value, isWide ? 'utf16le' : 'latin1'));
    } else if (this.#ids.has(value)) this.#tag('^', /** @type {number} */ (this.#ids.get(value)));
    else {
      this.#ids.set(value, this.#ids.size);
      this.#object(value);
    }
    return true;
  }

  /** @param {any} value @param {string[]} keys */
  #fields(value, keys) {
    for (const key of keys) {
      this.writeValue(/^(0|[1-9]\d{0,8})$/.test(key) ? Number(key) : key);
      this.writeValue(value[key]);
    }
    return keys.length;
  }

  /** @param {any[]} array */
  #array(array) {
    const [keys, { length }] = [Object.keys(array), array];
    const isDense = !length || keys[length - 1] === `${length - 1}`;
    this.#tag(isDense ? 'A' : 'a', length);
    if (isDense) for (const item of array) this.writeValue(item);
    this.#tag(isDense ? '$' : '@', this.#fields(array, isDense ? keys.slice(length) : keys), length);
  }

  /** @param {any} error */
  #error(error) {
    this.#tag('r');
    if (ERROR_TAGS.has(error.name)) this.#tag(/** @type {string} */ (ERROR_TAGS.get(error.name)));
    for (const field of ['message', 'stack', 'cause']) {
      if (field !== 'stack' && !Object.hasOwn(error, field)) continue;
      this.#tag(field[0]);
      this.writeValue(field === 'cause' ? error.cause : String(error[field]));
    }
    this.#tag('.');
  }

  /** @param {any} value */
  #object(value) {
    const kind = typeof value === 'object' && !host.proxyParts(value) ? host.classOf(value) : '';
    switch (kind) {
      case 'Array':
        return this.#array(value);
      case 'Error':
        return this.#error(value);
      case 'Date':
      case 'Number':
        return this.#double(kind === 'Date' ? 'D' : 'n', value.valueOf());
      case 'Boolean':
        return this.#tag(value.valueOf() ? 'y' : 'x');
      case 'BigInt':
        return this.#bigint('z', value.valueOf());
      case 'String':
        this.#tag('s');
        return this.writeValue(value.valueOf());
      case 'Object':
        this.#tag('o');
        return this.#tag('{', this.#fields(value, Object.keys(value)));
      case 'RegExp':
        this.#tag('R');
        this.writeValue(value.source);
        return this.writeUint32([...value.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
      case 'Map':
      case 'Set': {
        const items = kind === 'Map' ? [...value].flat() : [...value];
        this.#tag(kind === 'Map' ? ';' : "'");
        for (const item of items) this.writeValue(item);
        return this.#tag(kind === 'Map' ? ':' : ',', items.length);
      }
      case 'ArrayBuffer':
        this.#tag('B', value.byteLength);
        return this.writeRawBytes(value);
      default:
        if (!ArrayBuffer.isView(value))
          throw new Error(
            `${typeof value === 'object' ? `#<${kind || 'Object'}>` : String(value)} could not be cloned.`,
          );
        this.#tag(
          '\\',
          VIEWS.findIndex(({ name }) => name === (Buffer.isBuffer(value) ? 'Buffer' : kind)),
          value.byteLength,
        );
        return this.writeRawBytes(value);
    }
  }
}
