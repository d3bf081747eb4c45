// Reading and writing, by descriptor or a whole file at once.
import host from '#host';
import { Buffer } from 'node:buffer';
import { bytesOfView, checkInteger, toBytes } from '../internal/arguments.js';
import { encodingNamed } from '../internal/encodings.js';
import { invalidType, outOfRange } from '../internal/errors.js';
import { fileError } from '../internal/system-errors.js';
import { Contents } from './contents.js';
import { OpenFile, close, deviceAt, open, opened } from './open.js';
import { Place, optionsOf } from './place.js';

/** @param {unknown} position */
function positionOf(position) {
  if (position === null || position === undefined) return undefined;
  const at = checkInteger(typeof position === 'bigint' ? Number(position) : position, 'position', -1);
  return at < 0 ? undefined : at;
}

/** The part of a buffer and the position that `read` or `write` was given. @param {unknown} buffer @param {any[]} args */
function rangeOf(buffer, args) {
  if (!ArrayBuffer.isView(buffer)) throw invalidType('buffer', ['Buffer', 'TypedArray', 'DataView'], buffer);
  const named = typeof args[0] === 'object' && args[0] !== null;
  const [offset, length, position] = named ? [args[0].offset, args[0].length, args[0].position] : args;
  const start = checkInteger(offset ?? 0, 'offset', 0, buffer.byteLength);
  const room = buffer.byteLength - start;
  const count = length ?? room;
  if (count < 0 || count > room) throw outOfRange('length', count < 0 ? '>= 0' : `<= ${room}`, count);
  return { bytes: new Uint8Array(buffer.buffer, buffer.byteOffset + start, count), position: positionOf(position) };
}

/** @param {number} fd @param {unknown} buffer @param {any[]} args */
export function read(fd, buffer, ...args) {
  const { bytes, position } = rangeOf(buffer, args);
  if (!bytes.length) return 0;
  const got = opened(fd, 'read').read(bytes.length, position);
  bytes.set(got);
  return got.length;
}

/** @param {number} fd @param {unknown} data @param {any[]} args */
export function write(fd, data, ...args) {
  const { bytes, position } = ArrayBuffer.isView(data)
    ? rangeOf(data, args)
    : {
        bytes: toBytes(data, 'buffer', args[1]),
        position: typeof args[0] === 'number' ? positionOf(args[0]) : undefined,
      };
  opened(fd, 'write').write(bytes, position);
  return bytes.length;
}

/** @param {number} fd @param {ArrayBufferView[]} buffers @param {number | null} [position] */
export function readv(fd, buffers, position) {
  let total = 0;
  for (const buffer of buffers) {
    const count = read(fd, buffer, 0, undefined, typeof position === 'number' ? position + total : null);
    total += count;
    if (count < buffer.byteLength) break;
  }
  return total;
}

/** @param {number} fd @param {ArrayBufferView[]} buffers @param {number | null} [position] */
export const writev = (fd, buffers, position) => write(fd, Buffer.concat(buffers.map(bytesOfView)), { position });

/** @template T @param {unknown} file @param {unknown} flag @param {unknown} mode @param {(fd: number) => T} use */
function withDescriptor(file, flag, mode, use) {
  if (typeof file === 'number') return use(file);
  const fd = open(file, flag, mode);
  try {
    return use(fd);
  } finally {
    close(fd);
  }
}

/** @param {unknown} file @param {unknown} flag */
function readBytes(file, flag) {
  const place = typeof file !== 'number' && flag === 'r' ? new Place(file, 'open') : undefined;
  if (!place || deviceAt(place.absolute))
    return withDescriptor(file, flag, undefined, (fd) => opened(fd, 'read').readToEnd());
  try {
    return place.call('read');
  } catch (error) {
    throw /** @type {any} */ (error).code === 'EISDIR' ? fileError('EISDIR', 'read') : error;
  }
}

/** @param {unknown} file @param {unknown} [options] */
export function readFile(file, options) {
  const { encoding, flag } = optionsOf(options);
  const bytes = readBytes(file, flag ?? 'r');
  if (encoding && encoding !== 'buffer') return host.decode(bytes, encodingNamed(encoding));
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** @param {unknown} file @param {unknown} data @param {unknown} options @param {string} usualFlag */
function writeBytes(file, data, options, usualFlag) {
  const { encoding, mode, flag: givenFlag } = optionsOf(options);
  const flag = givenFlag ?? usualFlag;
  const bytes = toBytes(data, 'data', encoding);
  const isPlain = typeof file !== 'number' && (flag === 'w' || flag === 'a') && mode === undefined;
  const place = isPlain && process.umask() === 0o22 ? new Place(file, 'open') : undefined;
  if (!place || deviceAt(place.absolute)) withDescriptor(file, flag, mode, (fd) => opened(fd, 'write').write(bytes));
  else if (flag === 'w') place.call('write', bytes);
  else Contents.append(place.absolute, bytes, () => place.call('append', bytes));
}

/** @param {unknown} file @param {unknown} data @param {unknown} [options] */
export const writeFile = (file, data, options) => writeBytes(file, data, options, 'w');

/** @param {unknown} file @param {unknown} data @param {unknown} [options] */
export const appendFile = (file, data, options) => writeBytes(file, data, options, 'a');

/** @param {number} fd @param {unknown} [length] */
export function ftruncate(fd, length) {
  const file = opened(fd, 'ftruncate');
  if (!(file instanceof OpenFile) || (file.flags & 3) === 0) throw fileError('EINVAL', 'ftruncate');
  file.contents.truncate(Math.max(0, checkInteger(length ?? 0, 'len', -Infinity)));
}

/** @param {unknown} path @param {unknown} [length] */
export const truncate = (path, length) => withDescriptor(path, 'r+', undefined, (fd) => ftruncate(fd, length));

/** @param {number} fd */
export function fsync(fd) {
  const file = opened(fd, 'fsync');
  if (file instanceof OpenFile) file.contents.save();
}

export const fdatasync = fsync;
