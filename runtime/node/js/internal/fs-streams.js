// `fs.ReadStream` and `fs.WriteStream`. They are functions that go through the public `fs`, as graceful-fs and mocks
// call the one and patch the other.
import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import { Readable, Writable, finished } from 'node:stream';
import { checkInteger } from './arguments.js';
import { outOfRange } from './errors.js';
import { optionsOf, pathText } from './fs-operations.js';

/** @typedef {(error?: any) => void} Done */

const FS = Symbol('fs');
const HANDLE = Symbol('handle');

/** Sets what both kinds have, and gives the options for the stream. @param {any} stream @param {any} path @param {unknown} given @param {string} flags */
function prepare(stream, path, given, flags) {
  const options = optionsOf(given);
  stream[FS] = options.fs ?? fs;
  if (options.fd === undefined || options.fd === null) {
    const text = pathText(path);
    Object.assign(stream, {
      fd: null,
      path: path.href ? text : path,
      flags: options.flags ?? flags,
      mode: options.mode ?? 0o666,
    });
  } else if (typeof options.fd === 'object') {
    stream[HANDLE] = options.fd.once('close', () => stream.destroy());
    stream.fd = options.fd.fd;
  } else stream.fd = options.fd;
  stream.pos = stream.start = options.start === undefined ? undefined : checkInteger(options.start, 'start');
  return /** @type {Record<string, any>} */ ({ ...options, autoDestroy: options.autoClose ?? true });
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const shared = {
  open() {
    this[FS].open(this.path, this.flags, this.mode, (/** @type {unknown} */ error, /** @type {number} */ fd) => {
      if (!error) this.fd = fd;
      this.emit(error ? 'error' : 'open', error ?? fd);
    });
  },
  _construct(done) {
    if (typeof this.fd === 'number') return done();
    // A replaced `open` tells how it went only by emitting, so that is where every kind is heard.
    const { emit } = this;
    this.emit = (/** @type {string} */ type, /** @type {unknown[]} */ ...args) => {
      if (type !== 'open' && type !== 'error') return emit.call(this, type, ...args);
      this.emit = emit;
      if (type === 'error') return done(args[0]);
      done();
      this.emit('open', ...args);
      return this.emit('ready');
    };
    return this.open();
  },
  _destroy(error, done) {
    const { fd } = this;
    this.fd = null;
    /** @param {unknown} [failure] */
    const finish = (failure) => done(failure ?? error);
    if (fd === null) finish();
    else if (this[HANDLE]) this[HANDLE].close().then(finish, finish);
    else this[FS].close(fd, finish);
  },
};

/** @param {Function} Kind @param {Function} Base @param {typeof shared} methods */
function inherit(Kind, Base, methods) {
  Object.setPrototypeOf(Kind, Base);
  Object.setPrototypeOf(Kind.prototype, Base.prototype);
  Object.assign(Kind.prototype, shared, methods);
  Object.defineProperties(Kind.prototype, {
    pending: {
      configurable: true,
      get: /** @this {any} */ function () {
        return this.fd === null;
      },
    },
    autoClose: {
      configurable: true,
      get: /** @this {any} */ function () {
        return (this._readableState ?? this._writableState).autoDestroy;
      },
    },
  });
}

/** @type {any} */
export const ReadStream =
  /** @this {any} @param {unknown} path @param {unknown} given @returns {any} */ function ReadStream(path, given) {
    if (!Object.prototype.isPrototypeOf.call(ReadStream.prototype, this))
      return Reflect.construct(ReadStream, [path, given]);
    const options = prepare(this, path, given, 'r');
    this.end = (options.end ?? Infinity) === Infinity ? Infinity : checkInteger(options.end, 'end');
    if (this.start > this.end) throw outOfRange('start', `<= "end" (here: ${this.end})`, this.start);
    this.bytesRead = 0;
    Reflect.apply(Readable, this, [{ ...options, highWaterMark: options.highWaterMark ?? 65536 }]);
    return this;
  };

inherit(ReadStream, Readable, {
  _read(size) {
    const length = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (length <= 0) return this.push(null);
    const buffer = Buffer.alloc(length);
    return this[FS].read(
      this.fd,
      buffer,
      0,
      length,
      this.pos,
      (/** @type {any} */ error, /** @type {number} */ count) => {
        if (error) return this.destroy(error);
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        return this.push(count === 0 ? null : count === length ? buffer : Buffer.from(buffer.subarray(0, count)));
      },
    );
  },
  close(callback) {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  },
});

/** @type {any} */
export const WriteStream =
  /** @this {any} @param {unknown} path @param {unknown} given @returns {any} */ function WriteStream(path, given) {
    if (!Object.prototype.isPrototypeOf.call(WriteStream.prototype, this))
      return Reflect.construct(WriteStream, [path, given]);
    const options = prepare(this, path, given, 'w');
    this.bytesWritten = 0;
    Reflect.apply(Writable, this, [{ ...options, decodeStrings: true }]);
    if (options.encoding) this.setDefaultEncoding(options.encoding);
    return this;
  };

inherit(WriteStream, Writable, {
  _write(bytes, _encoding, done) {
    this[FS].write(
      this.fd,
      bytes,
      0,
      bytes.length,
      this.pos,
      (/** @type {unknown} */ error, /** @type {number} */ count) => {
        if (error) return done(error);
        this.bytesWritten += count;
        if (this.pos !== undefined) this.pos += count;
        return count < bytes.length ? this._write(bytes.subarray(count), 'buffer', done) : done();
      },
    );
  },
  _writev(writes, done) {
    this._write(Buffer.concat(writes.map((/** @type {any} */ { chunk }) => chunk)), 'buffer', done);
  },
  close(callback) {
    if (callback && this.closed) return process.nextTick(callback);
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', this.destroy);
    return void this.end();
  },
  destroySoon() {
    this.end();
  },
});
