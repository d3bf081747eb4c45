import { invalidType } from '../internal/errors.js';
import { describeFailure, inspect } from './message.js';

/** @typedef {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string,
 *   stackStartFn?: Function }} Failure */

/** @param {unknown} value */
function shorten(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  const text = lines.length > 10 ? `${lines.slice(0, 10).join('\n')}\n...` : value;
  return text.length > 512 ? `${text.slice(0, 512)}...` : text;
}

export class AssertionError extends Error {
  /** @param {Failure} options */
  constructor(options) {
    if (typeof options !== 'object' || options === null) throw invalidType('options', 'object', options);
    const { message, actual, expected, operator, stackStartFn } = options;
    const hasMessage = message !== undefined && message !== null;
    super(describeFailure(actual, expected, String(operator), hasMessage ? String(message) : undefined));
    this.generatedMessage = !message;
    Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    if (typeof this.stack === 'string') this.stack = this.stack.replace(/^AssertionError/, '$& [ERR_ASSERTION]');
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message already shows both values in full. @param {number} _depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    const { actual, expected } = this;
    Object.assign(this, { actual: shorten(actual), expected: shorten(expected) });
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}

/** Throws the caller's own error if that is its message. @param {Failure} failure @param {string} [fallback]
 * @returns {never} */
export function raise(failure, fallback) {
  if (failure.message instanceof Error) throw failure.message;
  const isGenerated = fallback !== undefined && (failure.message ?? undefined) === undefined;
  const error = new AssertionError(isGenerated ? { ...failure, message: fallback } : failure);
  if (isGenerated) error.generatedMessage = true;
  throw error;
}
