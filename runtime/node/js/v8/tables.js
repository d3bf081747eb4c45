// The numbers and letters that V8's serialization format gives to things.

/** @type {any[]} */
export const VIEWS = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  DataView,
  Buffer,
  BigInt64Array,
  BigUint64Array,
];
/** From the lowest bit up. */
export const REGEXP_FLAGS = 'gimyusldv';
export const ERROR_TAGS = new Map([
  ['EvalError', 'E'],
  ['RangeError', 'R'],
  ['ReferenceError', 'F'],
  ['SyntaxError', 'S'],
  ['TypeError', 'T'],
  ['URIError', 'U'],
]);
