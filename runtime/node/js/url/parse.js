// The URL standard's parser. Browsers stray from it, over `file:` above all, so only hard host names are borrowed.
import host from '#host';
import { IN_FRAGMENT, IN_OPAQUE, IN_PATH, IN_QUERY, IN_SPECIAL_QUERY, IN_USER } from './percent.js';
import { percentDecode, percentEncode } from './percent.js';

/**
 * @typedef {object} Parts
 * @property {string} scheme
 * @property {string} username
 * @property {string} password
 * @property {string | null} host
 * @property {string} port
 * @property {string} path
 * @property {string} query With its `?`, or empty.
 * @property {string} fragment With its `#`, or empty.
 */

export const DEFAULT_PORTS = new Map([
  ['http', '80'],
  ['https', '443'],
  ['ws', '80'],
  ['wss', '443'],
  ['ftp', '21'],
  ['file', ''],
]);
export const isSpecial = (/** @type {string} */ scheme) => DEFAULT_PORTS.has(scheme);
export const hasOpaquePath = (/** @type {Parts} */ url) => url.host === null && !url.path.startsWith('/');
const STARTS_WITH_DRIVE = /^[a-z][:|](\/|$)/i;

/** @param {string} text @param {string} scheme @returns {string | undefined} */
export function parseHost(text, scheme) {
  if (!/^\[[\da-f:.]+\]$/i.test(text)) {
    if (!isSpecial(scheme)) return /[\0\t\n\r #/:<>?@[\\\]^|]/.test(text) ? undefined : percentEncode(text, IN_OPAQUE);
    if (text === '') return scheme === 'file' ? '' : undefined;
    text = percentDecode(text);
    if (/[\0- #%/:<>?@[\\\]^|\x7f]/.test(text)) return undefined;
    const isPlainName = !/[^!-~]|xn--|(^|\.)(\d+|0x[\da-f]*)\.?$/i.test(text);
    const isPlainAddress = /^((25[0-5]|(2[0-4]|1\d|[1-9]|)\d)\.){4}$/.test(`${text}.`);
    if (isPlainName || isPlainAddress) return scheme === 'file' && /^localhost$/i.test(text) ? '' : text.toLowerCase();
  }
  return host.builtin('internal/borrow').borrow('hostname', text) ?? undefined;
}

/** @param {string} digits @param {string} scheme */
export function parsePort(digits, scheme) {
  if (!/^\d*$/.test(digits) || Number(digits) > 65535) return undefined;
  const port = digits && String(Number(digits));
  return port === DEFAULT_PORTS.get(scheme) ? '' : port;
}

/** Encodes a path that starts with a slash, and resolves its dots. @param {string} path @param {string} scheme */
export function parsePath(path, scheme) {
  const encoded = percentEncode(path, IN_PATH);
  if (!/\/\.|%2e|\|/i.test(encoded)) return encoded;
  /** @type {string[]} */
  const kept = [];
  encoded
    .split('/')
    .slice(1)
    .forEach((segment, at, all) => {
      const dots = segment.replace(/%2e/gi, '.');
      const isDrive = (/** @type {string} */ name) => scheme === 'file' && STARTS_WITH_DRIVE.test(name);
      if (dots === '..' && !(kept.length === 1 && isDrive(kept[0]))) kept.pop();
      if (dots !== '.' && dots !== '..') kept.push(!kept.length && isDrive(segment) ? `${segment[0]}:` : segment);
      else if (at === all.length - 1) kept.push('');
    });
  return `/${kept.join('/')}`;
}

/** @param {string} query @param {string} scheme */
export const parseQuery = (query, scheme) => percentEncode(query, isSpecial(scheme) ? IN_SPECIAL_QUERY : IN_QUERY);

/** @param {Parts} url @param {string} text What follows the slashes. @returns {Parts | undefined} */
function withAuthority(url, text) {
  const [authority] = text.split('/', 1);
  const { scheme } = url;
  if (scheme === 'file' && STARTS_WITH_DRIVE.test(text))
    return { ...url, host: '', path: parsePath(`/${text}`, scheme) };
  const at = scheme === 'file' ? -1 : authority.lastIndexOf('@');
  const [, username, password] = /** @type {string[]} */ (/^([^:]*):?(.*)$/s.exec(authority.slice(0, Math.max(at, 0))));
  const [, name, colon, digits] = /** @type {string[]} */ (
    /^(\[[^\]]*\]?[^:]*|[^:]*)(:?)(.*)$/s.exec(authority.slice(at + 1))
  );
  if ((name === '' && authority !== '') || (scheme === 'file' && colon)) return undefined;
  const [hostname, port] = [parseHost(name, scheme), parsePort(digits, scheme)];
  if (hostname === undefined || port === undefined) return undefined;
  const path = parsePath(text.slice(authority.length) || (isSpecial(scheme) ? '/' : ''), scheme);
  return {
    ...url,
    username: percentEncode(username, IN_USER),
    password: percentEncode(password, IN_USER),
    host: hostname,
    port,
    path,
  };
}

/** @param {Parts} base @param {string} path */
function joinPaths(base, path) {
  if (base.scheme === 'file' && STARTS_WITH_DRIVE.test(path)) return `/${path}`;
  const drive = base.scheme === 'file' && /^\/[a-z]:(\/|$)/i.test(base.path) ? base.path.slice(0, 3) : '';
  if (path.startsWith('/')) return STARTS_WITH_DRIVE.test(path.slice(1)) ? path : drive + path;
  return `${base.path === drive ? drive : base.path.slice(0, base.path.lastIndexOf('/'))}/${path}`;
}

/** @param {string} input @param {Parts} [base] @returns {Parts | undefined} */
export function parseUrl(input, base) {
  let end = input.length;
  while (end && input[end - 1] <= ' ') end--;
  const text = input.slice(0, end).replace(/^[\0- ]+|[\t\n\r]/g, '');
  const [, given, body, query = '', hash = ''] = /** @type {string[]} */ (
    /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(text)
  );
  const scheme = given?.toLowerCase() ?? base?.scheme;
  if (!scheme) return undefined;
  const fragment = percentEncode(hash, IN_FRAGMENT);
  if (!given && base && hasOpaquePath(base)) return text.startsWith('#') ? { ...base, fragment } : undefined;

  const url = {
    scheme,
    username: '',
    password: '',
    host: null,
    port: '',
    path: '',
    query: parseQuery(query, scheme),
    fragment,
  };
  const path = isSpecial(scheme) ? body.replaceAll('\\', '/') : body;
  const isRelative = base && (!given || (scheme === base.scheme && isSpecial(scheme)));
  const needsHost = isSpecial(scheme) && scheme !== 'file';
  if (path.startsWith('//') || (needsHost && !isRelative))
    return withAuthority(url, needsHost ? path.replace(/^\/+/, '') : path.slice(2));
  if (isRelative) {
    if (path === '') return { ...base, query: url.query || base.query, fragment };
    return { ...base, path: parsePath(joinPaths(base, path), scheme), query: url.query, fragment };
  }
  if (scheme === 'file') return { ...url, host: '', path: parsePath(path.replace(/^\/?/, '/'), scheme) };
  return { ...url, path: path.startsWith('/') ? parsePath(path, scheme) : percentEncode(path, IN_OPAQUE) };
}

/** @param {Parts} url */
export function serialize({ scheme, username, password, host: hostname, port, path, query, fragment }) {
  const user = username || password ? `${username}${password && `:${password}`}@` : '';
  const withoutHost = path.startsWith('//') ? '/.' : '';
  return `${scheme}:${hostname === null ? withoutHost : `//${user}${hostname}${port && `:${port}`}`}${path}${query}${fragment}`;
}
