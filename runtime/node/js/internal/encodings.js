import { nodeError } from './errors.js';

/** @type {Record<string, BufferEncoding | undefined>} */
const NAMES = Object.assign(Object.create(null), {
  utf8: 'utf8',
  'utf-8': 'utf8',
  utf16le: 'utf16le',
  'utf-16le': 'utf16le',
  ucs2: 'utf16le',
  'ucs-2': 'utf16le',
  latin1: 'latin1',
  binary: 'latin1',
  ascii: 'ascii',
  hex: 'hex',
  base64: 'base64',
  base64url: 'base64url',
});

/** The name by which the host knows an encoding, if it is one. @param {any} name */
export const findEncoding = (name) => NAMES[name] ?? NAMES[`${name}`.toLowerCase()];

/** @param {any} name */
export function encodingNamed(name) {
  const found = name === undefined ? 'utf8' : findEncoding(name);
  if (!found) throw nodeError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
  return found;
}
