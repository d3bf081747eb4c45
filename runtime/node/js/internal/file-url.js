// Between paths and `file:` URLs. Ordinary names need no URL parser.
import host from '#host';
import { percentEncode } from '../url/percent.js';
import { invalidType, nodeError } from './errors.js';

/** @param {string} path An absolute, normal path. */
export const pathToHref = (path) => `file://${percentEncode(path, /[^\w!$&'()*+,./:;=@-]+/g)}`;

/** Tells a URL of any implementation from what `url.parse` gives. @param {any} value @returns {value is URL} */
export const isUrl = (value) =>
  Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/** @param {string | URL} url @returns {string} */
export function fileURLToPath(url) {
  if (typeof url === 'string') {
    if (/^file:\/\/(\/[\w@+-][\w@+.-]*)+$/.test(url)) return url.slice('file://'.length);
    return fileURLToPath(new (host.builtin('internal/url').URL)(url));
  }
  if (!isUrl(url)) throw invalidType('path', ['string', 'URL'], url);
  if (url.protocol !== 'file:') throw nodeError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (url.hostname)
    throw nodeError(TypeError, 'ERR_INVALID_FILE_URL_HOST', 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname)) {
    throw nodeError(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
  }
  return decodeURIComponent(url.pathname);
}
