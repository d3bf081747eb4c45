import host from '#host';
import { requireArguments } from '../web/interface.js';

/** @type {Record<string, any>} */
const CLASSES = {
  Error,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
  Date,
  RegExp,
  Map,
  Set,
  DataView,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
  Number,
  String,
  Boolean,
  BigInt,
};

/** What `markAsUntransferable` has marked. */
export const untransferable = new WeakSet();

/** @param {any} value */
function refuse(value) {
  const shown = typeof value === 'object' ? `#<${value.constructor?.name ?? 'Object'}>` : String(value);
  return new DOMException(`${shown} could not be cloned.`, 'DataCloneError');
}

/** A copy of what the object is made of, before its members. @param {any} value @param {string} kind @param {(value: any) => any} copy */
function shellOf(value, kind, copy) {
  switch (kind) {
    case 'Object':
      return {};
    case 'Array':
      return new Array(value.length);
    case 'Map':
    case 'Set':
      return new CLASSES[kind]();
    case 'Date':
    case 'RegExp':
      return new CLASSES[kind](value);
    case 'Number':
    case 'String':
    case 'Boolean':
    case 'BigInt':
      return Object(CLASSES[kind].prototype.valueOf.call(value));
    case 'ArrayBuffer':
      return value.slice(0);
    case 'SharedArrayBuffer':
      return value;
    case 'DOMException':
      return new DOMException(value.message, value.name);
    case 'Error': {
      const Class = /Error$/.test(value.name) ? (CLASSES[value.name] ?? Error) : Error;
      return Object.assign(new Class(Object.hasOwn(value, 'message') ? value.message : undefined), {
        stack: value.stack,
      });
    }
    default:
      if (!ArrayBuffer.isView(value)) throw refuse(value);
      return new CLASSES[kind](copy(value.buffer), value.byteOffset, Reflect.get(value, 'length') ?? value.byteLength);
  }
}

/** @param {unknown} root @param {{ transfer?: Iterable<any> }} [options] */
export function structuredClone(root, options = undefined) {
  requireArguments(arguments.length, 'value');
  const transferred = [...(options?.transfer ?? [])].filter((item) => !untransferable.has(item));
  const buffers = transferred.filter((item) => host.classOf(item) === 'ArrayBuffer');
  /** With one thread, a port or stream that is handed over stays the same object. @type {Map<unknown, any>} */
  const copies = new Map(transferred.filter((item) => !buffers.includes(item)).map((item) => [item, item]));
  /** A queue, as recursion would limit the depth. @type {[value: any, kind: string][]} */
  const unfilled = [];

  /** @param {any} value */
  function copy(value) {
    if (typeof value === 'symbol' || typeof value === 'function') throw refuse(value);
    if (typeof value !== 'object' || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (host.proxyParts(value)) throw refuse(value);
    // A blob never changes, so it can be shared.
    if (/^(Blob|File)$/.test(value[Symbol.toStringTag])) return value;
    const kind = host.classOf(value);
    const shell = shellOf(value, kind, copy);
    copies.set(value, shell);
    unfilled.push([value, kind]);
    return shell;
  }

  const result = copy(root);
  for (const [value, kind] of unfilled) {
    const shell = copies.get(value);
    const put = (/** @type {string} */ key, enumerable = true) =>
      Object.defineProperty(shell, key, { value: copy(value[key]), enumerable, writable: true, configurable: true });
    if (kind === 'Map') Map.prototype.forEach.call(value, (item, key) => shell.set(copy(key), copy(item)));
    else if (kind === 'Set') Set.prototype.forEach.call(value, (item) => shell.add(copy(item)));
    else if (kind === 'Error' && Object.hasOwn(value, 'cause')) put('cause', false);
    else if (kind === 'Object' || kind === 'Array') {
      for (const key of Object.keys(value)) {
        if (key === '__proto__') put(key);
        else shell[key] = copy(value[key]);
      }
    }
  }
  for (const buffer of buffers) buffer.transfer(0);
  return result;
}
