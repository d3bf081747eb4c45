// Buffer's methods that read and write numbers.
import { checkInteger } from '../internal/arguments.js';
import { invalidType, nodeError, outOfRange } from '../internal/errors.js';

const scratch = new Uint8Array(8);
const scratchView = /** @type {any} */ (new DataView(scratch.buffer));

/** @param {Uint8Array} bytes @param {unknown} offset @param {number} size */
function badOffset(bytes, offset, size) {
  if (typeof offset !== 'number') return invalidType('offset', 'number', offset);
  if (Math.floor(offset) !== offset) return outOfRange('offset', 'an integer', offset);
  if (bytes.length >= size) return outOfRange('offset', `>= 0 and <= ${bytes.length - size}`, offset);
  return nodeError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', 'Attempt to access memory outside buffer bounds');
}

/** @param {Uint8Array} bytes @param {number} offset @param {number} size */
function checkOffset(bytes, offset, size) {
  if (typeof offset !== 'number' || bytes[offset] === undefined || offset + size > bytes.length) {
    throw badOffset(bytes, offset, size);
  }
}

/** @param {number | bigint} value @param {number} size @param {boolean} isSigned */
function checkFits(value, size, isSigned) {
  const bits = size * 8 - Number(isSigned);
  const limit = 2 ** bits;
  const fits =
    typeof value === 'bigint'
      ? value === (isSigned ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value))
      : !(value < (isSigned ? -limit : 0) || value > limit - 1);
  if (fits) return;
  const suffix = size === 8 ? 'n' : '';
  const power = `2${suffix} ** ${bits}${suffix}`;
  const wide = `>= ${isSigned ? `-(${power})` : `0${suffix}`} and < ${power}`;
  throw outOfRange('value', size > 4 ? wide : `>= ${isSigned ? -limit : 0} and <= ${limit - 1}`, value);
}

/** @param {Uint8Array} bytes @param {number} offset @param {number} size @param {boolean} isSigned @param {boolean} isLittle */
function readInteger(bytes, offset, size, isSigned, isLittle) {
  checkOffset(bytes, offset, size);
  const step = isLittle ? -1 : 1;
  let at = isLittle ? offset + size - 1 : offset;
  let value = isSigned ? (bytes[at] << 24) >> 24 : bytes[at];
  while (--size) value = value * 256 + bytes[(at += step)];
  return value;
}

/**
 * @param {Uint8Array} bytes @param {number} value @param {number} offset @param {number} size
 * @param {boolean} isSigned @param {boolean} isLittle
 */
function writeInteger(bytes, value, offset, size, isSigned, isLittle) {
  checkFits(value, size, isSigned);
  checkOffset(bytes, offset, size);
  let rest = Math.trunc(value);
  for (let done = 0; done < size; done++) {
    bytes[isLittle ? offset + done : offset + size - 1 - done] = rest;
    rest = size > 4 ? Math.floor(rest / 256) : rest >> 8;
  }
  return offset + size;
}

/** @type {Record<string, (this: Uint8Array, ...args: any[]) => number | bigint>} */
export const numberMethods = {};

/** @param {string} name @param {typeof numberMethods[string]} read @param {typeof numberMethods[string]} write */
function define(name, read, write) {
  for (const spelling of [name, name.replace('UInt', 'Uint')]) {
    numberMethods[`read${spelling}`] = read;
    numberMethods[`write${spelling}`] = write;
  }
}

/** @param {string} name @param {number} size @param {boolean} isSigned @param {boolean} isLittle */
function defineInteger(name, size, isSigned, isLittle) {
  define(
    name,
    function (offset = 0) {
      return readInteger(this, offset, size, isSigned, isLittle);
    },
    function (value, offset = 0) {
      return writeInteger(this, +value, offset, size, isSigned, isLittle);
    },
  );
}

/** @param {string} name @param {string} type As `DataView` names it. @param {number} size @param {boolean} isLittle */
function defineViewed(name, type, size, isLittle) {
  const [get, set] = [`get${type}`, `set${type}`];
  define(
    name,
    function (offset = 0) {
      checkOffset(this, offset, size);
      for (let at = 0; at < size; at++) scratch[at] = this[offset + at];
      return scratchView[get](0, isLittle);
    },
    function (value, offset = 0) {
      if (type.startsWith('Big')) checkFits(value, size, type === 'BigInt64');
      checkOffset(this, offset, size);
      scratchView[set](0, value, isLittle);
      for (let at = 0; at < size; at++) this[offset + at] = scratch[at];
      return offset + size;
    },
  );
}

defineInteger('Int8', 1, true, true);
defineInteger('UInt8', 1, false, true);
for (const order of ['LE', 'BE']) {
  const isLittle = order === 'LE';
  for (const kind of ['Int', 'UInt']) {
    const isSigned = kind === 'Int';
    defineInteger(`${kind}16${order}`, 2, isSigned, isLittle);
    defineInteger(`${kind}32${order}`, 4, isSigned, isLittle);
    defineViewed(`Big${kind}64${order}`, isSigned ? 'BigInt64' : 'BigUint64', 8, isLittle);
    define(
      kind + order,
      function (offset, size) {
        return readInteger(this, offset, checkInteger(size, 'byteLength', 1, 6), isSigned, isLittle);
      },
      function (value, offset, size) {
        return writeInteger(this, +value, offset, checkInteger(size, 'byteLength', 1, 6), isSigned, isLittle);
      },
    );
  }
  defineViewed(`Float${order}`, 'Float32', 4, isLittle);
  defineViewed(`Double${order}`, 'Float64', 8, isLittle);
}
