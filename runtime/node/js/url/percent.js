// Percent-encoding, and the characters that each part of a URL encodes.
import host from '#host';

export const IN_OPAQUE = /[^ -~]+/g;
export const IN_FRAGMENT = /(?:[^!-~]|["<>`])+/g;
export const IN_QUERY = /(?:[^!-~]|["#<>])+/g;
export const IN_SPECIAL_QUERY = /(?:[^!-~]|["#<>'])+/g;
export const IN_PATH = /(?:[^!-~]|["#<>?`{}])+/g;
export const IN_USER = /[^\w!$%&'()*+,.~-]+/g;

/** @param {string} text @param {RegExp} unsafe */
export const percentEncode = (text, unsafe) =>
  text.replace(unsafe, (run) => host.decode(host.encode(run, 'utf8'), 'hex').toUpperCase().replace(/../g, '%$&'));

/** Leaves a stray `%` alone, and replaces bytes that are not UTF-8. @param {string} text */
export const percentDecode = (text) =>
  text.replace(/(?:%[\da-f]{2})+/gi, (run) => host.decode(host.encode(run.replaceAll('%', ''), 'hex'), 'utf8'));
