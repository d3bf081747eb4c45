import host from '#host';
import types from 'node:util/types';
import { stripEscapes } from '../internal/ansi.js';
import { checkString } from '../internal/arguments.js';
import { invalidType, nodeError } from '../internal/errors.js';
import { format, formatWithOptions, inspect } from '../internal/inspect.js';
import { callbackify, debuglog, deprecate, inherits, promisify } from '../util/functions.js';
import { wantsColor } from '../web/color.js';
import { withLazy } from '../web/lazy.js';

/** @param {string | string[]} styles @param {string} text @param {{ validateStream?: boolean, stream?: any }} [options] */
function styleText(styles, text, { validateStream = true, stream } = {}) {
  checkString(text, 'text');
  const codes = [styles].flat().map((style) => {
    if (inspect.colors[style]) return inspect.colors[style];
    const known = Object.keys(inspect.colors)
      .map((name) => `'${name}'`)
      .join(', ');
    throw nodeError(
      TypeError,
      'ERR_INVALID_ARG_VALUE',
      `The argument 'format' must be one of: ${known}. Received ${inspect(style)}`,
    );
  });
  if (validateStream && !wantsColor(stream ?? process.stdout)) return text;
  return codes.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text);
}

const parseEnv = (/** @type {string} */ content) =>
  host.builtin('internal/env-file').parseEnv(checkString(content, 'content'));

/** @returns {Map<number, [name: string, message: string]>} */
function getSystemErrorMap() {
  const errors = Object.entries(host.builtin('internal/system-errors').SYSTEM_ERRORS);
  return new Map(errors.map(([name, [number, message]]) => [-number, [name, message]]));
}

/** @param {number} err */
function getSystemErrorName(err) {
  if (typeof err !== 'number') throw invalidType('err', 'number', err);
  if (err >= 0 || !Number.isInteger(err)) {
    throw nodeError(
      RangeError,
      'ERR_OUT_OF_RANGE',
      `The value of "err" is out of range. It must be a negative integer. Received ${err}`,
    );
  }
  return getSystemErrorMap().get(err)?.[0] ?? `Unknown system error ${err}`;
}

/** The old tests and helpers that Node 20 still has. @type {Record<string, (...args: any[]) => unknown>} */
const deprecated = {
  isArray: Array.isArray,
  isBuffer: (value) => Buffer.isBuffer(value),
  isDate: types.isDate,
  isError: (value) => value instanceof Error || {}.toString.call(value) === '[object Error]',
  isNull: (value) => value === null,
  isNullOrUndefined: (value) => value === null || value === undefined,
  isObject: (value) => value !== null && typeof value === 'object',
  isPrimitive: (value) => Object(value) !== value,
  isRegExp: types.isRegExp,
  _extend: (target, source) => (typeof source === 'object' ? Object.assign(target, source) : target),
  log(...args) {
    const [, month, day, , time] = new Date().toString().split(' ');
    console.log('%s - %s', `${Number(day)} ${month} ${time}`, format(...args));
  },
};
for (const type of ['Boolean', 'Function', 'Number', 'String', 'Symbol', 'Undefined']) {
  deprecated[`is${type}`] = (value) => typeof value === type.toLowerCase();
}

const util = {
  ...deprecated,
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  getSystemErrorMap,
  getSystemErrorName,
  inherits,
  inspect,
  parseEnv,
  promisify,
  styleText,
  types,
  /** @param {unknown} a @param {unknown} b */
  isDeepStrictEqual: (a, b) => host.builtin('internal/equality').isDeepStrictEqual(a, b),
  /** @param {object} [config] */
  parseArgs: (config) => host.builtin('internal/parse-args').parseArgs(config),
  /** @param {string} text */
  stripVTControlCharacters: (text) => stripEscapes(checkString(text, 'str')),
  /** @param {unknown} value */
  toUSVString: (value) => `${value}`.toWellFormed(),
  /** @param {AbortSignal} signal @returns {Promise<unknown>} */
  async aborted(signal) {
    if (!signal.aborted) return new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
  },
  // With no other thread to send it to, any signal will do.
  transferableAbortController: () => new AbortController(),
  transferableAbortSignal: (/** @type {AbortSignal} */ signal) => signal,
};

export default withLazy(util, {
  TextDecoder: 'internal/encoding',
  TextEncoder: 'internal/encoding',
  MIMEType: 'internal/mime',
  MIMEParams: 'internal/mime',
});
