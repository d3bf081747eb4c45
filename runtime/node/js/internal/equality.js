// Deep equality as `assert` and `util.isDeepStrictEqual` define it.
import host from '#host';

/** @typedef {{ isStrict: boolean, left: Map<object, number>, right: Map<object, number> }} Walk */

const { toString, propertyIsEnumerable } = Object.prototype;
/** @type {Record<string, { prototype: { valueOf(): unknown } } | undefined>} */
const BOXES = { Number, String, Boolean, BigInt, Symbol };

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {unknown} a @param {unknown} b @param {Walk} walk @returns {boolean} */
function equal(a, b, walk) {
  if (isObject(a) && isObject(b)) return a === b || (sameOutline(a, b, walk) && sameMembers(a, b, walk));
  if (walk.isStrict) return Object.is(a, b);
  // eslint-disable-next-line eqeqeq -- the loose form is defined by this operator
  return !isObject(a) && !isObject(b) && (a == b || (a !== a && b !== b));
}

/** @param {ArrayLike<unknown>} a @param {ArrayLike<unknown>} b */
function sameElements(a, b) {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** @param {ArrayBufferView} view */
const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @param {object} value */
const isError = (value) => value instanceof Error || host.classOf(value) === 'Error';

/** Compares all that cannot lead to a cycle. @param {any} a @param {any} b @param {Walk} walk */
function sameOutline(a, b, { isStrict }) {
  if (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  const tag = toString.call(a);
  if (tag !== toString.call(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  if (Array.isArray(a)) return a.length === b.length;
  if (isError(a) || isError(b)) return isError(a) && isError(b) && a.message === b.message && a.name === b.name;
  const kind = host.classOf(a);
  if (kind !== host.classOf(b)) return tag === '[object Object]';
  if (kind === 'Date') return Date.prototype.getTime.call(a) === Date.prototype.getTime.call(b);
  if (kind === 'RegExp') return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
  if (kind === 'Map' || kind === 'Set') return a.size === b.size;
  if (kind.endsWith('ArrayBuffer')) return sameElements(new Uint8Array(a), new Uint8Array(b));
  if (ArrayBuffer.isView(a)) {
    const isByValue = !isStrict && kind.startsWith('Float');
    return isByValue ? sameElements(/** @type {Float64Array} */ (a), b) : sameElements(bytesOf(a), bytesOf(b));
  }
  if (tag === '[object URL]') return a.href === b.href;
  const unbox = BOXES[kind]?.prototype.valueOf;
  return !unbox || Object.is(unbox.call(a), unbox.call(b));
}

/** @param {any} value @param {Walk} walk @returns {(string | symbol)[]} */
function keysOf(value, { isStrict }) {
  const keys = Object.keys(value);
  const named = ArrayBuffer.isView(value) ? keys.slice(/** @type {Uint8Array} */ (value).length ?? 0) : keys;
  if (!isStrict) return named;
  const symbols = Object.getOwnPropertySymbols(value).filter((symbol) => propertyIsEnumerable.call(value, symbol));
  return symbols.length ? [...named, ...symbols] : named;
}

/** @param {any} a @param {any} b @param {Walk} walk */
function sameMembers(a, b, walk) {
  const { left, right } = walk;
  if (left.has(a) && right.has(b)) return left.get(a) === right.get(b);
  const keys = keysOf(a, walk);
  if (keys.length !== keysOf(b, walk).length) return false;
  const depth = left.size + right.size;
  const [isNewLeft, isNewRight] = [!left.has(a), !right.has(b)];
  if (isNewLeft) left.set(a, depth);
  if (isNewRight) right.set(b, depth);
  let isSame = sameHiddenMembers(a, b, walk);
  for (let index = 0; isSame && index < keys.length; index++) {
    isSame = propertyIsEnumerable.call(b, keys[index]) && equal(a[keys[index]], b[keys[index]], walk);
  }
  if (isNewLeft) left.delete(a);
  if (isNewRight) right.delete(b);
  return isSame;
}

/** @param {any} a @param {any} b @param {Walk} walk */
function sameHiddenMembers(a, b, walk) {
  const kind = host.classOf(a);
  if (kind === 'Map' || kind === 'Set') return kind === host.classOf(b) && sameEntries(a, b, kind === 'Map', walk);
  return !isError(a) || (equal(a.cause, b.cause, walk) && equal(a.errors, b.errors, walk));
}

/** Entries that share a key pair off at once, and the rest by search.
 * @param {any} a @param {any} b @param {boolean} isMap @param {Walk} walk */
function sameEntries(a, b, isMap, walk) {
  const paired = new Set();
  const unpaired = [];
  for (const [key, value] of a.entries()) {
    if (b.has(key) && (!isMap || equal(value, b.get(key), walk))) paired.add(key);
    else if (walk.isStrict && !isObject(key)) return false;
    else unpaired.push([key, value]);
  }
  const candidates = new Set([...b.entries()].filter(([key]) => !paired.has(key)));
  return unpaired.every(([key, value]) => {
    for (const entry of candidates) {
      if (equal(key, entry[0], walk) && (!isMap || equal(value, entry[1], walk))) return candidates.delete(entry);
    }
    return false;
  });
}

/** @param {unknown} a @param {unknown} b */
export const isDeepStrictEqual = (a, b) => equal(a, b, { isStrict: true, left: new Map(), right: new Map() });

/** @param {unknown} a @param {unknown} b */
export const isDeepEqual = (a, b) => equal(a, b, { isStrict: false, left: new Map(), right: new Map() });
