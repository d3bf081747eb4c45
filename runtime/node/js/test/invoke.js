// Runs the function of a test or a hook, within its time limit.
import { clearTimeout, setTimeout } from 'node:timers';
import { invalidType, nodeError } from '../internal/errors.js';
import { TestFailure } from './failure.js';

/** @typedef {{ timeout?: number, signal?: AbortSignal }} Limits */

// Taken now, because a test may mock the module.
const [startTimer, stopTimer] = [setTimeout, clearTimeout];
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** @param {Limits} limits */
export function checkLimits({ timeout, signal }) {
  if (signal !== undefined && typeof signal?.aborted !== 'boolean') {
    throw invalidType('options.signal', 'AbortSignal', signal);
  }
  if (timeout === undefined || timeout === null || timeout === Infinity) return;
  if (typeof timeout !== 'number') throw invalidType('options.timeout', 'number', timeout);
  if (timeout >= 0 && timeout <= LONGEST_TIMEOUT) return;
  const range = `It must be >= 0 && <= ${LONGEST_TIMEOUT}. Received ${timeout}`;
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "options.timeout" is out of range. ${range}`);
}

/** Calls `stop` when a limit is reached, until the function that this gives is called.
 * @param {Limits} limits @param {(failure: TestFailure) => void} stop */
export function watchLimits({ timeout = Infinity, signal }, stop) {
  const abort = () => stop(new TestFailure(signal?.reason ?? 'The test was aborted', 'testAborted'));
  const expire = () => stop(new TestFailure(`test timed out after ${timeout}ms`, 'testTimeoutFailure'));
  const timer = Number.isFinite(timeout) ? startTimer(expire, timeout).unref() : undefined;
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  return () => {
    stopTimer(timer);
    signal?.removeEventListener('abort', abort);
  };
}

/** A function of two parameters ends by calling the second. @param {Function} fn @param {object} context */
export function invoke(fn, context) {
  if (fn.length !== 2) return fn.call(context, context);
  return new Promise((resolve, reject) => {
    let calls = 0;
    /** @param {unknown} error */
    const done = (error) => {
      if (++calls > 1) throw new TestFailure('callback invoked multiple times', 'multipleCallbackInvocations');
      // Later than the return, so that what the function throws after calling this still counts.
      Promise.resolve().then(() => (error ? reject(error) : resolve(undefined)));
    };
    if (fn.call(context, context, done) instanceof Promise) {
      throw new TestFailure('passed a callback but also returned a Promise', 'callbackAndPromisePresent');
    }
  });
}

export class Hook {
  /** @type {Promise<void> | undefined} */
  #firstRun;

  /** @param {Function} fn @param {Limits} [limits] */
  constructor(fn, limits = {}) {
    if (typeof fn !== 'function') throw invalidType('fn', 'function', fn);
    checkLimits(limits);
    this.fn = fn;
    this.limits = limits;
  }

  /** @param {object} context */
  async run(context) {
    let unwatch = () => {};
    try {
      await new Promise((resolve, reject) => {
        unwatch = watchLimits(this.limits, reject);
        Promise.resolve(invoke(this.fn, context)).then(resolve, reject);
      });
    } catch (thrown) {
      throw new TestFailure(thrown instanceof TestFailure ? thrown.cause : thrown, 'hookFailed');
    } finally {
      unwatch();
    }
  }

  /** @param {object} context */
  runOnce(context) {
    return (this.#firstRun ??= this.run(context));
  }
}
