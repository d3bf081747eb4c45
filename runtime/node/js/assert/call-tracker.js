import { nodeError } from '../internal/errors.js';
import { AssertionError } from './error.js';

/** @typedef {{ name: string, exact: number, stack: Error, calls: { thisArg: unknown, arguments: unknown[] }[] }} Tracked */

export class CallTracker {
  /** @type {Map<Function, Tracked>} */
  #tracked = new Map();

  /** @param {Function} fn */
  #find(fn) {
    const tracked = this.#tracked.get(fn);
    if (tracked) return tracked;
    throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', "The argument 'tracked' is not a tracked function.");
  }

  /** @param {Function | number} [fn] @param {number} [exact] @returns {Function} */
  calls(fn = () => {}, exact = 1) {
    if (typeof fn === 'number') return this.calls(undefined, fn);
    /** @type {Tracked} */
    const tracked = { name: fn.name || 'calls', exact, stack: new Error(), calls: [] };
    const proxy = new Proxy(fn, {
      apply(target, thisArg, args) {
        tracked.calls.push({ thisArg, arguments: args });
        return Reflect.apply(target, thisArg, args);
      },
    });
    this.#tracked.set(proxy, tracked);
    return proxy;
  }

  /** @param {Function} fn */
  getCalls(fn) {
    return [...this.#find(fn).calls];
  }

  /** @param {Function} [fn] */
  reset(fn) {
    for (const tracked of fn ? [this.#find(fn)] : this.#tracked.values()) tracked.calls = [];
  }

  report() {
    return [...this.#tracked.values()]
      .filter(({ calls, exact }) => calls.length !== exact)
      .map(({ name, exact, stack, calls: { length } }) => {
        const message = `Expected the ${name} function to be executed ${exact} time(s) but was executed ${length} time(s).`;
        return { message, actual: length, expected: exact, operator: name, stack };
      });
  }

  verify() {
    const [first, second] = this.report();
    if (!first) return;
    throw new AssertionError({
      message: second ? 'Functions were not called the expected number of times' : first.message,
    });
  }
}
