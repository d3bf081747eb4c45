import { inspect } from '../internal/inspect.js';
import { expose, iterateAsPairs } from '../web/interface.js';

export const isToken = (/** @type {string} */ text) => /^[\w!#$%&'*+.^`|~-]+$/.test(text);

/** @param {string} method @param {unknown} name */
function keyOf(method, name) {
  if (!isToken(`${name}`)) throw new TypeError(`Headers.${method}: "${name}" is an invalid header name.`);
  return `${name}`.toLowerCase();
}

/** @param {string} method @param {unknown} value */
function valueOf(method, value) {
  const text = `${value}`.replace(/^[\t\n\r ]+|(?<![\t\n\r ])[\t\n\r ]+$/g, '');
  if (/[\0\r\n\u0100-\uffff]/.test(text))
    throw new TypeError(`Headers.${method}: "${text}" is an invalid header value.`);
  return text;
}

/** Makes the headers of a fetched response unchangeable. @type {(headers: Headers) => void} */
export let lock;

export class Headers {
  /** By name in lower case. @type {Map<string, { name: string, values: string[] }>} */
  #fields = new Map();
  #isLocked = false;

  static {
    lock = (headers) => void (headers.#isLocked = true);
  }

  /** @param {any} [init] */
  constructor(init = {}) {
    if (Object(init) !== init)
      throw new TypeError('Headers constructor: the argument must be a record or a list of pairs.');
    for (const pair of init[Symbol.iterator] ? init : Object.entries(init)) {
      if (pair.length !== 2)
        throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      this.append(pair[0], pair[1]);
    }
  }

  get #changeable() {
    if (this.#isLocked) throw new TypeError('immutable');
    return this.#fields;
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    const key = keyOf('append', name);
    const field = this.#fields.get(key) ?? { name: `${name}`, values: [] };
    this.#changeable.set(key, { name: field.name, values: [...field.values, valueOf('append', value)] });
  }

  /** @param {unknown} name */
  delete(name) {
    this.#changeable.delete(keyOf('delete', name));
  }

  /** @param {unknown} name */
  get(name) {
    const key = keyOf('get', name);
    return this.#fields.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  /** @param {unknown} name */
  has(name) {
    return this.#fields.has(keyOf('has', name));
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    this.#changeable.set(keyOf('set', name), { name: `${name}`, values: [valueOf('set', value)] });
  }

  getSetCookie() {
    return [...(this.#fields.get('set-cookie')?.values ?? [])];
  }

  /** @returns {Generator<[string, string]>} */
  *entries() {
    for (const key of [...this.#fields.keys()].sort()) {
      for (const value of key === 'set-cookie' ? this.getSetCookie() : [this.get(key)])
        if (value !== null) yield [key, value];
    }
  }

  /** @param {number} _depth @param {object} options */
  [inspect.custom](_depth, options) {
    const fields = Array.from(this.#fields.values(), ({ name }) => [name, this.get(name)]);
    return `Headers ${inspect(Object.fromEntries(fields), options)}`;
  }
}
iterateAsPairs(Headers);
expose(Headers, 'Headers');
