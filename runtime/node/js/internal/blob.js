import host from '#host';
import { bytesOf, concatenate, expose, isBinary, requireArguments, toText } from '../web/interface.js';
import { invalidType } from './errors.js';

/** A blob's own bytes, which must not be changed. @type {(blob: Blob) => Uint8Array} */
export let contentsOf;

export class Blob {
  #bytes;
  #type;

  static {
    contentsOf = (blob) => blob.#bytes;
  }

  /** @param {Iterable<unknown>} [parts] @param {{ type?: string, endings?: string }} [options] */
  constructor(parts = [], options = undefined) {
    if (typeof parts !== 'object' || !parts?.[Symbol.iterator]) throw invalidType('sources', 'a sequence', parts);
    const encode = (/** @type {string} */ text) =>
      host.encode(options?.endings === 'native' ? text.replaceAll('\r\n', '\n') : text, 'utf8');
    /** @type {Uint8Array} */
    this.#bytes = concatenate(
      Array.from(parts, (part) =>
        part instanceof Blob ? part.#bytes : isBinary(part) ? bytesOf(part) : encode(`${part}`),
      ),
    );
    const type = `${options?.type ?? ''}`;
    this.#type = /[^ -~]/.test(type) ? '' : type.toLowerCase();
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }

  slice(start = 0, end = this.#bytes.length, type = '') {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }
  async bytes() {
    return this.#bytes.slice();
  }
  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }
  async text() {
    return host.decode(this.#bytes, 'utf8').replace(/^\ufeff/, '');
  }
  stream() {
    return streamOf(this.#bytes);
  }
}
expose(Blob, 'Blob', ['size', 'type']);

/** @param {Uint8Array} bytes @returns {ReadableStream} */
export const streamOf = (bytes) =>
  new (host.builtin('stream/web').ReadableStream)({
    type: 'bytes',
    /** @param {ReadableByteStreamController} controller */
    start(controller) {
      if (bytes.length) controller.enqueue(new Uint8Array(bytes));
      controller.close();
    },
  });

export class File extends Blob {
  #name;
  #lastModified;

  /** @param {Iterable<unknown>} parts @param {string} name @param {{ type?: string, lastModified?: number }} [options] */
  constructor(parts, name, options = undefined) {
    requireArguments(arguments.length, 'fileBits', 'fileName');
    super(parts, options);
    this.#name = toText(name);
    this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
  }

  get name() {
    return this.#name;
  }
  get lastModified() {
    return this.#lastModified;
  }
}
expose(File, 'File', ['size', 'type', 'name', 'lastModified']);
