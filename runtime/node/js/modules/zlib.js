import host from '#host';
import { setImmediate } from 'node:timers';
import { checkFunction, checkInteger, isArrayBuffer, toBytes } from '../internal/arguments.js';
import { unsupported } from '../internal/errors.js';
import { Coder } from '../internal/zlib-coder.js';
import { codes, constants } from '../zlib/constants.js';

/** @type {Int32Array | undefined} */
let crcTable;

/** @param {unknown} data */
function crc32(data, value = 0) {
  const bytes = toBytes(data, 'data');
  const table = (crcTable ??= new Int32Array(256).map((_, byte) => {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    return remainder;
  }));
  let crc = ~checkInteger(value, 'value', 0, 2 ** 32 - 1);
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** @type {Record<string, any>} */
const zlib = {
  ...constants,
  constants,
  codes: { ...codes, ...Object.fromEntries(Object.entries(codes).map(([name, number]) => [number, name])) },
  crc32,
};

for (const kind of /** @type {const} */ ([
  'deflate',
  'inflate',
  'gzip',
  'gunzip',
  'deflateRaw',
  'inflateRaw',
  'unzip',
])) {
  const name = kind[0].toUpperCase() + kind.slice(1);

  /** Checks the arguments, and gives the work. @param {unknown} data @param {any} options */
  const prepare = (data, options) => {
    const bytes = toBytes(isArrayBuffer(data) ? new Uint8Array(data) : data, 'buffer');
    const coder = new Coder(kind, options);
    return () => {
      const buffer = coder.process(bytes, options?.finishFlush ?? constants.Z_FINISH);
      return options?.info
        ? { buffer, engine: Object.assign(new zlib[name](options), { bytesWritten: coder.used }) }
        : buffer;
    };
  };

  zlib[`${kind}Sync`] = (/** @type {unknown} */ data, /** @type {unknown} */ options) => prepare(data, options)();
  zlib[kind] = (/** @type {unknown} */ data, /** @type {unknown} */ options, given = options) => {
    const callback = checkFunction(given, 'callback');
    const work = prepare(data, typeof options === 'function' ? undefined : options);
    try {
      setImmediate(callback, null, work());
    } catch (error) {
      setImmediate(callback, error);
    }
  };
  zlib[`create${name}`] = (/** @type {unknown} */ options) => new zlib[name](options);

  /** @type {unknown} */
  let Stream;
  Object.defineProperty(zlib, name, {
    enumerable: true,
    configurable: true,
    get: () => (Stream ??= host.builtin('internal/zlib-streams').streamClass(name, kind)),
  });
}

for (const direction of ['Compress', 'Decompress']) {
  for (const name of [
    `Brotli${direction}`,
    `createBrotli${direction}`,
    `brotli${direction}`,
    `brotli${direction}Sync`,
  ]) {
    zlib[name] = function () {
      throw unsupported('Brotli', 'Use gzip, or the package brotli.');
    };
  }
}

export default zlib;
