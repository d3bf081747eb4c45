// Listing, making, moving and removing entries.
import host from '#host';
import { dirname, join } from 'node:path';
import { checkInteger } from '../internal/arguments.js';
import { constants } from '../internal/fs-constants.js';
import { refusal } from '../internal/system-errors.js';
import { Contents } from './contents.js';
import { readFile, writeFile } from './data.js';
import { deviceAt } from './open.js';
import { Place, applyMode, encodeName, optionsOf, pathText } from './place.js';
import { Dirent } from './stats.js';

const NAME_CHARACTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** @param {unknown} path @param {unknown} [options] @returns {any[]} */
export function readdir(path, options, syscall = 'scandir') {
  const { encoding, withFileTypes, recursive } = optionsOf(options);
  const top = pathText(path);
  const entries = [];
  const folders = [''];
  for (const folder of folders) {
    const place = new Place(folder ? join(top, folder) : top, syscall);
    for (const [name, isDirectory] of place.call('names').sort(([a], [b]) => (a < b ? -1 : 1))) {
      const inner = folder ? `${folder}/${name}` : name;
      const type = isDirectory ? constants.UV_DIRENT_DIR : constants.UV_DIRENT_FILE;
      entries.push(
        withFileTypes ? new Dirent(encodeName(name, encoding), type, place.given) : encodeName(inner, encoding),
      );
      if (recursive && isDirectory) folders.push(inner);
    }
  }
  return entries;
}

/** Gives the first directory that it made, when it makes parents. @param {unknown} path @param {any} [options] */
export function mkdir(path, options) {
  const { recursive, mode } = typeof options === 'object' ? (options ?? {}) : { recursive: false, mode: options };
  const place = new Place(path, 'mkdir');
  const missing = [];
  if (recursive) {
    for (let at = place; ; at = new Place(dirname(at.given), 'mkdir')) {
      const found = at.call('stat');
      if (found?.isDirectory === false) throw place.error(at === place ? 'EEXIST' : 'ENOTDIR');
      if (found || dirname(at.given) === at.given) break;
      missing.push(at);
    }
    if (!missing.length) return undefined;
  }
  place.call('makeDirectory', Boolean(recursive));
  for (const made of recursive ? missing : [place]) applyMode(made, mode, 0o777);
  return missing.at(-1)?.given;
}

/** @param {unknown} prefix @param {unknown} [options] */
export function mkdtemp(prefix, options) {
  const start = pathText(prefix, 'prefix');
  const suffix = Array.from(host.random(6), (byte) => NAME_CHARACTERS[byte % NAME_CHARACTERS.length]).join('');
  const place = new Place(start + suffix, 'mkdtemp');
  place.given = `${start}XXXXXX`;
  place.call('makeDirectory', false);
  applyMode(place, 0o700, 0o777);
  return encodeName(start + suffix, optionsOf(options).encoding);
}

/** @param {Place} place @param {boolean} isRecursive */
const remove = (place, isRecursive) => Contents.removing(place.absolute, () => place.call('remove', isRecursive));

/** @param {unknown} path */
export function unlink(path) {
  const place = new Place(path, 'unlink');
  if (place.stat().isDirectory) throw place.error('EISDIR');
  remove(place, false);
}

/** @param {unknown} path @param {{ recursive?: boolean }} [options] */
export function rmdir(path, options) {
  const place = new Place(path, 'rmdir');
  if (!place.stat().isDirectory) throw place.error('ENOTDIR');
  if (!options?.recursive && place.call('names').length) throw place.error('ENOTEMPTY');
  remove(place, true);
}

/** @param {unknown} path @param {{ recursive?: boolean, force?: boolean }} [options] */
export function rm(path, options) {
  if (options?.force && path === '') return;
  const place = new Place(path, 'lstat');
  const found = options?.force ? place.call('stat') : place.stat();
  if (!found) return;
  if (found.isDirectory && !options?.recursive) {
    throw refusal('ERR_FS_EISDIR', 'Path is a directory', 'rm', 'EISDIR', 'is a directory', place.given);
  }
  place.syscall = found.isDirectory ? 'rmdir' : 'unlink';
  remove(place, found.isDirectory);
}

/** @param {unknown} from @param {unknown} to */
export function rename(from, to) {
  const [source, target] = [new Place(from, 'rename', 'oldPath'), new Place(to, 'rename', 'newPath')];
  source.destination = target.given;
  if (source.absolute === target.absolute) source.stat();
  else Contents.removing(target.absolute, () => source.call('rename', target.absolute));
  Contents.moved(source.absolute, target.absolute);
}

/** @param {unknown} from @param {unknown} to @param {unknown} [mode] */
export function copyFile(from, to, mode) {
  const [source, target] = [new Place(from, 'copyfile', 'src'), new Place(to, 'copyfile', 'dest')];
  source.destination = target.given;
  const isExclusive = checkInteger(mode ?? 0, 'mode', 0, 7) & constants.COPYFILE_EXCL;
  if (deviceAt(source.absolute) || deviceAt(target.absolute)) return writeFile(to, readFile(from));
  const [original, replaced] = [source.stat(), target.call('stat')];
  if (replaced && isExclusive) throw source.error('EEXIST');
  if (original.isDirectory || replaced?.isDirectory) throw source.error('EISDIR');
  if (source.absolute === target.absolute) return undefined;
  source.call('copy', target.absolute);
  return original.mode === (replaced?.mode ?? 0o644) ? undefined : target.call('setMode', original.mode);
}
