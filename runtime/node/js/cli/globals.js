// The globals that belong to the process and its loop.
import host from '#host';
import { invalidType } from '../internal/errors.js';
import { context, parts } from '../internal/loop.js';

/** @param {string} name @param {() => unknown} load */
export function defineLazily(name, load, enumerable = true) {
  /** @this {object | undefined} @param {unknown} value */
  function set(value) {
    Object.defineProperty(this ?? globalThis, name, { value, enumerable, writable: true, configurable: true });
  }
  function get() {
    const value = load();
    // A sandbox may have copied this accessor, and must not undo what a script has assigned since.
    if (Object.getOwnPropertyDescriptor(globalThis, name)?.get === get) set.call(globalThis, value);
    return value;
  }
  Object.defineProperty(globalThis, name, { get, set, enumerable, configurable: true });
}

const enqueue = Promise.prototype.then.bind(Promise.resolve());

/** @param {() => void} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
  const scheduledIn = context.current;
  enqueue(() => {
    context.current = scheduledIn;
    try {
      callback();
    } catch (error) {
      parts.onUncaught(error);
    }
  });
}

export function defineGlobals() {
  Object.assign(globalThis, { global: globalThis, queueMicrotask });
  defineLazily('process', () => host.builtin('process'), false);
  for (const kind of ['Timeout', 'Interval', 'Immediate']) {
    for (const name of [`set${kind}`, `clear${kind}`]) defineLazily(name, () => host.builtin('internal/timers')[name]);
  }
}
