// Paths and options as `fs` takes them, and the host's failures as `fs` reports them.
import host from '#host';
import { Buffer } from 'node:buffer';
import { resolve } from 'node:path';
import { checkInteger, isUint8Array } from '../internal/arguments.js';
import { findEncoding } from '../internal/encodings.js';
import { invalidType, invalidValue } from '../internal/errors.js';
import { SYSTEM_ERRORS, fileError } from '../internal/system-errors.js';

/** @import { Operations } from '#host' */

/** The workspace gives its own reason with these, such as that a file is private. */
const EXPLAINED = ['EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EFBIG', 'EIO', 'ENOTSUP'];

/** @param {any} path @returns {string} */
export function pathText(path, name = 'path') {
  let text = path;
  if (typeof path !== 'string') {
    if (isUint8Array(path)) text = host.decode(path, 'utf8');
    else if (path?.href && path.protocol) text = host.builtin('url').fileURLToPath(path);
    else throw invalidType(name, ['string', 'Buffer', 'URL'], path);
  }
  if (text.includes('\0')) throw invalidValue(name, text, 'must be a string, Uint8Array, or URL without null bytes');
  return text;
}

/** A path, with the system call that errors about it name. */
export class Place {
  /** @type {string | undefined} */
  destination;

  /** @param {unknown} path @param {string} syscall */
  constructor(path, syscall, name = 'path') {
    this.given = pathText(path, name);
    this.syscall = syscall;
    this.absolute = resolve(this.given);
    if (this.given === '') throw this.error('ENOENT');
  }

  /** @param {string} code @param {string} [reason] */
  error(code, reason) {
    return fileError(code, this.syscall, this.given, this.destination, reason);
  }

  /** @param {any} failure */
  explain(failure) {
    const { code, message } = failure;
    if (typeof code !== 'string' || failure.syscall) return failure;
    const usual = SYSTEM_ERRORS[code]?.[1];
    const isUsual = usual && (!EXPLAINED.includes(code) || message.toLowerCase().startsWith(usual));
    return this.error(code, isUsual ? usual : message);
  }

  /**
   * Does an operation of the host on this path.
   * @template {keyof Operations} Name @param {Name} name @param {unknown[]} args @returns {ReturnType<Operations[Name]>}
   */
  call(name, ...args) {
    try {
      return /** @type {any} */ (host).call(name, this.absolute, ...args);
    } catch (failure) {
      throw this.explain(failure);
    }
  }

  /** What is there, which must exist. */
  stat() {
    const found = this.call('stat');
    if (!found) throw this.error('ENOENT');
    if (!found.isDirectory && this.given.endsWith('/')) throw this.error('ENOTDIR');
    return found;
  }
}

/** @param {any} options @returns {Record<string, any>} */
export function optionsOf(options) {
  if (options === undefined || options === null || typeof options === 'function') return {};
  if (typeof options !== 'string' && typeof options !== 'object') {
    throw invalidType('options', ['string', 'object'], options);
  }
  const all = typeof options === 'string' ? { encoding: options } : options;
  if (all.encoding && all.encoding !== 'buffer' && !findEncoding(all.encoding)) {
    throw invalidValue('encoding', all.encoding, 'is invalid encoding');
  }
  return all;
}

/** @param {string} name @param {any} encoding @returns {any} */
export function encodeName(name, encoding) {
  if (!encoding || encoding === 'utf8') return name;
  return encoding === 'buffer' ? Buffer.from(name) : Buffer.from(name).toString(encoding);
}

/** @param {unknown} mode */
export function modeOf(mode) {
  if (typeof mode !== 'string') return checkInteger(mode, 'mode', 0, 2 ** 32 - 1) & 0o7777;
  if (!/^[0-7]+$/.test(mode)) throw invalidValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
  return parseInt(mode, 8) & 0o7777;
}

/** Gives a new file or directory the mode that was asked for. @param {Place} place @param {unknown} mode @param {number} usual */
export function applyMode(place, mode, usual) {
  const wanted = modeOf(mode ?? usual) & ~process.umask();
  if (wanted !== (usual & ~0o22)) place.call('setMode', wanted);
}
