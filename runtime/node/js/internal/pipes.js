// Streams over descriptors that the shell holds: standard input, and the pipes to child processes.
import host from '#host';
import { Buffer } from 'node:buffer';
import { Duplex } from 'node:stream';
import { request } from './loop.js';
import { streamError } from './system-errors.js';
import { takeUnread } from './unread.js';

/** @typedef {(error?: Error | null) => void} Done */

export class Pipe extends Duplex {
  #descriptor;
  #isReferenced = true;
  /** @type {{ ref(): void, unref(): void } | undefined} */
  #reading;

  /**
   * A child that could not start has no descriptors, and its pipes are empty.
   * @param {number | undefined} descriptor @param {{ readable: boolean, writable: boolean }} sides
   */
  constructor(descriptor, sides) {
    super(/** @type {any} */ ({ ...sides, allowHalfOpen: false }));
    this.#descriptor = descriptor;
  }

  _read() {
    const unread = this.#descriptor === undefined ? null : takeUnread(this.#descriptor);
    if (this.#descriptor === undefined || unread) {
      process.nextTick(() => this.push(unread));
      return;
    }
    this.#reading = request('readStream', [this.#descriptor], (error, bytes) => {
      this.#reading = undefined;
      if (this.destroyed) return;
      if (error) this.destroy(streamError(error.code, 'read'));
      else this.push(bytes.length ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : null);
    });
    if (!this.#isReferenced) this.#reading.unref();
  }

  /** @param {{ chunk: Uint8Array }[]} writes @param {Done} done */
  _writev(writes, done) {
    if (this.#descriptor === undefined) return done();
    const bytes = Buffer.concat(writes.map(({ chunk }) => chunk));
    return void request('writeStream', [this.#descriptor, bytes], (error) =>
      done(error && streamError(error.code, 'write')),
    );
  }

  /** @param {Error | null} error @param {Done} done */
  _destroy(error, done) {
    this.#reading?.unref();
    if (this.#descriptor) host.call('closeStream', this.#descriptor);
    done(error);
  }

  ref() {
    this.#isReferenced = true;
    if (!this.destroyed) this.#reading?.ref();
    return this;
  }

  unref() {
    this.#isReferenced = false;
    this.#reading?.unref();
    return this;
  }
}

export function standardInput() {
  const input = Object.assign(new Pipe(0, { readable: true, writable: false }), { fd: 0 });
  // A script that has stopped reading may end, though more input could come.
  input.on('pause', () => input.unref());
  input.on('resume', () => input.isPaused() || input.ref());
  input.on('newListener', (type) => type === 'readable' && input.ref());
  return host.terminals[0] ? host.builtin('internal/terminal').asTerminalInput(input) : input;
}
