import { callSite, callText } from '../assert/call-site.js';
import { CallTracker } from '../assert/call-tracker.js';
import { AssertionError, raise } from '../assert/error.js';
import { doesNotReject, doesNotThrow, ifError, isRegExp, rejects, throws } from '../assert/exceptions.js';
import { inspect } from '../assert/message.js';
import { isDeepEqual, isDeepStrictEqual } from '../internal/equality.js';
import { invalidType, nodeError } from '../internal/errors.js';

/** @param {Function} stackStartFn @param {unknown[]} args */
function raiseFalsy(stackStartFn, args) {
  const [actual, message] = args;
  const failure = { actual, expected: true, operator: '==', message, stackStartFn };
  if (!args.length) raise(failure, 'No value argument passed to `assert.ok()`');
  const site = message === undefined || message === null ? callSite() : undefined;
  const text = site && callText(site);
  raise(failure, text && `The expression evaluated to a falsy value:\n\n  ${text}\n`);
}

/** @param {unknown[]} args */
function ok(...args) {
  if (!args[0]) raiseFalsy(ok, args);
}

/** @param {unknown[]} args */
function strict(...args) {
  if (!args[0]) raiseFalsy(strict, args);
}

/** @param {any[]} args A message, or the older `actual, expected, message, operator`. */
function fail(...args) {
  if (args.length < 2) raise({ message: args[0], operator: 'fail', stackStartFn: fail }, 'Failed');
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail'] = args;
  raise({ actual, expected, message, operator, stackStartFn: fail });
}

/** @param {string} name @param {(actual: unknown, expected: unknown) => boolean} holds */
function comparison(name, holds, operator = name) {
  /** @param {unknown} actual @param {unknown} expected @param {unknown} [message] */
  function compare(actual, expected, message) {
    if (arguments.length < 2) {
      throw nodeError(TypeError, 'ERR_MISSING_ARGS', 'The "actual" and "expected" arguments must be specified');
    }
    if (!holds(actual, expected)) raise({ actual, expected, message, operator, stackStartFn: compare });
  }
  return Object.defineProperty(compare, 'name', { value: name });
}

/** @param {'match' | 'doesNotMatch'} operator @param {string} complaint */
function matcher(operator, complaint) {
  /** @param {unknown} actual @param {unknown} expected @param {unknown} [message] */
  function compare(actual, expected, message) {
    if (!isRegExp(expected)) throw invalidType('regexp', 'RegExp', expected);
    const isText = typeof actual === 'string';
    if (isText && (expected.exec(actual) !== null) === (operator === 'match')) return;
    const reason = isText
      ? `The input ${complaint} the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
      : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    raise({ actual, expected, message, operator, stackStartFn: compare }, reason);
  }
  return Object.defineProperty(compare, 'name', { value: operator });
}

/** @param {unknown} a @param {unknown} b */
// eslint-disable-next-line eqeqeq -- `assert.equal` is defined by this operator
const isLooselyEqual = (a, b) => a == b || (a !== a && b !== b);

const assert = Object.assign(ok, {
  fail,
  AssertionError,
  ok,
  equal: comparison('equal', isLooselyEqual, '=='),
  notEqual: comparison('notEqual', (a, b) => !isLooselyEqual(a, b), '!='),
  deepEqual: comparison('deepEqual', isDeepEqual),
  notDeepEqual: comparison('notDeepEqual', (a, b) => !isDeepEqual(a, b)),
  deepStrictEqual: comparison('deepStrictEqual', isDeepStrictEqual),
  notDeepStrictEqual: comparison('notDeepStrictEqual', (a, b) => !isDeepStrictEqual(a, b)),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  throws,
  rejects,
  doesNotThrow,
  doesNotReject,
  ifError,
  match: matcher('match', 'did not match'),
  doesNotMatch: matcher('doesNotMatch', 'was expected to not match'),
  CallTracker,
  strict,
});

Object.assign(strict, assert, {
  equal: assert.strictEqual,
  deepEqual: assert.deepStrictEqual,
  notEqual: assert.notStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});

export default assert;
