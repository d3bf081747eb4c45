import { AbortError, invalidType } from '../../internal/errors.js';
import * as timers from '../../internal/timers.js';

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

/** @param {AbortSignal | undefined} signal */
const aborted = (signal) => new AbortError(undefined, { cause: signal?.reason });

/** @param {Options} options */
function check(options) {
  if (typeof options !== 'object' || options === null) throw invalidType('options', 'object', options);
  const { signal, ref = true } = options;
  if (signal !== undefined && !('aborted' in Object(signal)))
    throw invalidType('options.signal', 'AbortSignal', signal);
  if (typeof ref !== 'boolean') throw invalidType('options.ref', 'boolean', ref);
  if (signal?.aborted) throw aborted(signal);
  return { signal, ref };
}

/**
 * @param {(done: () => void) => Disposable & { unref(): unknown }} start
 * @param {unknown} value @param {Options} options
 */
function wait(start, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = check(options);
    const timer = start(() => {
      signal?.removeEventListener('abort', cancel);
      resolve(value);
    });
    const cancel = () => {
      timer[Symbol.dispose]();
      reject(aborted(signal));
    };
    if (!ref) timer.unref();
    signal?.addEventListener('abort', cancel, { once: true });
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
const setTimeout = (delay, value, options = {}) => wait((done) => timers.setTimeout(done, delay), value, options);

/** @param {unknown} [value] @param {Options} [options] */
const setImmediate = (value, options = {}) => wait(timers.setImmediate, value, options);

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = check(options);
  let owed = 0;
  /** @type {((value?: unknown) => void) | undefined} */
  let wake;
  const timer = timers.setInterval(() => {
    owed++;
    wake?.();
  }, delay);
  const cancel = () => {
    timer.close();
    wake?.();
  };
  if (!ref) timer.unref();
  signal?.addEventListener('abort', cancel, { once: true });
  try {
    while (!signal?.aborted) {
      if (!owed) await new Promise((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw aborted(signal);
  } finally {
    timer.close();
    signal?.removeEventListener('abort', cancel);
  }
}

const scheduler = {
  /** @param {number} delay @param {Options} [options] */
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

export default { setTimeout, setImmediate, setInterval, scheduler };
