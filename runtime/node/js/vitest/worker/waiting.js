// Retrying until something holds: `vi.waitFor`, `vi.waitUntil` and `expect.poll`.
import host from '#host';

// Taken now, because a test may fake them.
const { setTimeout, clearTimeout } = globalThis;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @typedef {number | { timeout?: number, interval?: number }} Patience */

/** Calls `attempt` until it stops throwing, and then gives its result.
 * @param {() => unknown} attempt @param {Patience} patience @param {string} name @param {(ms: number) => void} [onWait] */
export async function retry(attempt, patience, name, onWait) {
  const { timeout = 1000, interval = 50 } = typeof patience === 'number' ? { timeout: patience } : patience;
  const deadline = host.now() + timeout;
  /** @type {unknown} */
  let lastError = new Error(`Timed out in ${name}!`);
  let timer;
  const expired = new Promise((_, reject) => (timer = setTimeout(() => reject(lastError), timeout)));
  expired.catch(() => {});
  try {
    for (;;) {
      onWait?.(interval);
      try {
        return await Promise.race([attempt(), expired]);
      } catch (error) {
        lastError = error;
      }
      if (host.now() >= deadline) throw lastError;
      await Promise.race([sleep(interval), expired]);
    }
  } finally {
    clearTimeout(timer);
  }
}
