// zlib's streams, with the private parts that minizlib and pngjs reach for.
import { Buffer } from 'node:buffer';
import { Transform, finished } from 'node:stream';
import { setImmediate } from 'node:timers';
import { constants } from '../zlib/constants.js';
import { unsupported } from './errors.js';
import { Coder } from './zlib-coder.js';

const { Z_NO_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_DEFAULT_CHUNK } = constants;
const STATE = Symbol('state');
/** Marks an empty chunk that stands for a flush. */
const FLUSH = Symbol('flush');

/** Node's native handle, which fills the caller's buffer and leaves in `_writeState` what is left. @param {any} stream */
function handleOf(stream) {
  let pending = Buffer.alloc(0);
  return {
    close() {},
    /** @param {number} flush @param {Buffer} input @param {number} start @param {number} length @param {Buffer} output @param {number} at @param {number} room */
    writeSync(flush, input, start, length, output, at, room) {
      if (!pending.length) pending = stream[STATE].coder.process(input.subarray(start, start + length), flush);
      const count = pending.copy(output, at, 0, room);
      pending = pending.subarray(count);
      stream._writeState.set([room - count, 0]);
    },
  };
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const methods = {
  _processChunk(chunk, flush, callback) {
    const { coder } = this[STATE];
    const output = coder.process(chunk, flush);
    this.bytesWritten = coder.used;
    if (!callback) return output;
    for (let at = 0; at < output.length; at += this._chunkSize) this.push(output.subarray(at, at + this._chunkSize));
    if (coder.hasTrailer) this.push(null);
    return setImmediate(callback);
  },
  _transform(chunk, _encoding, done) {
    process.nextTick(step, this, chunk, chunk[FLUSH] ?? this._defaultFlushFlag, done);
  },
  _flush(done) {
    step(this, Buffer.alloc(0), this._finishFlushFlag, done);
  },
  flush(kind = Z_FULL_FLUSH, callback = undefined) {
    if (typeof kind === 'function') [kind, callback] = [Z_FULL_FLUSH, kind];
    if (!this.writableEnded) this.write(Object.assign(Buffer.alloc(0), { [FLUSH]: kind }), callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once('end', callback);
  },
  reset() {
    const state = this[STATE];
    state.coder = new Coder(state.kind, state.options);
  },
  params(level, _strategy, callback) {
    const state = this[STATE];
    if (state.coder.used)
      throw unsupported('Changing the level partway through a zlib stream', 'Set it in the options.');
    state.options = { ...state.options, level };
    this.reset();
    if (callback) process.nextTick(callback);
  },
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
};

/** @param {any} stream @param {Buffer} chunk @param {number} flush @param {(error?: unknown) => void} done */
function step(stream, chunk, flush, done) {
  try {
    methods._processChunk.call(stream, chunk, flush, done);
  } catch (error) {
    done(error);
  }
}

/** Gives a function, since pngjs calls it to inherit. @param {string} name @param {import('./zlib-coder.js').Kind} kind */
export function streamClass(name, kind) {
  /** @this {any} @param {any} [given] @returns {any} */
  function Zlib(given) {
    if (!(this instanceof Zlib)) return Reflect.construct(Zlib, [given]);
    const { flush = Z_NO_FLUSH, finishFlush = Z_FINISH, chunkSize = Z_DEFAULT_CHUNK, ...rest } = given ?? {};
    const options = { ...rest, maxOutputLength: undefined, encoding: undefined, objectMode: false };
    Reflect.apply(Transform, this, [options]);
    return Object.assign(this, {
      [STATE]: { kind, options, coder: new Coder(kind, options) },
      bytesWritten: 0,
      _handle: handleOf(this),
      _writeState: new Uint32Array(2),
      _outBuffer: Buffer.alloc(chunkSize),
      _outOffset: 0,
      _chunkSize: chunkSize,
      _defaultFlushFlag: flush,
      _finishFlushFlag: finishFlush,
    });
  }
  Object.assign(Object.setPrototypeOf(Zlib.prototype, Transform.prototype), methods);
  return Object.defineProperty(Object.setPrototypeOf(Zlib, Transform), 'name', { value: name });
}
