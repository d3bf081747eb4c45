// The assertions about what code throws or rejects with.
import host from '#host';
import { isDeepStrictEqual } from '../internal/equality.js';
import { describe, invalidType, nodeError } from '../internal/errors.js';
import { raise } from './error.js';
import { describeFailure, inspect } from './message.js';

/** @typedef {{ thrown: any } | undefined} Outcome */

/** @param {any} value @returns {value is RegExp} */
export const isRegExp = (value) => typeof value === 'object' && value !== null && host.classOf(value) === 'RegExp';
/** @param {any} value */
const isThenable = (value) => typeof value?.then === 'function' && typeof value.catch === 'function';
/** @param {Function} expected */
const isErrorClass = (expected) => Object.prototype.isPrototypeOf.call(Error, expected);

/** @param {unknown} fn @returns {Outcome} */
function attempt(fn) {
  if (typeof fn !== 'function') throw invalidType('fn', 'function', fn);
  try {
    fn();
  } catch (thrown) {
    return { thrown };
  }
}

/** @param {any} source @returns {Promise<Outcome>} */
async function settle(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (!isThenable(promise)) {
    if (promise === source) throw invalidType('promiseFn', ['function', 'Promise'], source);
    const got = describe(promise);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${got}.`;
    throw nodeError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  }
  try {
    await promise;
  } catch (thrown) {
    return { thrown };
  }
}

class Comparison {}

/** @param {any} thrown @param {any} expected */
function propertyMismatch(thrown, expected) {
  if (typeof thrown !== 'object' || thrown === null) return describeFailure(thrown, expected, 'deepStrictEqual');
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  if (!keys.length) {
    throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', "The argument 'error' may not be an empty object. Received {}");
  }
  /** @param {string} key */
  const fitsPattern = (key) =>
    typeof thrown[key] === 'string' && isRegExp(expected[key]) && expected[key].exec(thrown[key]) !== null;
  const fitting = new Set(keys.filter(fitsPattern));
  if (keys.every((key) => fitting.has(key) || (key in thrown && isDeepStrictEqual(thrown[key], expected[key])))) return;
  const [got, wanted] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in thrown) Reflect.set(got, key, thrown[key]);
    Reflect.set(wanted, key, fitting.has(key) ? thrown[key] : expected[key]);
  }
  return describeFailure(got, wanted, 'deepStrictEqual');
}

/** @param {any} thrown @param {Function} expected */
function classMismatch(thrown, expected) {
  const lead = `The error is expected to be an instance of "${expected.name}". Received`;
  if (!(thrown instanceof Error)) return `${lead} "${inspect(thrown, { depth: -1 })}"`;
  const name = thrown.constructor?.name || thrown.name;
  const what = name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return `${lead} ${what}${thrown.message ? `\n\nError message:\n\n${thrown.message}` : ''}`;
}

/** Why what was thrown is not what was expected, if it is not. @param {any} thrown @param {any} expected */
function mismatch(thrown, expected) {
  if (isRegExp(expected)) {
    const text = String(thrown);
    if (expected.exec(text)) return undefined;
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(text)}\n`;
  }
  if (typeof expected !== 'function') return propertyMismatch(thrown, expected);
  if (expected.prototype !== undefined && thrown instanceof expected) return undefined;
  if (isErrorClass(expected)) return classMismatch(thrown, expected);
  const verdict = expected.call({}, thrown);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : '';
  const caught = thrown instanceof Error ? `\n\nCaught error:\n\n${thrown}` : '';
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/** @param {Function} stackStartFn @param {'throws' | 'rejects'} operator @param {Outcome} outcome @param {any[]} args */
function requireError(stackStartFn, operator, outcome, args) {
  const isMessageOnly = typeof args[0] === 'string' && args.length === 1;
  const [expected, message] = isMessageOnly ? [undefined, args[0]] : args;
  if (!['undefined', 'object', 'function'].includes(typeof expected)) {
    throw invalidType('error', ['function', 'Error', 'RegExp', 'Object'], expected);
  }
  if (!outcome) {
    const details = `${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`;
    const missing = `Missing expected ${operator === 'throws' ? 'exception' : 'rejection'}${details}`;
    raise({ expected, operator, message: missing, stackStartFn });
  }
  const { thrown } = outcome;
  if (isMessageOnly && (thrown === message || thrown?.message === message)) {
    const subject = `The error ${thrown === message ? '' : 'message '}"${message}"`;
    const text = `The "error/message" argument is ambiguous. ${subject} is identical to the message.`;
    throw nodeError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', text);
  }
  const reason = expected ? mismatch(thrown, expected) : undefined;
  if (reason) raise({ actual: thrown, expected, operator, message, stackStartFn }, reason);
}

/** @param {Function} stackStartFn @param {'doesNotThrow' | 'doesNotReject'} operator @param {Outcome} outcome
 * @param {any[]} args */
function forbidError(stackStartFn, operator, outcome, args) {
  if (!outcome) return;
  const { thrown } = outcome;
  const [expected, note] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    throw invalidType('expected', ['function', 'RegExp'], expected);
  }
  if (expected && mismatch(thrown, expected)) throw thrown;
  const kind = operator === 'doesNotThrow' ? 'exception' : 'rejection';
  const message = `Got unwanted ${kind}${note ? `: ${note}` : '.'}\nActual message: "${thrown?.message}"`;
  raise({ actual: thrown, expected, operator, message, stackStartFn });
}

/** @param {unknown} fn @param {unknown[]} args */
export function throws(fn, ...args) {
  requireError(throws, 'throws', attempt(fn), args);
}

/** @param {unknown} source @param {unknown[]} args */
export async function rejects(source, ...args) {
  requireError(rejects, 'rejects', await settle(source), args);
}

/** @param {unknown} fn @param {unknown[]} args */
export function doesNotThrow(fn, ...args) {
  forbidError(doesNotThrow, 'doesNotThrow', attempt(fn), args);
}

/** @param {unknown} source @param {unknown[]} args */
export async function doesNotReject(source, ...args) {
  forbidError(doesNotReject, 'doesNotReject', await settle(source), args);
}

/** @param {any} value */
export function ifError(value) {
  if (value === null || value === undefined) return;
  const hasMessage = typeof value === 'object' && typeof value.message === 'string';
  const message = `ifError got unwanted exception: ${hasMessage ? value.message || value.constructor?.name : inspect(value)}`;
  raise({ actual: value, expected: null, operator: 'ifError', message, stackStartFn: ifError });
}
