import host from '#host';
import { DEFAULT_PORTS, hasOpaquePath, isSpecial, parseHost, parsePath, parsePort } from '../url/parse.js';
import { parseQuery, parseUrl, serialize } from '../url/parse.js';
import { IN_FRAGMENT, IN_USER, percentEncode } from '../url/percent.js';
import { URLSearchParams, attach } from '../url/search-params.js';
import { expose, requireArguments, toText } from '../web/interface.js';
import { invalidType, nodeError } from './errors.js';

export { URLSearchParams, parseHost };

const oneLine = (/** @type {unknown} */ value) => toText(value).replace(/[\t\n\r]/g, '');

/** @param {unknown} input @param {unknown} [base] */
function parseAgainst(input, base) {
  if (base === undefined) return parseUrl(toText(input));
  const parts = parseUrl(toText(base));
  return parts && parseUrl(toText(input), parts);
}

/** @param {unknown} input @param {unknown} [base] */
function parseOrThrow(input, base) {
  const parts = parseAgainst(input, base);
  if (parts) return parts;
  const details = { input: `${input}`, ...(base !== undefined && { base: `${base}` }) };
  throw Object.assign(nodeError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), details);
}

/** What `URL.createObjectURL` has named, by address. @type {Map<string, Blob>} */
export const objectUrls = new Map();

export class URL {
  #parts;
  /** @type {URLSearchParams | undefined} */
  #params;
  /** The query is rewritten when next read, so that many changes to the parameters cost one pass. */
  #isQueryStale = false;

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base = undefined) {
    requireArguments(arguments.length, 'url');
    this.#parts = parseOrThrow(input, base);
  }

  /** @param {unknown} input @param {unknown} [base] */
  static canParse(input, base = undefined) {
    return parseAgainst(input, base) !== undefined;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base = undefined) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  /** @param {Blob} blob */
  static createObjectURL(blob) {
    if (!(blob instanceof host.builtin('internal/blob').Blob)) throw invalidType('obj', 'Blob', blob);
    const address = `blob:nodedata:${host.builtin('crypto').randomUUID()}`;
    objectUrls.set(address, blob);
    return address;
  }

  /** @param {unknown} address */
  static revokeObjectURL(address) {
    objectUrls.delete(`${address}`);
  }

  get #current() {
    if (this.#isQueryStale) this.#parts.query = this.#params?.size ? `?${this.#params}` : '';
    this.#isQueryStale = false;
    return this.#parts;
  }

  get #takesUserAndPort() {
    return Boolean(this.#parts.host) && this.#parts.scheme !== 'file';
  }

  #refillParams() {
    this.#isQueryStale = false;
    if (this.#params) attach(this.#params, this.#parts.query, () => (this.#isQueryStale = true));
  }

  /** @param {unknown} value @param {boolean} takesPort */
  #setHost(value, takesPort) {
    const parts = this.#parts;
    const [authority] = oneLine(value).split(isSpecial(parts.scheme) ? /[/\\?#]/ : /[/?#]/, 1);
    const [, name, colon, digits] = /** @type {string[]} */ (/^(\[[^\]]*\]?[^:]*|[^:]*)(:?)(\d*)/.exec(authority));
    if (hasOpaquePath(parts) || (colon && (!takesPort || parts.scheme === 'file'))) return;
    if (name === '' && (colon || parts.username || parts.password || parts.port)) return;
    const hostname = parseHost(name, parts.scheme);
    if (hostname === undefined) return;
    parts.host = hostname;
    if (digits) parts.port = parsePort(digits, parts.scheme) ?? parts.port;
  }

  toString() {
    return serialize(this.#current);
  }

  get href() {
    return serialize(this.#current);
  }
  set href(value) {
    this.#parts = parseOrThrow(value);
    this.#refillParams();
  }

  /** @returns {string} */
  get origin() {
    const { scheme, path } = this.#parts;
    if (scheme === 'blob' && /^https?:/i.test(path)) return URL.parse(path)?.origin ?? 'null';
    return DEFAULT_PORTS.get(scheme) ? `${scheme}://${this.host}` : 'null';
  }

  get protocol() {
    return `${this.#parts.scheme}:`;
  }
  set protocol(value) {
    const parts = this.#parts;
    const scheme = /^[a-z][a-z\d+.-]*(?=:|$)/.exec(oneLine(value).toLowerCase())?.[0];
    if (!scheme || isSpecial(scheme) !== isSpecial(parts.scheme) || (parts.scheme === 'file' && !parts.host)) return;
    if (scheme === 'file' && (parts.username || parts.password || parts.port)) return;
    Object.assign(parts, { scheme, port: parsePort(parts.port, scheme) });
  }

  get username() {
    return this.#parts.username;
  }
  set username(value) {
    if (this.#takesUserAndPort) this.#parts.username = percentEncode(toText(value), IN_USER);
  }

  get password() {
    return this.#parts.password;
  }
  set password(value) {
    if (this.#takesUserAndPort) this.#parts.password = percentEncode(toText(value), IN_USER);
  }

  get host() {
    return (this.#parts.host ?? '') + (this.#parts.port && `:${this.#parts.port}`);
  }
  set host(value) {
    this.#setHost(value, true);
  }

  get hostname() {
    return this.#parts.host ?? '';
  }
  set hostname(value) {
    this.#setHost(value, false);
  }

  get port() {
    return this.#parts.port;
  }
  set port(value) {
    const digits = /^\d+|^$/.exec(oneLine(value))?.[0];
    if (digits === undefined || !this.#takesUserAndPort) return;
    this.#parts.port = parsePort(digits, this.#parts.scheme) ?? this.#parts.port;
  }

  get pathname() {
    return this.#parts.path;
  }
  set pathname(value) {
    const parts = this.#parts;
    if (hasOpaquePath(parts)) return;
    const path = isSpecial(parts.scheme) ? oneLine(value).replaceAll('\\', '/') : oneLine(value);
    const mayBeEmpty = !isSpecial(parts.scheme) && parts.host !== null;
    parts.path = path === '' && mayBeEmpty ? '' : parsePath(path.replace(/^\/?/, '/'), parts.scheme);
  }

  get search() {
    return this.#current.query === '?' ? '' : this.#parts.query;
  }
  set search(value) {
    this.#parts.query = `${value}` && parseQuery(oneLine(value).replace(/^\??/, '?'), this.#parts.scheme);
    this.#refillParams();
  }

  get searchParams() {
    if (!this.#params) {
      this.#params = new URLSearchParams();
      this.#refillParams();
    }
    return this.#params;
  }

  get hash() {
    return this.#parts.fragment === '#' ? '' : this.#parts.fragment;
  }
  set hash(value) {
    this.#parts.fragment = `${value}` && percentEncode(oneLine(value).replace(/^#?/, '#'), IN_FRAGMENT);
  }

  toJSON() {
    return serialize(this.#current);
  }
}
expose(
  URL,
  'URL',
  'href origin protocol username password host hostname port pathname search searchParams hash'.split(' '),
);
