import { constants } from '../internal/fs-constants.js';

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFCHR, S_IFBLK, S_IFIFO, S_IFSOCK } = constants;
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
const TYPE = Symbol('type');

/** Programs tell files apart by `ino`, so it is a wide hash of the path. @param {string} path */
function inodeOf(path) {
  let low = 0x811c9dc5;
  let high = 0;
  for (let at = 0; at < path.length; at++) {
    low = Math.imul(low ^ path.charCodeAt(at), 0x1000193);
    high = (high * 31 + (low >>> 16)) & 0xfffff;
  }
  return high * 2 ** 32 + (low >>> 0);
}

/** Packages make these with `Object.create` or by calling them. */
export function Stats() {}

export class Dirent {
  /** @param {string} name @param {number} type @param {string} parentPath */
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this.path = parentPath;
    Object.assign(this, { [TYPE]: type });
  }
}

/** @type {[test: string, format: number, direntType: number][]} */
const KINDS = [
  ['isFile', S_IFREG, 1],
  ['isDirectory', S_IFDIR, 2],
  ['isSymbolicLink', S_IFLNK, 3],
  ['isFIFO', S_IFIFO, 4],
  ['isSocket', S_IFSOCK, 5],
  ['isCharacterDevice', S_IFCHR, 6],
  ['isBlockDevice', S_IFBLK, 7],
];

for (const [test, format, direntType] of KINDS) {
  /** @type {any} */ (Stats).prototype[test] = function () {
    return (Number(this.mode) & S_IFMT) === format;
  };
  /** @type {any} */ (Dirent).prototype[test] = function () {
    return this[TYPE] === direntType;
  };
}

/**
 * @param {string} path @param {import('#host').Stat} found @param {{ bigint?: boolean }} [options]
 * @returns {import('node:fs').Stats}
 */
export function statsOf(path, found, options, format = found.isDirectory ? S_IFDIR : S_IFREG) {
  const { modifiedMs } = found;
  const size = found.isDirectory ? 4096 : found.size;
  /** @type {any} */
  const stats = {
    __proto__: Stats.prototype,
    dev: 1,
    mode: format | (found.mode & 0o7777),
    nlink: 1,
    uid: 1000,
    gid: 1000,
    rdev: 0,
    blksize: 4096,
    ino: inodeOf(path),
    size,
    blocks: Math.ceil(size / 4096) * 8,
    atimeMs: modifiedMs,
    mtimeMs: modifiedMs,
    ctimeMs: modifiedMs,
    birthtimeMs: modifiedMs,
  };
  if (options?.bigint) {
    for (const key of Object.keys(stats)) stats[key] = BigInt(Math.floor(stats[key]));
    for (const time of TIMES) stats[`${time}Ns`] = BigInt(Math.round(modifiedMs * 1000)) * 1000n;
  }
  for (const time of TIMES) stats[time] = new Date(Math.round(modifiedMs));
  return stats;
}
