// One compression or expansion in progress, on the host's codec.
import host from '#host';
import { Buffer } from 'node:buffer';
import { codes, constants } from '../zlib/constants.js';
import { nodeError, outOfRange, unsupported } from './errors.js';

/** @typedef {Parameters<typeof host.codec>[0]} Kind */

/** minizlib replaces `Buffer.concat` while it calls in. */
const { concat } = Buffer;
const GZIP_MARK = 0x1f;
/** How much is expanded between looks at `maxOutputLength`. */
const STEP_BYTES = 1 << 14;

export class Coder {
  #kind;
  #level;
  #codec;
  #isCompressing;
  #mostOutput;
  #isGzip = false;
  /** How many bytes of input have been used. */
  used = 0;
  isEnded = false;
  /** Whether bytes have followed the end of the compressed data. */
  hasTrailer = false;

  /** @param {Kind} kind @param {import('node:zlib').ZlibOptions} [options] */
  constructor(kind, options) {
    const { level = -1, windowBits = 15, dictionary, maxOutputLength = Infinity } = options ?? {};
    if (level < -1 || level > 9) throw outOfRange('options.level', '>= -1 and <= 9', level);
    if (dictionary) throw unsupported('A preset dictionary for zlib', 'The package pako has one.');
    this.#isCompressing = kind === 'gzip' || kind.startsWith('deflate');
    if (this.#isCompressing && windowBits !== 15)
      throw unsupported('A smaller window for zlib', 'Leave out windowBits.');
    this.#kind = kind;
    this.#level = level;
    this.#mostOutput = maxOutputLength;
    this.#codec = host.codec(kind, level);
  }

  /** @param {Uint8Array} input @param {number} flush */
  process(input, flush) {
    const outputs = [];
    let length = 0;
    let rest = input;
    if (!this.used) this.#isGzip = (this.#kind === 'gunzip' || this.#kind === 'unzip') && input[0] === GZIP_MARK;
    do {
      if (this.isEnded && !this.#startNextMember(rest)) break;
      const piece = this.#isCompressing ? rest : rest.subarray(0, STEP_BYTES);
      const { bytes, used, isEnded } = this.#push(piece, piece.length < rest.length ? constants.Z_NO_FLUSH : flush);
      outputs.push(bytes);
      if ((length += bytes.length) > this.#mostOutput) {
        throw nodeError(
          RangeError,
          'ERR_BUFFER_TOO_LARGE',
          `Cannot create a Buffer larger than ${this.#mostOutput} bytes`,
        );
      }
      this.isEnded = isEnded;
      this.used += used;
      rest = rest.subarray(used);
    } while (rest.length);
    return outputs.length === 1 ? Buffer.from(outputs[0].buffer, outputs[0].byteOffset, length) : concat(outputs);
  }

  /** Gzip files may be joined end to end. @param {Uint8Array} rest */
  #startNextMember(rest) {
    this.hasTrailer ||= rest.length > 0 && !(this.#isGzip && rest[0] === GZIP_MARK);
    if (this.hasTrailer || !rest.length) return false;
    this.#codec = host.codec('gunzip', this.#level);
    return true;
  }

  /** @param {Uint8Array} bytes @param {number} flush */
  #push(bytes, flush) {
    try {
      return this.#codec.push(bytes, flush === constants.Z_FINISH ? 'finish' : flush ? 'sync' : 'none');
    } catch (/** @type {any} */ failure) {
      const { code, message } = failure;
      throw code in codes ? Object.assign(new Error(message), { errno: Reflect.get(codes, code), code }) : failure;
    }
  }
}
