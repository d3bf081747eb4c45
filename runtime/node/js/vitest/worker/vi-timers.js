// The part of `vi` that concerns time.
import host from '#host';
import { retry } from './waiting.js';

/** @typedef {import('./waiting.js').Patience} Patience */

const realNow = Date.now;

/** @param {Record<string, any>} settings @param {() => object} self Gives `vi`, for chaining. */
export function timerHelpers(settings, self) {
  /** @type {import('../../internal/vitest-clock.js').Clock | undefined} */
  let loaded;
  /** @returns {import('../../internal/vitest-clock.js').Clock} */
  const clock = () => (loaded ??= new (host.builtin('internal/vitest-clock').Clock)());
  /** @param {string} method */
  const forward =
    (method) =>
    (/** @type {unknown[]} */ ...args) => (clock().fake[method](...args), self());
  /** @param {string} method */
  const forwardAsync =
    (method) =>
    async (/** @type {unknown[]} */ ...args) => (await clock().fake[method](...args), self());
  /** @param {number} ms */
  const advanceIfFake = (ms) => loaded?.isFake && loaded.fake.tick(ms);

  return {
    useFakeTimers: (options = {}) => (clock().install({ ...settings.fakeTimers, ...options }), self()),
    useRealTimers: () => (loaded?.uninstall(), self()),
    isFakeTimers: () => loaded?.isFake ?? false,
    runAllTimers: forward('runAll'),
    runAllTimersAsync: forwardAsync('runAllAsync'),
    runOnlyPendingTimers: forward('runToLast'),
    runOnlyPendingTimersAsync: forwardAsync('runToLastAsync'),
    runAllTicks: forward('runMicrotasks'),
    advanceTimersByTime: forward('tick'),
    advanceTimersByTimeAsync: forwardAsync('tickAsync'),
    advanceTimersToNextFrame: forward('runToFrame'),
    // The empty tick fires the other timers that are due at the same moment.
    advanceTimersToNextTimer: () => (clock().fake.next(), clock().fake.tick(0), self()),
    advanceTimersToNextTimerAsync: async () => (await clock().fake.nextAsync(), clock().fake.tick(0), self()),
    getTimerCount: () => clock().fake.countTimers(),
    clearAllTimers() {
      if (!loaded?.isFake) return self();
      const { now } = loaded.fake;
      loaded.fake.reset();
      loaded.setSystemTime(now);
      return self();
    },
    setSystemTime: (/** @type {string | number | Date} */ time) => (clock().setSystemTime(time), self()),
    getMockedSystemTime: () => loaded?.mockedTime ?? null,
    getRealSystemTime: () => realNow(),
    /** @param {() => unknown} attempt @param {Patience} patience */
    waitFor: (attempt, patience = {}) => retry(attempt, patience, 'waitFor', advanceIfFake),
    /** Unlike `waitFor`, it ends at the first error. @param {() => unknown} condition @param {Patience} patience */
    waitUntil: (condition, patience = {}) =>
      new Promise((resolve, reject) => {
        const attempt = async () => {
          const result = await Promise.resolve()
            .then(condition)
            .catch((error) => (reject(error), true));
          if (!result) throw new Error('Timed out in waitUntil!');
          return result;
        };
        retry(attempt, patience, 'waitUntil', advanceIfFake).then(resolve, reject);
      }),
  };
}
