import { nodeError } from '../internal/errors.js';
import { inspect } from '../internal/inspect.js';
import { expose, iterateAsPairs, requireArguments, toText, withPair } from '../web/interface.js';
import { percentDecode, percentEncode } from './percent.js';

/** @typedef {[name: string, value: string]} Pair */

const encode = (/** @type {string} */ text) => percentEncode(text, /[^\w*. -]+/g).replaceAll(' ', '+');
const decode = (/** @type {string} */ text) => percentDecode(text.replaceAll('+', ' '));

/** @param {string} query @returns {Pair[]} */
const parse = (query) =>
  query
    .replace(/^\?/, '')
    .split('&')
    .filter(Boolean)
    .map((field) => {
      const [name] = field.split('=', 1);
      return [decode(name), decode(field.slice(name.length + 1))];
    });

/** @param {any} pair @returns {Pair} */
function toPair(pair) {
  const parts = Object(pair) === pair && pair[Symbol.iterator] ? [...pair] : [];
  if (parts.length === 2) return [toText(parts[0]), toText(parts[1])];
  throw nodeError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
}

/** Fills the parameters from a URL's query, and has them report each change. @type {(params: URLSearchParams, query: string, onChange: () => void) => void} */
export let attach;

export class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  #onChange = () => {};

  static {
    attach = (params, query, onChange) => {
      params.#pairs = parse(query);
      params.#onChange = onChange;
    };
  }

  /** @param {any} [init] */
  constructor(init = undefined) {
    if (Object(init) !== init) this.#pairs = parse(toText(init ?? ''));
    else this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), toPair);
  }

  get size() {
    return this.#pairs.length;
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    this.#pairs.push([toText(name), toText(value)]);
    this.#onChange();
  }

  /** @param {unknown} name @param {unknown} [value] */
  #matching(name, value) {
    const [wantedName, wantedValue] = [toText(name), toText(value)];
    return (/** @type {Pair} */ pair) => pair[0] === wantedName && (value === undefined || pair[1] === wantedValue);
  }

  /** @param {unknown} name @param {unknown} [value] */
  delete(name, value = undefined) {
    requireArguments(arguments.length, 'name');
    const matches = this.#matching(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#onChange();
  }

  /** @param {unknown} name */
  get(name) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.find(this.#matching(name))?.[1] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.filter(this.#matching(name)).map(([, value]) => value);
  }

  /** @param {unknown} name @param {unknown} [value] */
  has(name, value = undefined) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.some(this.#matching(name, value));
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    this.#pairs = withPair(this.#pairs, [toText(name), toText(value)]);
    this.#onChange();
  }

  sort() {
    this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b));
    this.#onChange();
  }

  *entries() {
    for (let at = 0; at < this.#pairs.length; at++) yield [...this.#pairs[at]];
  }

  toString() {
    return this.#pairs.map((pair) => pair.map(encode).join('=')).join('&');
  }

  /** @param {number} depth @param {{ breakLength: number }} options */
  [inspect.custom](depth, options) {
    if (depth < 0) return '[Object]';
    const pairs = this.#pairs.map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
    const line = pairs.join(', ');
    if (line.length > options.breakLength) return `${this.constructor.name} {\n  ${pairs.join(',\n  ')} }`;
    return `${this.constructor.name} {${line && ` ${line} `}}`;
  }
}
iterateAsPairs(URLSearchParams);
expose(URLSearchParams, 'URLSearchParams');
