// What the web's classes have in common.
import { nodeError } from '../internal/errors.js';
import { inspect } from '../internal/inspect.js';

/**
 * Gives a class its tag and enumerable members, and has `inspect` show the named getters.
 * @param {Function} Class @param {string} name @param {string[]} [shown]
 */
export function expose(Class, name, shown) {
  const { prototype } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(Class, 'name', { value: name });
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (!shown) return;
  /** @this {any} @param {number} depth @param {object} options */
  function show(depth, options) {
    const fields = Object.fromEntries(/** @type {string[]} */ (shown).map((key) => [key, this[key]]));
    return depth < 0 ? `[${this.constructor.name}]` : `${this.constructor.name} ${inspect(fields, options)}`;
  }
  Object.defineProperty(prototype, inspect.custom, { value: show, writable: true, configurable: true });
}

/** @param {unknown} value */
export const toText = (value) => `${value}`.toWellFormed();

/** @param {number} count How many arguments were given. @param {string[]} names Those that are required. */
export function requireArguments(count, ...names) {
  if (count >= names.length) return;
  const list = names.map((name) => `"${name}"`).join(' and ');
  throw nodeError(
    TypeError,
    'ERR_MISSING_ARGS',
    `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`,
  );
}

export const illegalConstructor = () => nodeError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/** @param {unknown} value @returns {value is ArrayBuffer | ArrayBufferView} */
export const isBinary = (value) => ArrayBuffer.isView(value) || /ArrayBuffer]$/.test({}.toString.call(value));

/** A view, not a copy. @param {ArrayBufferLike | ArrayBufferView} data */
export const bytesOf = (data) =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

/** @param {Uint8Array[]} parts */
export function concatenate(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Adds the rest of a list of pairs' methods to a class that has `entries`. @param {Function} Class */
export function iterateAsPairs({ prototype }) {
  Object.assign(
    prototype,
    /** @satisfies {ThisType<{ entries(): Iterable<[string, unknown]> }>} */ ({
      *keys() {
        for (const [name] of this.entries()) yield name;
      },
      *values() {
        for (const [, value] of this.entries()) yield value;
      },
      /** @param {Function} visit @param {unknown} [self] */
      forEach(visit, self) {
        for (const [name, value] of this.entries()) visit.call(self, value, name, this);
      },
    }),
  );
  Object.defineProperty(prototype, Symbol.iterator, { value: prototype.entries, writable: true, configurable: true });
}

/** Replaces the first pair of that name and drops the others. @template T @param {[string, T][]} pairs @param {[string, T]} pair */
export function withPair(pairs, pair) {
  const first = pairs.findIndex(([name]) => name === pair[0]);
  return first < 0
    ? [...pairs, pair]
    : pairs.with(first, pair).filter(([name], at) => at === first || name !== pair[0]);
}
