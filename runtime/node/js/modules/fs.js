import host from '#host';
import { checkFunction } from '../internal/arguments.js';
import { constants } from '../internal/fs-constants.js';
import { Dirent, Stats, operations } from '../internal/fs-operations.js';

/** @type {Record<string, any>} */
const fs = { constants, Dirent, Stats, F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1 };

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/** @returns {typeof import('../internal/fs-later.js')} */
const later = () => host.builtin('internal/fs-later');

/** @param {unknown[]} args */
function takeCallback(args) {
  while (args.length > 1 && args.at(-1) === undefined) args.pop();
  return checkFunction(args.pop(), 'cb');
}

for (const [name, operation] of Object.entries(operations)) {
  fs[`${name}Sync`] = operation;
  fs[name] = (/** @type {unknown[]} */ ...args) => {
    const callback = takeCallback(args);
    later().start(name, args, (error, result) =>
      error || result === undefined ? callback(error) : callback(null, result),
    );
  };
  Object.defineProperty(fs[name], 'name', { value: name });
}

// These call back with a count and with the data, which `util.promisify` names.
for (const name of ['read', 'readv', 'write', 'writev']) {
  fs[name] = (/** @type {number} */ fd, /** @type {unknown[]} */ ...given) => {
    const callback = takeCallback(given);
    const args = name === 'read' ? later().withBuffer(given) : given;
    later().start(name, [fd, ...args], (error, count) => callback(error, count ?? 0, args[0]));
  };
  const [countName, dataName] = [
    name[0] === 'r' ? 'bytesRead' : 'bytesWritten',
    name.endsWith('v') ? 'buffers' : 'buffer',
  ];
  const promisified = (/** @type {unknown[]} */ ...args) =>
    new Promise((resolve, reject) => {
      /** @param {unknown} error @param {number} count @param {unknown} data */
      const settle = (error, count, data) =>
        error ? reject(error) : resolve({ [countName]: count, [dataName]: data });
      fs[name](...args, settle);
    });
  Object.defineProperty(fs[name], PROMISIFIED, { value: promisified });
}

/** @param {unknown} error */
function rethrow(error) {
  if (error) throw error;
}

/** @param {string} name */
const watching =
  (name) =>
  (/** @type {unknown[]} */ ...args) =>
    host.builtin('internal/fs-watch')[name](...args);

Object.assign(fs, {
  /** @param {number} fd @param {(error: unknown) => void} callback */
  close: (fd, callback = rethrow) => later().start('close', [fd], (error) => callback(error)),
  /** @param {unknown} path @param {unknown} callback */
  exists: (path, callback) => later().report(checkFunction(callback, 'cb'), operations.exists(path)),
  /** @param {unknown[]} args */
  cp(...args) {
    const callback = takeCallback(args);
    /** @param {unknown} [error] */
    const finish = (error = null) => later().report(callback, error);
    host
      .builtin('internal/fs-copy')
      .copyLater(...args)
      .then(finish, finish);
  },
  /** @param {unknown} path @param {{ type?: string }} [options] */
  openAsBlob: async (path, options) => new Blob([operations.readFile(path)], options),
  /** @param {unknown} path @param {unknown} [options] */
  createReadStream: (path, options) => new fs.ReadStream(path, options),
  /** @param {unknown} path @param {unknown} [options] */
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
  watch: watching('watch'),
  watchFile: watching('watchFile'),
  unwatchFile: watching('unwatchFile'),
});

Object.defineProperty(fs.exists, PROMISIFIED, {
  value: (/** @type {unknown} */ path) => later().promised('exists', path),
});
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;

/** Each copy of `fs` that a package makes may replace it for itself. @param {string} name @param {() => unknown} load */
function defineLate(name, load) {
  Object.defineProperty(fs, name, {
    enumerable: true,
    configurable: true,
    get: load,
    set(value) {
      Object.defineProperty(this, name, { value, enumerable: true, configurable: true, writable: true });
    },
  });
}

defineLate('promises', () => host.builtin('fs/promises'));
defineLate('Dir', () => host.builtin('internal/fs-dir').Dir);
for (const name of ['ReadStream', 'WriteStream']) {
  defineLate(name, () => host.builtin('internal/fs-streams')[name]);
  defineLate(`File${name}`, () => fs[name]);
}

export default fs;
