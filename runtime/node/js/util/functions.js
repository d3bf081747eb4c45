// The functions of `util` that wrap other functions.
import { checkFunction } from '../internal/arguments.js';
import { invalidType, nodeError } from '../internal/errors.js';
import { format } from '../internal/inspect.js';

/** @param {any} original */
export function promisify(original) {
  checkFunction(original, 'original');
  const mark = (/** @type {Function} */ value) =>
    Object.defineProperty(value, promisify.custom, { value, configurable: true });
  const custom = original[promisify.custom];
  if (custom) {
    checkFunction(custom, 'util.promisify.custom');
    return mark(custom);
  }
  /** @this {unknown} @param {unknown[]} args */
  function promised(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
        error ? reject(error) : resolve(value),
      );
    });
  }
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(mark(promised), withoutPrototype(original));
}
promisify.custom = Symbol.for('nodejs.util.promisify.custom');

/** @param {Function} original */
function withoutPrototype(original) {
  const descriptors = Object.getOwnPropertyDescriptors(original);
  Reflect.deleteProperty(descriptors, 'prototype');
  return descriptors;
}

/** @param {Function} original */
export function callbackify(original) {
  checkFunction(original, 'original');
  /** @this {unknown} @param {any[]} args */
  function called(...args) {
    checkFunction(args.at(-1), 'last argument');
    const callback = args.pop().bind(this);
    const falsy = (/** @type {unknown} */ reason) =>
      Object.assign(nodeError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), { reason });
    original.apply(this, args).then(
      (/** @type {unknown} */ value) => process.nextTick(callback, null, value),
      (/** @type {unknown} */ reason) => process.nextTick(callback, reason || falsy(reason)),
    );
  }
  return Object.defineProperties(called, {
    ...withoutPrototype(original),
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

const warnedCodes = new Set();

/** @param {Function} original @param {string} message @param {string} [code] */
export function deprecate(original, message, code) {
  if (code !== undefined && typeof code !== 'string') throw invalidType('code', 'string', code);
  let hasWarned = false;
  /** @this {unknown} @param {unknown[]} args */
  function deprecated(...args) {
    if (!hasWarned && !warnedCodes.has(code) && !Reflect.get(process, 'noDeprecation')) {
      hasWarned = true;
      if (code !== undefined) warnedCodes.add(code);
      process.emitWarning(message, 'DeprecationWarning', code);
    }
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** @param {string} section @param {(log: Function) => void} [onFirstUse] */
export function debuglog(section, onFirstUse) {
  const name = section.toUpperCase();
  const patterns = (process.env.NODE_DEBUG ?? '')
    .replace(/[^\w*,]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll(',', '|');
  const enabled = patterns !== '' && new RegExp(`^(${patterns})$`, 'i').test(name);
  const log = (/** @type {unknown[]} */ ...args) => {
    const notify = onFirstUse;
    onFirstUse = undefined;
    notify?.(log);
    if (enabled) process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`);
  };
  return Object.assign(log, { enabled });
}

/** @param {Function} ctor @param {Function} superCtor */
export function inherits(ctor, superCtor) {
  if (ctor === undefined || ctor === null) throw invalidType('ctor', 'function', ctor);
  if (superCtor === undefined || superCtor === null) throw invalidType('superCtor', 'function', superCtor);
  if (superCtor.prototype === undefined) throw invalidType('superCtor.prototype', 'object', undefined);
  Object.defineProperty(ctor, 'super_', { value: superCtor, writable: true, configurable: true });
  Object.setPrototypeOf(ctor.prototype, superCtor.prototype);
}
