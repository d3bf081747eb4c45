// What is known of a file besides its bytes.
import host from '#host';
import { basename, dirname, join, relative } from 'node:path';
import { checkInteger } from '../internal/arguments.js';
import { invalidType } from '../internal/errors.js';
import { constants } from '../internal/fs-constants.js';
import { fileError } from '../internal/system-errors.js';
import { OpenFile, deviceAt, opened } from './open.js';
import { Place, encodeName, modeOf, optionsOf } from './place.js';
import { statsOf } from './stats.js';

/** @typedef {{ bigint?: boolean, throwIfNoEntry?: boolean }} StatOptions */

/** Where a link leads. The only links are those that npm makes. @param {Place} place */
function linkTarget(place) {
  if (!place.absolute.includes('/node_modules/') || place.given.endsWith('/')) return undefined;
  const real = place.call('realPath');
  if (real === place.absolute) return undefined;
  const parent = host.call('realPath', dirname(place.absolute));
  return real === join(parent, basename(place.absolute)) ? undefined : relative(parent, real) || '.';
}

/** @param {Place} place @param {StatOptions | undefined} options */
function statAt(place, options) {
  const device = deviceAt(place.absolute);
  if (device) return device.stat(options);
  const found = options?.throwIfNoEntry === false ? place.call('stat') : place.stat();
  if (!found) return undefined;
  const target = place.syscall === 'lstat' ? linkTarget(place) : undefined;
  if (target === undefined) return statsOf(place.absolute, found, options);
  const link = { ...found, isDirectory: false, size: target.length, mode: 0o777 };
  return statsOf(place.absolute, link, options, constants.S_IFLNK);
}

/** @param {unknown} path @param {string} syscall @param {StatOptions | undefined} options */
function statOrNothing(path, syscall, options) {
  try {
    return statAt(new Place(path, syscall), options);
  } catch (error) {
    if (options?.throwIfNoEntry === false && ['ENOENT', 'ENOTDIR'].includes(/** @type {any} */ (error).code))
      return undefined;
    throw error;
  }
}

/** @param {unknown} path @param {StatOptions} [options] */
export const stat = (path, options) => statOrNothing(path, 'stat', options);

/** @param {unknown} path @param {StatOptions} [options] */
export const lstat = (path, options) => statOrNothing(path, 'lstat', options);

/** @param {number} fd @param {StatOptions} [options] */
export const fstat = (fd, options) => opened(fd, 'fstat').stat(options);

/** @param {unknown} path */
export function statfs(path) {
  throw new Place(path, 'statfs').error('ENOSYS', 'a browser tab cannot measure the disk');
}

/** @param {unknown} path */
export function exists(path) {
  try {
    const place = new Place(path, 'access');
    const found = deviceAt(place.absolute) ? { isDirectory: false } : place.call('stat');
    return found !== undefined && (found.isDirectory || !place.given.endsWith('/'));
  } catch {
    return false;
  }
}

/** @param {unknown} path @param {unknown} [mode] */
export function access(path, mode) {
  const place = new Place(path, 'access');
  const wanted = checkInteger(mode ?? 0, 'mode', 0, 7);
  if (!deviceAt(place.absolute) && ((place.stat().mode >> 6) & wanted) !== wanted) throw place.error('EACCES');
}

/** @param {unknown} path @param {unknown} [options] */
export function realpath(path, options) {
  const place = new Place(path === '' ? '.' : path, 'lstat');
  place.given = place.absolute;
  return encodeName(deviceAt(place.absolute) ? place.absolute : place.call('realPath'), optionsOf(options).encoding);
}

/** @param {unknown} path @param {unknown} [options] */
export function readlink(path, options) {
  const place = new Place(path, 'readlink');
  place.stat();
  const target = linkTarget(place);
  if (target === undefined) throw place.error('EINVAL');
  return encodeName(target, optionsOf(options).encoding);
}

/** @param {string} syscall */
const refuseLink = (syscall) => (/** @type {unknown} */ target, /** @type {unknown} */ path) => {
  const place = new Place(target, syscall, 'target');
  place.destination = new Place(path, syscall).given;
  throw place.error('EPERM', 'a browser tab cannot make links, so copy the file instead');
};

export const symlink = refuseLink('symlink');
export const link = refuseLink('link');

/** @param {number} fd @param {string} syscall */
function pathOf(fd, syscall) {
  const file = opened(fd, syscall);
  if (!(file instanceof OpenFile)) throw fileError('EINVAL', syscall);
  return file.contents.path;
}

/** @param {unknown} path @param {unknown} mode */
export const chmod = (path, mode) => new Place(path, 'chmod').call('setMode', modeOf(mode));

/** @param {number} fd @param {unknown} mode */
export const fchmod = (fd, mode) => chmod(pathOf(fd, 'fchmod'), mode);

/** Every file belongs to the one user, who cannot give it away. @param {unknown} path @param {number} uid @param {number} gid */
export function chown(path, uid, gid) {
  const place = new Place(path, 'chown');
  const own = statsOf(place.absolute, place.stat());
  if ((uid !== -1 && uid !== own.uid) || (gid !== -1 && gid !== own.gid)) throw place.error('EPERM');
}

export const lchown = chown;

/** @param {number} fd @param {number} uid @param {number} gid */
export const fchown = (fd, uid, gid) => chown(pathOf(fd, 'fchown'), uid, gid);

/** @param {any} time */
function millisecondsOf(time) {
  const seconds = typeof time === 'string' ? Number(time) : time;
  if (Number.isFinite(seconds)) return seconds < 0 ? Date.now() : seconds * 1000;
  if (typeof time?.getTime === 'function') return time.getTime();
  throw invalidType('time', ['Date', 'Time in seconds'], time);
}

/** Only the time of the last change is kept. @param {unknown} path @param {unknown} accessed @param {unknown} modified */
export function utimes(path, accessed, modified) {
  millisecondsOf(accessed);
  new Place(path, 'utime').call('setModified', millisecondsOf(modified));
}

export const lutimes = utimes;

/** @param {number} fd @param {unknown} accessed @param {unknown} modified */
export const futimes = (fd, accessed, modified) => utimes(pathOf(fd, 'futime'), accessed, modified);
