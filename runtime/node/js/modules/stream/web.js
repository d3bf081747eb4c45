import host from '#host';
import * as streams from 'web-streams-polyfill';
import { TextDecoder } from '../../internal/encoding.js';
import { invalidType, invalidValue } from '../../internal/errors.js';
import { bytesOf, expose, isBinary } from '../../web/interface.js';

class Converter {
  #stream;

  /** @param {(chunk: any) => string | Uint8Array} convert @param {() => string | Uint8Array} finish */
  constructor(convert, finish) {
    /** @param {string | Uint8Array} output @param {{ enqueue(chunk: unknown): void }} controller */
    const pass = (output, controller) => void (output.length && controller.enqueue(output));
    this.#stream = new streams.TransformStream({
      transform: (chunk, controller) => pass(convert(chunk), controller),
      flush: (controller) => pass(finish(), controller),
    });
  }

  get readable() {
    return this.#stream.readable;
  }
  get writable() {
    return this.#stream.writable;
  }
}

class TextEncoderStream extends Converter {
  constructor() {
    let halfCharacter = '';
    super(
      (chunk) => {
        const text = halfCharacter + chunk;
        halfCharacter = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        return host.encode(halfCharacter ? text.slice(0, -1) : text, 'utf8');
      },
      () => host.encode(halfCharacter, 'utf8'),
    );
  }

  get encoding() {
    return 'utf-8';
  }
}

class TextDecoderStream extends Converter {
  #decoder;

  /** @param {TextDecoderOptions} [options] */
  constructor(label = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(label, options);
    super(
      (chunk) => decoder.decode(chunk, { stream: true }),
      () => decoder.decode(),
    );
    this.#decoder = decoder;
  }

  get encoding() {
    return this.#decoder.encoding;
  }
  get fatal() {
    return this.#decoder.fatal;
  }
  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }
}

/** @type {Map<string, Parameters<typeof host.codec>[0][]>} */
const CODECS = new Map([
  ['gzip', ['gzip', 'gunzip']],
  ['deflate', ['deflate', 'inflate']],
  ['deflate-raw', ['deflateRaw', 'inflateRaw']],
]);
const DEFAULT_LEVEL = 6;

/** @param {string} format @param {0 | 1} direction @returns {ConstructorParameters<typeof Converter>} */
function codecSteps(format, direction) {
  const kind = CODECS.get(format)?.[direction];
  if (!kind) throw invalidValue('format', format);
  const codec = host.codec(kind, DEFAULT_LEVEL);
  const convert = (/** @type {unknown} */ chunk) => {
    if (typeof chunk !== 'string' && !isBinary(chunk))
      throw invalidType('chunk', ['string', 'ArrayBuffer', 'TypedArray'], chunk);
    return codec.push(typeof chunk === 'string' ? host.encode(chunk, 'utf8') : bytesOf(chunk), 'none').bytes;
  };
  const finish = () => {
    const { bytes, isEnded } = codec.push(new Uint8Array(), 'finish');
    if (direction && !isEnded) throw new TypeError('unexpected end of file');
    return bytes;
  };
  return [convert, finish];
}

class CompressionStream extends Converter {
  /** @param {string} format */
  constructor(format) {
    super(...codecSteps(format, 0));
  }
}

class DecompressionStream extends Converter {
  /** @param {string} format */
  constructor(format) {
    super(...codecSteps(format, 1));
  }
}

const classes = { ...streams, TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream };
for (const [name, Class] of Object.entries(classes)) expose(Class, name, 'locked' in Class.prototype ? ['locked'] : []);

export default classes;
