// The table of descriptors, and the kinds of thing that one can stand for.
import host from '#host';
import { Buffer } from 'node:buffer';
import { checkInteger } from '../internal/arguments.js';
import { invalidValue } from '../internal/errors.js';
import { constants } from '../internal/fs-constants.js';
import { fileError } from '../internal/system-errors.js';
import { keepUnread, takeUnread } from '../internal/unread.js';
import { Contents } from './contents.js';
import { Place, applyMode } from './place.js';
import { statsOf } from './stats.js';

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_DIRECTORY, S_IFIFO, S_IFCHR } = constants;
const NOTHING = new Uint8Array(0);

/** Lower numbers are left to the descriptors that the process inherits. */
const FIRST_DESCRIPTOR = 17;

/** @param {unknown} flags */
function flagsOf(flags) {
  if (typeof flags === 'number') return flags;
  if (typeof flags !== 'string' || !/^(?:r|rs|sr|w|wx|xw|a|ax|xa|as|sa)\+?$/.test(flags))
    throw invalidValue('flags', flags);
  const access = flags.includes('+') ? O_RDWR : flags.includes('r') ? O_RDONLY : O_WRONLY;
  const creation = flags.includes('w') ? O_CREAT | O_TRUNC : flags.includes('a') ? O_CREAT | O_APPEND : 0;
  return access | creation | (flags.includes('x') ? O_EXCL : 0);
}

export class OpenFile {
  position = 0;

  /** @param {Place} place @param {number} flags @param {import('#host').Stat | undefined} found */
  constructor(place, flags, found) {
    this.contents = Contents.acquire(place.absolute);
    this.flags = flags;
    this.isDirectory = Boolean(found?.isDirectory);
  }

  /** @param {number} length @param {number} [position] */
  read(length, position) {
    if ((this.flags & 3) === O_WRONLY) throw fileError('EBADF', 'read');
    if (this.isDirectory) throw fileError('EISDIR', 'read');
    const bytes = this.contents.read(position ?? this.position, length);
    if (position === undefined) this.position += bytes.length;
    return bytes;
  }

  readToEnd() {
    return new Uint8Array(this.read(Math.max(0, this.contents.size - this.position)));
  }

  /** @param {Uint8Array} bytes @param {number} [position] */
  write(bytes, position) {
    if ((this.flags & 3) === O_RDONLY) throw fileError('EBADF', 'write');
    if (!bytes.length) return;
    const appends = this.flags & O_APPEND;
    this.contents.write(appends ? undefined : (position ?? this.position), bytes);
    if (position === undefined) this.position = appends ? this.contents.size : this.position + bytes.length;
  }

  /** @param {object} [options] */
  stat(options) {
    const { path, isRemoved } = this.contents;
    const found = (!isRemoved && host.call('stat', path)) || undefined;
    return statsOf(
      path,
      found ?? { isDirectory: false, size: this.contents.size, modifiedMs: 0, mode: 0o644 },
      options,
    );
  }
}

/** Something that has no position: a pipe of the shell, or a device. */
export class OpenStream {
  /** @param {number | undefined} pipe @param {(length: number) => Uint8Array} [produce] */
  constructor(pipe, produce = () => NOTHING) {
    this.pipe = pipe;
    this.produce = produce;
  }

  /** @param {number} length @param {number} [position] */
  read(length, position) {
    if (this.pipe === undefined) return this.produce(Math.min(length, 1 << 20));
    if (position !== undefined) throw fileError('ESPIPE', 'read');
    const bytes = takeUnread(this.pipe) ?? onPipe('read', () => host.call('readStream', Number(this.pipe)));
    keepUnread(this.pipe, bytes.subarray(length));
    return bytes.subarray(0, length);
  }

  readToEnd() {
    if (this.produce(1).length) throw fileError('EFBIG', 'read');
    const chunks = [];
    for (let bytes; (bytes = this.read(Infinity)).length;) chunks.push(bytes);
    return Buffer.concat(chunks);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    if (this.pipe !== undefined) onPipe('write', () => host.call('writeStream', Number(this.pipe), bytes));
  }

  /** @param {object} [options] */
  stat(options) {
    const format = this.pipe === undefined || host.terminals[this.pipe] ? S_IFCHR : S_IFIFO;
    const found = { isDirectory: false, size: 0, modifiedMs: Date.now(), mode: 0o666 };
    return statsOf(`/dev/fd/${this.pipe}`, found, options, format);
  }
}

/** @template T @param {string} syscall @param {() => T} act */
function onPipe(syscall, act) {
  try {
    return act();
  } catch (error) {
    throw fileError(/** @type {any} */ (error).code, syscall);
  }
}

/** @param {string} path Absolute. */
export function deviceAt(path) {
  if (!path.startsWith('/dev/')) return undefined;
  const name = path.slice('/dev/'.length);
  const standard = ['stdin', 'stdout', 'stderr'].indexOf(name);
  if (standard >= 0) return new OpenStream(standard);
  if (/^fd\/\d+$/.test(name)) return new OpenStream(Number(name.slice('fd/'.length)));
  if (name === 'null') return new OpenStream(undefined);
  if (name === 'zero') return new OpenStream(undefined, (length) => new Uint8Array(length));
  return name === 'urandom' || name === 'random'
    ? new OpenStream(undefined, (length) => host.random(length))
    : undefined;
}

/** @type {Map<number, OpenFile | OpenStream>} */
const descriptors = new Map();
let lowestFree = FIRST_DESCRIPTOR;

/** @param {Place} place @param {number} flags @param {unknown} mode */
function openFile(place, flags, mode) {
  const found = place.call('stat');
  const writes = (flags & 3) !== O_RDONLY;
  if (found ? flags & O_CREAT && flags & O_EXCL : !(flags & O_CREAT)) throw place.error(found ? 'EEXIST' : 'ENOENT');
  if (found?.isDirectory ? writes : flags & O_DIRECTORY) throw place.error(found?.isDirectory ? 'EISDIR' : 'ENOTDIR');
  if (!found || (writes && flags & O_TRUNC)) place.call('write', NOTHING);
  // A file that may not be written or read says so now, not at some later call.
  else if (writes) place.call('append', NOTHING);
  else if (!found.isDirectory) place.call('readRange', 0, 0);
  if (!found) applyMode(place, mode, 0o666);
  return new OpenFile(place, flags, found);
}

/** @param {unknown} path @param {unknown} [flags] @param {unknown} [mode] */
export function open(path, flags, mode) {
  const place = new Place(path, 'open');
  const bits = flagsOf(flags ?? 'r');
  return register(deviceAt(place.absolute) ?? openFile(place, bits, mode));
}

/** @param {OpenFile | OpenStream} file */
function register(file) {
  let fd = lowestFree;
  while (descriptors.has(fd)) fd++;
  descriptors.set(fd, file);
  lowestFree = fd + 1;
  return fd;
}

/** Another descriptor for the same file and position. @param {number} fd */
export function duplicate(fd) {
  const file = opened(fd, 'dup');
  if (file instanceof OpenFile) file.contents.retain();
  return register(file);
}

/** @param {any} fd @param {string} syscall */
export function opened(fd, syscall) {
  const found = descriptors.get(fd);
  if (found) return found;
  if (checkInteger(fd, 'fd', 0, 2 ** 31 - 1) < FIRST_DESCRIPTOR) return new OpenStream(fd);
  throw fileError('EBADF', syscall);
}

/** @param {number} fd */
export function close(fd) {
  const closed = opened(fd, 'close');
  if (descriptors.delete(fd)) lowestFree = Math.min(lowestFree, fd);
  else if (fd > 2) onPipe('close', () => host.call('closeStream', fd));
  if (closed instanceof OpenFile) closed.contents.release();
}

/** The shell's pipe that a descriptor or path stands for, if it does. @param {unknown} file */
export function pipeOf(file) {
  if (typeof file === 'string') return deviceAt(file)?.pipe;
  if (typeof file !== 'number') return undefined;
  const found = descriptors.get(file);
  if (!found) return Number.isInteger(file) && file >= 0 && file < FIRST_DESCRIPTOR ? file : undefined;
  return found instanceof OpenStream ? found.pipe : undefined;
}
