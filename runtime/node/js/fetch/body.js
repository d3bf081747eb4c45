// What a request and a response share. Bytes stay bytes, and the stream library unloaded, until `body` is read.
import host from '#host';
import { Blob, contentsOf, streamOf } from '../internal/blob.js';
import { bytesOf, concatenate, isBinary } from '../web/interface.js';
import { parseForm, toMultipart } from './form-data.js';

/** @typedef {Uint8Array | ReadableStream | null} Source */

/** @param {any} init @returns {{ source: Source, type?: string }} */
export function extract(init) {
  if (init === undefined || init === null) return { source: null };
  if (isBinary(init)) return { source: bytesOf(init).slice() };
  if (init instanceof Blob) return { source: contentsOf(init), type: init.type };
  if (typeof init.getReader === 'function') return { source: init };
  if (init[Symbol.asyncIterator]) return { source: host.builtin('stream/web').ReadableStream.from(encoded(init)) };
  const tag = init[Symbol.toStringTag];
  if (tag === 'FormData') return toMultipart(init);
  const type = tag === 'URLSearchParams' ? 'application/x-www-form-urlencoded' : 'text/plain';
  return { source: host.encode(`${init}`, 'utf8'), type: `${type};charset=UTF-8` };
}

/** @param {AsyncIterable<string | Uint8Array>} chunks */
async function* encoded(chunks) {
  for await (const chunk of chunks) yield typeof chunk === 'string' ? host.encode(chunk, 'utf8') : chunk;
}

export class Body {
  #wasRead = false;

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
  }

  get #stream() { return ArrayBuffer.isView(this.source) ? null : this.source; }

  /** The stream library keeps the standard's "disturbed" flag under this name. */
  get isUsed() { return this.#wasRead || Boolean(this.#stream && Reflect.get(this.#stream, '_disturbed')); }

  toStream() {
    if (ArrayBuffer.isView(this.source)) this.source = streamOf(this.#wasRead ? new Uint8Array() : this.source);
    return this.source;
  }

  #checkUsable() {
    if (this.isUsed || this.#stream?.locked) throw new TypeError('Body is unusable: Body has already been read');
  }

  /** Hands the contents over, after which this body counts as read. */
  take() {
    this.#checkUsable();
    this.#wasRead = this.source !== null;
    return this.source;
  }

  /** The contents for a clone. */
  share() {
    this.#checkUsable();
    if (!this.#stream) return this.source;
    const [kept, given] = this.#stream.tee();
    this.source = kept;
    return given;
  }

  async read() {
    const source = this.take() ?? new Uint8Array();
    if (ArrayBuffer.isView(source)) return new Uint8Array(source);
    const chunks = [];
    const reader = source.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (!ArrayBuffer.isView(next.value)) throw new TypeError('Received non-Uint8Array chunk');
      chunks.push(bytesOf(next.value));
    }
    return concatenate(chunks);
  }
}

/** @param {Function} Class @param {(owner: any) => Body} bodyOf */
export function addBodyMethods(Class, bodyOf) {
  const toText = (/** @type {Uint8Array} */ bytes) => host.decode(bytes, 'utf8').replace(/^\ufeff/, '');
  const typeOf = (/** @type {any} */ owner) => owner.headers.get('content-type') ?? '';
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors({
    get body() { return bodyOf(this).toStream(); },
    get bodyUsed() { return bodyOf(this).isUsed; },
    async bytes() { return bodyOf(this).read(); },
    async arrayBuffer() { return (await bodyOf(this).read()).buffer; },
    async text() { return toText(await bodyOf(this).read()); },
    async json() { return JSON.parse(toText(await bodyOf(this).read())); },
    async blob() { return new Blob([await bodyOf(this).read()], { type: typeOf(this).replace(/; +/g, ';') }); },
    async formData() { return parseForm(await bodyOf(this).read(), typeOf(this)); },
  }));
}
