import { nodeError } from '../internal/errors.js';
import { percentDecode } from '../url/percent.js';

/** @param {any} value */
function escape(value) {
  if (!`${value}`.isWellFormed()) throw nodeError(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(value);
}

/** @param {string} text */
const unescape = (text) => percentDecode(`${text}`);

/** @param {unknown} value */
const toField = (value) => (/^(string|bigint|boolean)$/.test(typeof value) || Number.isFinite(value) ? `${value}` : '');

/** @param {any} fields @param {string} [separator] @param {string} [equals] @param {{ encodeURIComponent?: (text: string) => string }} [options] */
function stringify(fields, separator, equals, options) {
  if (typeof fields !== 'object' || fields === null) return '';
  const encode = options?.encodeURIComponent ?? querystring.escape;
  return Object.entries(fields)
    .flatMap(([name, values]) =>
      (Array.isArray(values) ? values : [values]).map(
        (value) => encode(name) + (equals || '=') + encode(toField(value)),
      ),
    )
    .join(separator || '&');
}

/**
 * @param {unknown} text @param {string} [separator] @param {string} [equals]
 * @param {{ maxKeys?: number, decodeURIComponent?: (text: string) => string }} [options]
 */
function parse(text, separator, equals, options) {
  /** @type {Record<string, string | string[]>} */
  const fields = Object.create(null);
  if (typeof text !== 'string') return fields;
  const decoder = options?.decodeURIComponent ?? querystring.unescape;
  const decode = (/** @type {string} */ part) => {
    try {
      return part && decoder(part.replaceAll('+', '%20'));
    } catch {
      return unescape(part.replaceAll('+', ' '));
    }
  };
  const limit = options?.maxKeys ?? 1000;
  equals ||= '=';
  for (const field of text.split(separator || '&', limit > 0 && limit < Infinity ? limit : undefined).filter(Boolean)) {
    const [encodedName] = field.split(equals, 1);
    const [name, value] = [decode(encodedName), decode(field.slice(encodedName.length + equals.length))];
    const earlier = fields[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else fields[name] = earlier === undefined ? value : [earlier, value];
  }
  return fields;
}

/** @param {string} text @param {boolean} [decodesSpaces] */
const unescapeBuffer = (text, decodesSpaces) =>
  Buffer.from(
    (decodesSpaces ? text.replaceAll('+', ' ') : text).replace(/%([\da-f]{2})/gi, (_, hex) =>
      String.fromCharCode(parseInt(hex, 16)),
    ),
    'latin1',
  );

const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
export default querystring;
