import { nodeError } from './errors.js';
import { report } from './fs-later.js';

/** @typedef {import('./fs-later.js').Callback} Callback */

/** @param {() => unknown} act @param {Callback} [callback] @returns {any} */
function later(act, callback) {
  if (!callback)
    return new Promise((resolve, reject) => later(act, (error, result) => (error ? reject(error) : resolve(result))));
  try {
    return report(callback, null, act());
  } catch (error) {
    return report(callback, error);
  }
}

export class Dir {
  #path;
  /** @type {Iterator<object> | undefined} */
  #entries;

  /** @param {string} path @param {object[]} entries */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  #stillOpen() {
    if (!this.#entries) throw nodeError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  readSync() {
    return this.#stillOpen().next().value ?? null;
  }

  closeSync() {
    this.#stillOpen();
    this.#entries = undefined;
  }

  /** @param {Callback} [callback] */
  read(callback) {
    return later(() => this.readSync(), callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  async *entries() {
    try {
      for (let entry; (entry = this.readSync());) yield entry;
    } finally {
      this.closeSync();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }
}
