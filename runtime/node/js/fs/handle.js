import host from '#host';
import EventEmitter from 'node:events';
import { toBytes } from '../internal/arguments.js';
import { promised, withBuffer } from '../internal/fs-later.js';
import { optionsOf } from '../internal/fs-operations.js';

/** Whether data is a stream or another series of pieces. @param {any} data */
export const comesInPieces = (data) =>
  typeof data === 'object' &&
  !ArrayBuffer.isView(data) &&
  Boolean(data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);

export class FileHandle extends EventEmitter {
  #fd;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  /** @param {string} syscall @param {unknown[]} args */
  async #run(syscall, ...args) {
    if (this.#fd < 0) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    return promised(syscall, this.#fd, ...args);
  }

  static {
    const direct = { readFile: 'readFile', stat: 'fstat', truncate: 'ftruncate', sync: 'fsync', datasync: 'fdatasync' };
    for (const [name, syscall] of Object.entries({ ...direct, chmod: 'fchmod', chown: 'fchown', utimes: 'futimes' })) {
      /** @type {any} */ (this.prototype)[name] = /** @this {FileHandle} @param {unknown[]} args */ function (...args) {
        return this.#run(syscall, ...args);
      };
    }
  }

  /** @param {unknown[]} given */
  async read(...given) {
    const args = withBuffer(given);
    return { __proto__: null, bytesRead: await this.#run('read', ...args), buffer: args[0] };
  }

  /** @param {unknown} buffers @param {number} [position] */
  async readv(buffers, position) {
    return { __proto__: null, bytesRead: await this.#run('readv', buffers, position), buffers };
  }

  /** @param {unknown} buffer @param {unknown[]} args */
  async write(buffer, ...args) {
    return { __proto__: null, bytesWritten: await this.#run('write', buffer, ...args), buffer };
  }

  /** @param {unknown} buffers @param {number} [position] */
  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: await this.#run('writev', buffers, position), buffers };
  }

  /** @param {any} data @param {unknown} [options] */
  async writeFile(data, options) {
    const { encoding, signal } = optionsOf(options);
    for await (const piece of comesInPieces(data) ? data : [data]) {
      await this.#run('writeFile', toBytes(piece, 'data', encoding), { signal });
    }
  }

  /** @param {unknown} data @param {unknown} [options] */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return host.builtin('fs').createReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return host.builtin('fs').createWriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return host.builtin('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  readableWebStream() {
    return host.builtin('stream').Readable.toWeb(this.createReadStream({ autoClose: false }));
  }

  async close() {
    if (this.#fd < 0) return;
    const closing = this.#run('close');
    this.#fd = -1;
    this.emit('close');
    await closing;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}
