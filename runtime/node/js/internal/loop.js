// The event loop: timers, then finished operations, then immediates, with ticks and promise jobs after each callback.
import host from '#host';
import { invalidType } from './errors.js';

/** @import { Finished, Operations } from '#host' */
/** @typedef {(error: (Error & { code: string }) | undefined, result: any) => void} Callback */

/** What `AsyncLocalStorage` holds for the code now running. A callback runs in the context that scheduled it. */
export const context = { current: /** @type {unknown} */ (undefined) };

/** The parts that load later, or never, put themselves here. */
export const parts = {
  /** @type {(error: unknown) => void} */
  onUncaught(error) {
    throw error;
  },
  /** Reports rejections that nothing has handled, and says whether there were any. */
  reportRejections: () => false,
  runTimers() {},
  runImmediates() {},
  /** How long the loop may sleep. */
  msToNextTimer: () => Infinity,
  hasLiveTimers: () => false,
};

/** @type {Map<number, { callback: Callback, context: unknown, keepsAlive: boolean }>} */
const pending = new Map();
let liveRequests = 0;
/** Negative, unlike the host's. */
let lastOwnId = 0;
/** @type {Finished[]} */
let finished = [];
/** @type {{ callback: Function, args: unknown[], context: unknown }[]} */
let ticks = [];

/** @param {Function} callback @param {unknown[]} args */
export function nextTick(callback, ...args) {
  if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
  ticks.push({ callback, args, context: context.current });
}

/** @param {Function} callback @param {unknown} receiver @param {unknown[]} args @param {unknown} inContext */
function guard(callback, receiver, args, inContext) {
  context.current = inContext;
  try {
    Reflect.apply(callback, receiver, args);
  } catch (error) {
    parts.onUncaught(error);
  }
}

/** Runs ticks and promise jobs until there are none of either. */
export function settle() {
  do {
    while (ticks.length) {
      const batch = ticks;
      ticks = [];
      for (let i = 0; i < batch.length; i++) guard(batch[i].callback, undefined, batch[i].args, batch[i].context);
    }
    guard(host.runJobs, host, [], context.current);
  } while (ticks.length || parts.reportRejections());
  context.current = undefined;
}

/**
 * Runs one callback of the loop, and all that it queues.
 * @param {Function} callback @param {unknown} [receiver] @param {unknown[]} [args] @param {unknown} [inContext]
 */
export function runTask(callback, receiver, args = [], inContext = undefined) {
  guard(callback, receiver, args, inContext);
  settle();
}

/**
 * Starts an operation. Unless `unref` is called, the process lives until the callback has run.
 * @template {keyof Operations} Name
 * @param {Name} name @param {Parameters<Operations[Name]>} args
 * @param {(error: (Error & { code: string }) | undefined, result: ReturnType<Operations[Name]>) => void} callback
 */
export function request(name, args, callback) {
  const id = host.start(name, ...args);
  const entry = { callback, context: context.current, keepsAlive: true };
  pending.set(id, entry);
  liveRequests++;
  /** @param {boolean} keepsAlive */
  const keep = (keepsAlive) => {
    if (pending.has(id) && entry.keepsAlive !== keepsAlive) liveRequests += keepsAlive ? 1 : -1;
    entry.keepsAlive = keepsAlive;
  };
  return { ref: () => keep(true), unref: () => keep(false) };
}

/**
 * @template {keyof Operations} Name
 * @param {Name} name @param {Parameters<Operations[Name]>} args
 * @returns {Promise<ReturnType<Operations[Name]>>}
 */
export const perform = (name, ...args) =>
  new Promise(
    (resolve, reject) => void request(name, args, (error, result) => (error ? reject(error) : resolve(result))),
  );

/**
 * Blocks until one of `ids`, which `host.start` gave, has finished, or gives `undefined` after `ms`.
 * No callback runs meanwhile: whatever else finishes is kept for the loop, or for the next call.
 * @param {number[]} ids @returns {Finished | undefined}
 */
export function blockOn(ids, ms = Infinity) {
  const deadline = host.now() + ms;
  for (let isLate = false; ; isLate = host.now() >= deadline) {
    const at = finished.findIndex(([id]) => ids.includes(id));
    if (at >= 0) return finished.splice(at, 1)[0];
    if (isLate) return undefined;
    finished = finished.concat(host.wait(Math.max(0, deadline - host.now())));
  }
}

/** Runs `callback` when the loop next takes finished operations. @param {Function} callback @param {unknown[]} args */
export function reportAsFinished(callback, ...args) {
  const id = --lastOwnId;
  pending.set(id, { callback: () => callback(...args), context: context.current, keepsAlive: true });
  liveRequests++;
  finished.push([id, undefined, undefined]);
}

export const isAlive = () => liveRequests > 0 || parts.hasLiveTimers();

function poll() {
  const ms = finished.length || !isAlive() ? 0 : parts.msToNextTimer();
  const batch = pending.size || ms > 0 ? finished.concat(host.wait(ms)) : finished;
  finished = [];
  for (const [id, error, result] of batch) {
    const entry = pending.get(id);
    if (!entry) continue;
    pending.delete(id);
    if (entry.keepsAlive) liveRequests--;
    runTask(entry.callback, undefined, [error, result], entry.context);
  }
}

/** Returns once nothing is left to wait for. */
export function runLoop() {
  while (isAlive()) {
    parts.runTimers();
    poll();
    parts.runImmediates();
  }
}
