// How the process of one test file sends its events to `node --test`: as marked lines among its own output.
import host from '#host';
import { inspect } from '../assert/message.js';
import { TestFailure } from './failure.js';

/** @typedef {import('../internal/test-report.js').TestEvent} TestEvent */

const MARK = '\u001e\u001etest-event ';
const DEEPEST = 8;

/** A value as JSON. What JSON cannot hold travels as the text that shows it.
 * @param {any} value @param {object[]} outer @returns {unknown} */
function pack(value, outer = []) {
  if (value === null || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value)) return value;
  const isEntered = typeof value === 'object' && !outer.includes(value) && outer.length < DEEPEST;
  if (!isEntered) return value === undefined ? {} : { shown: inspect(value) };
  const fields = Object.entries(value).map(([key, field]) => [key, pack(field, [...outer, value])]);
  if (value instanceof Error) {
    const { name, message, stack } = value;
    return { fields, error: { name, message, stack }, shown: inspect(value) };
  }
  return { fields, isArray: Array.isArray(value), shown: outer.length ? undefined : inspect(value) };
}

/** @param {any} packed @returns {unknown} */
function unpack(packed) {
  if (typeof packed !== 'object' || packed === null) return packed;
  const { fields, error, isArray, shown } = packed;
  if (!fields && !shown) return undefined;
  const value = error ? new Error() : isArray ? [] : {};
  /** @param {PropertyKey} key @param {unknown} field @param {boolean} enumerable */
  const set = (key, field, enumerable) =>
    Object.defineProperty(value, key, { value: field, enumerable, writable: true, configurable: true });
  for (const [key, field] of Object.entries(error ?? {})) set(key, field, false);
  for (const [key, field] of fields ?? []) set(key, unpack(field), true);
  if (shown) set(Symbol.for('nodejs.util.inspect.custom'), () => shown, false);
  return value;
}

/** @param {TestEvent} event */
function encode({ type, data }) {
  const failure = data.details?.error;
  const error = failure && { failureType: failure.failureType, cause: pack(failure.cause) };
  return `${MARK}${JSON.stringify({ type, data: error ? { ...data, details: { ...data.details, error } } : data })}\n`;
}

/** Splits a line into the test's own output and the event that may follow it.
 * @param {string} line @returns {[text: string, event?: TestEvent]} */
export function decode(line) {
  const at = line.indexOf(MARK);
  if (at < 0) return [line];
  try {
    const event = JSON.parse(line.slice(at + MARK.length));
    const { details } = event.data;
    if (details?.error) details.error = new TestFailure(unpack(details.error.cause), details.error.failureType);
    return [line.slice(0, at), event];
  } catch {
    return [line];
  }
}

/** Writes past `process.stdout`, which a test may have mocked. @returns {import('../internal/test-report.js').Report} */
export const reportToParent = () => ({
  write: (events) => host.call('writeStream', 1, host.encode(events.map(encode).join(''), 'utf8')),
  end() {},
});
