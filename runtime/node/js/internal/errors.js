// Errors with the `code` that Node gives them.
import host from '#host';
import { showsCode } from './stack.js';

/**
 * @template {Error} E
 * @param {new (message: string) => E} Class @param {string} code @param {string} message
 * @returns {E & { code: string }}
 */
export function nodeError(Class, code, message) {
  const error = new Class(message);
  showsCode.add(error);
  return Object.assign(error, { code });
}

/** @param {unknown} value @returns {string} */
const show = (value) => host.builtin('internal/inspect').inspect(value, { depth: 0 });

/** @param {any} value */
export function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object')
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : show(value);
  const shown = show(typeof value === 'string' && value.length > 28 ? `${value.slice(0, 25)}...` : value);
  return `type ${typeof value} (${shown})`;
}

/** @param {string[]} words */
const either = (words) =>
  words.length < 3 ? words.join(' or ') : `${words.slice(0, -1).join(', ')}, or ${words.at(-1)}`;

/** @param {string} name */
const kindOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * `expected` is types and classes, such as `'string'` or `['string', 'Buffer']`, or a phrase like `of type string`.
 * @param {string} name @param {string | string[]} expected @param {unknown} actual
 */
export function invalidType(name, expected, actual) {
  const all = [expected].flat();
  const types = all.filter((word) => /^[a-z]+$/.test(word));
  const classes = all.filter((word) => /^[A-Z]\w*$/.test(word));
  const wanted = [
    ...(types.length ? [`${types.length > 1 ? 'one of' : 'of'} type ${either(types)}`] : []),
    ...(classes.length ? [`an instance of ${either(classes)}`] : []),
    ...all.filter((word) => !types.includes(word) && !classes.includes(word)),
  ];
  const subject = name.endsWith(' argument') ? name : `"${name}" ${kindOf(name)}`;
  const message = `The ${subject} must be ${wanted.join(' or ')}. Received ${describe(actual)}`;
  return nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/** @param {string} name @param {unknown} actual */
export const invalidValue = (name, actual, reason = 'is invalid') =>
  nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${kindOf(name)} '${name}' ${reason}. Received ${show(actual)}`);

/** @param {string} name @param {string} range @param {unknown} actual */
export function outOfRange(name, range, actual) {
  const isLarge = (typeof actual === 'bigint' || Number.isInteger(actual)) && Math.abs(Number(actual)) > 2 ** 32;
  const shown = isLarge ? show(actual).replace(/\B(?=(?:\d{3})+n?$)/g, '_') : show(actual);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return nodeError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** For what Node can do and a browser tab cannot. @param {string} what @param {string} [advice] */
export function unsupported(what, advice) {
  const message = `${what} is not available in Deskhand's Node, which runs in a browser tab.`;
  return nodeError(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', advice ? `${message} ${advice}` : message);
}

export class AbortError extends Error {
  code = 'ABORT_ERR';
  name = 'AbortError';

  /** @param {ErrorOptions} [options] */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
  }
}
