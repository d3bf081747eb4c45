import host from '#host';
import { invalidType } from '../internal/errors.js';
import { fileURLToPath, pathToHref } from '../internal/file-url.js';
import { URL, URLSearchParams, parseHost } from '../internal/url.js';
import { Url, format, parse, resolve, resolveObject } from '../url/legacy.js';

/** @param {string} path */
function pathToFileURL(path) {
  if (typeof path !== 'string') throw invalidType('path', 'string', path);
  const absolute = host.builtin('path').resolve(path);
  return new URL(pathToHref(path.endsWith('/') && absolute !== '/' ? `${absolute}/` : absolute));
}

/** @param {URL} url */
function urlToHttpOptions(url) {
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  return Object.assign(
    Object.create(null),
    url,
    { protocol, hostname: hostname.replace(/^\[|\]$/g, ''), hash, search, pathname, path: pathname + search, href },
    port !== '' && { port: Number(port) },
    (username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` },
  );
}

const domainToASCII = (/** @type {string} */ domain) => parseHost(`${domain}`, 'http') ?? '';
const domainToUnicode = (/** @type {string} */ domain) => host.builtin('punycode').toUnicode(domainToASCII(domain));

export default {
  Url, parse, resolve, resolveObject, format, URL, URLSearchParams, domainToASCII, domainToUnicode, pathToFileURL,
  fileURLToPath, urlToHttpOptions,
};
