// `url.parse` and its kin, from before the URL standard.
import host from '#host';
import { invalidType, nodeError } from '../internal/errors.js';
import { URL, parseHost } from '../internal/url.js';
import { percentEncode } from './percent.js';

const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');
const isSlashed = (/** @type {string | null} */ protocol) => /^(https?|ftp|gopher|file|wss?):?$/.test(protocol ?? '');
const querystring = () => host.builtin('querystring');

/** @typedef {Record<string, any>} Fields */

/** @this {Fields} */
export function Url() {
  for (const field of FIELDS) this[field] = null;
}

/** Fills in the user, host and port, and gives what follows them. @param {Fields} url @param {string} text @param {string} input */
function takeAuthority(url, text, input) {
  const [head] = text.split(/[/?#]/, 1);
  const authority = head.replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [address] = authority.slice(at + 1).split(/[ "%';<>\\^`{|}]/, 1);
  const [, name, port] = /** @type {string[]} */ (/^(.*?)(?::(\d*))?$/s.exec(address));
  const isIpv6 = /^\[.*\]$/.test(name);
  const [valid] = isIpv6 ? [name] : name.split(':', 1);
  const hostname = /[^\0-~]/.test(valid) ? parseHost(valid, 'http') : valid.toLowerCase();
  if (hostname === undefined || (!isIpv6 && /[\0[\]]/.test(hostname))) {
    throw Object.assign(nodeError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input });
  }
  Object.assign(url, { host: port ? `${hostname}:${port}` : hostname, port: port || null });
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname;
  const rest =
    (valid === name ? '' : `/${name.slice(valid.length)}`) +
    authority.slice(at + 1 + address.length) +
    text.slice(head.length);
  return isIpv6 ? rest.replace(/^\/?/, '/') : rest;
}

/** @param {Fields} url */
function withDerivedFields(url) {
  url.path = url.pathname || url.search ? (url.pathname ?? '') + (url.search ?? '') : null;
  url.href = formatFields(url);
  return url;
}

/** @param {Fields} url @param {string} input @param {boolean} [parsesQuery] @param {boolean} [slashesMeanHost] */
function parseInto(url, input, parsesQuery, slashesMeanHost) {
  if (typeof input !== 'string') throw invalidType('url', 'string', input);
  let rest = input.trim().replace(/^[^?#]*/, (start) => start.replaceAll('\\', '/'));
  const isSimplePath = !slashesMeanHost && /^\/\/?(?!\/)[^\s#@]*$/.test(rest);
  url.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length);
  if (url.protocol !== 'javascript:' && !isSimplePath) {
    if (rest.startsWith('//') && (url.protocol || slashesMeanHost || /^\/\/[^@/]+@[^@/]/.test(rest)))
      url.slashes = true;
    if (url.slashes || (url.protocol && !isSlashed(url.protocol)))
      rest = takeAuthority(url, rest.slice(url.slashes ? 2 : 0), input);
    rest = percentEncode(rest, /[\t\n\r "'<>\\^`{|}]/g);
  }
  const [, pathname, search = null, hash = null] = /** @type {string[]} */ (/^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest));
  Object.assign(url, { search, hash, pathname: pathname || (isSlashed(url.protocol) && url.hostname ? '/' : null) });
  url.query = parsesQuery ? querystring().parse(search?.slice(1)) : (search?.slice(1) ?? null);
  return withDerivedFields(url);
}

/** @param {any} input @param {boolean} [parsesQuery] @param {boolean} [slashesMeanHost] @returns {Fields} */
export const parse = (input, parsesQuery, slashesMeanHost) =>
  input instanceof Url ? input : parseInto(Reflect.construct(Url, []), input, parsesQuery, slashesMeanHost);

/** @param {Fields} url */
export function formatFields({
  protocol,
  slashes,
  auth,
  host: address,
  hostname,
  port,
  pathname,
  search,
  query,
  hash,
}) {
  const prefixed = (/** @type {string} */ mark, /** @type {string} */ text) =>
    !text || text.startsWith(mark) ? text || '' : mark + text;
  const scheme = protocol ? protocol.replace(/:?$/, ':') : '';
  if (!address && hostname)
    address = (/^[^[].*:|^:/.test(hostname) ? `[${hostname}]` : hostname) + (port ? `:${port}` : '');
  let authority = address ? (auth ? `${encodeURIComponent(auth).replaceAll('%3A', ':')}@` : '') + address : '';
  let path = (pathname || '').replace(/[#?]/g, encodeURIComponent);
  if (slashes || (isSlashed(scheme) && authority)) [authority, path] = [`//${authority}`, prefixed('/', path)];
  else if (scheme === 'file:') authority = '//';
  const queryText = search || (typeof query === 'object' && query ? querystring().stringify(query) : '');
  return scheme + authority + path + prefixed('?', queryText).replaceAll('#', '%23') + prefixed('#', hash);
}

/** Resolves dots. A path that is not rooted keeps those that climb above its start. @param {string} path */
function withoutDots(path) {
  const isRooted = path.startsWith('/');
  const segments = path.split('/').slice(isRooted ? 1 : 0);
  /** @type {string[]} */
  const kept = [];
  for (const segment of segments) {
    if (segment === '..' && (isRooted || (kept.length && kept.at(-1) !== '..'))) kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  if (/^\.\.?$/.test(segments[segments.length - 1])) kept.push('');
  return (isRooted ? '/' : '') + kept.join('/');
}

/** @param {any} from @param {any} to @returns {Fields} */
export function resolveObject(from, to) {
  if (!from) return to;
  const [base, target] = [parse(from, false, true), parse(to, false, true)];
  const result = Object.assign(Reflect.construct(Url, []), target);
  if (target.protocol && target.protocol !== base.protocol) return result;
  result.protocol = base.protocol;
  if (target.slashes) {
    if (target.host === base.host) result.auth ??= base.auth;
  } else if (!target.host) {
    for (const field of ['slashes', 'auth', 'host', 'port', 'hostname']) result[field] = base[field];
    const folder = (base.pathname ?? '').replace(/[^/]*$/, '') || (base.host ? '/' : '');
    if (!target.pathname && !target.search) Object.assign(result, { search: base.search, query: base.query });
    if (!target.pathname) result.pathname = base.pathname;
    else if (!target.pathname.startsWith('/')) result.pathname = folder + target.pathname;
  }
  result.pathname = withoutDots(result.pathname ?? '') || (isSlashed(result.protocol) && result.host ? '/' : null);
  return withDerivedFields(result);
}

/** @param {string} from @param {string} to */
export const resolve = (from, to) => formatFields(resolveObject(parse(from, false, true), to));

/** @param {any} url @param {{ auth?: boolean, fragment?: boolean, search?: boolean, unicode?: boolean }} [options] */
export function format(url, { auth = true, fragment = true, search = true, unicode = false } = {}) {
  if (typeof url === 'string') return formatFields(parse(url));
  if (typeof url !== 'object' || url === null) throw invalidType('urlObject', ['Object', 'string'], url);
  if (!(url instanceof URL)) return formatFields(url);
  const copy = Object.assign(
    new URL(url),
    !auth && { username: '', password: '' },
    !fragment && { hash: '' },
    !search && { search: '' },
  );
  return unicode ? copy.href.replace(copy.hostname, host.builtin('punycode').toUnicode) : copy.href;
}

Object.assign(
  Url.prototype,
  /** @satisfies {ThisType<Fields>} */ ({
    parse(/** @type {[string, boolean?, boolean?]} */ ...args) {
      return parseInto(this, ...args);
    },
    format() {
      return formatFields(this);
    },
    resolve(/** @type {string} */ to) {
      return formatFields(resolveObject(this, to));
    },
    resolveObject(/** @type {string} */ to) {
      return resolveObject(this, to);
    },
  }),
);
