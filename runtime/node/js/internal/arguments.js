// Checks of arguments that the modules for files, bytes and processes share.
import host from '#host';
import { AbortError, invalidType, outOfRange } from './errors.js';

/** @param {unknown} value @param {string} name */
export function checkInteger(value, name, least = 0, most = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw invalidType(name, 'number', value);
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
  return value;
}

/** @param {unknown} value @param {string} name */
export function checkString(value, name) {
  if (typeof value !== 'string') throw invalidType(name, 'string', value);
  return value;
}

/** @param {unknown} value @param {string} name */
export function checkFunction(value, name) {
  if (typeof value !== 'function') throw invalidType(name, 'function', value);
  return /** @type {(...args: any[]) => any} */ (value);
}

/** Also true of those from another context. @param {any} value @returns {value is Uint8Array} */
export const isUint8Array = (value) =>
  value instanceof Uint8Array || (ArrayBuffer.isView(value) && host.classOf(value) === 'Uint8Array');

/** @param {any} value @returns {value is ArrayBuffer} */
export const isArrayBuffer = (value) =>
  typeof value === 'object' && value !== null && host.classOf(value).endsWith('ArrayBuffer');

/** @param {ArrayBufferView} view */
export const bytesOfView = (view) =>
  view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Text or binary data as bytes. @param {unknown} data @param {string} name @param {any} [encoding] */
export function toBytes(data, name, encoding) {
  if (ArrayBuffer.isView(data)) return bytesOfView(data);
  if (typeof data !== 'string') throw invalidType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  if (!encoding || encoding === 'utf8' || encoding === 'buffer') return host.encode(data, 'utf8');
  return /** @type {Uint8Array} */ (host.builtin('buffer').Buffer.from(data, encoding));
}

/** @param {AbortSignal} signal */
export const abortError = (signal) => new AbortError(undefined, { cause: signal.reason });
