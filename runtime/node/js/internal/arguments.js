// Checks of arguments that the modules for files, bytes and processes share.
import host from '#host';
import { invalidType, nodeError } from './errors.js';

/** @param {unknown} value @returns {string} */
const shown = (value) => host.builtin('internal/inspect').inspect(value);

/** @param {string} name @param {string} range @param {unknown} value */
export function outOfRange(name, range, value) {
  const isLong = (typeof value === 'bigint' || Number.isInteger(value)) && Math.abs(Number(value)) > 2 ** 32;
  const received = isLong ? shown(value).replace(/\B(?=(\d{3})+n?$)/g, '_') : shown(value);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return nodeError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {string} name @param {unknown} value */
export function invalidValue(name, value, reason = 'is invalid') {
  const kind = name.includes('.') ? 'property' : 'argument';
  return nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${kind} '${name}' ${reason}. Received ${shown(value)}`);
}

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
export function abortError(signal) {
  const error = new Error('The operation was aborted', { cause: signal.reason });
  return Object.assign(error, { code: 'ABORT_ERR', name: 'AbortError' });
}
