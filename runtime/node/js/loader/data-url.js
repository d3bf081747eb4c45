import host from '#host';
import { nodeError } from '../internal/errors.js';

/** @param {string} url */
export function readDataUrl(url) {
  const comma = url.indexOf(',');
  if (comma < 0) throw nodeError(TypeError, 'ERR_INVALID_URL', 'Invalid URL');
  const [type, ...parameters] = url.slice('data:'.length, comma).split(';');
  const body = url
    .slice(comma + 1)
    .replace(/#.*/s, '')
    .replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  return { type, text: parameters.includes('base64') ? host.decode(host.encode(body, 'base64'), 'utf8') : body };
}
