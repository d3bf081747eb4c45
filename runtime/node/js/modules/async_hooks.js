import host from '#host';
import { invalidType, unsupported } from '../internal/errors.js';
import { context } from '../internal/loop.js';

/**
 * Each storage's value. A context is never changed, only replaced.
 * @typedef {Map<object, unknown> | undefined} Stores
 */

const current = () => /** @type {Stores} */ (context.current);

/** @param {unknown} stores @param {Function} callback @param {unknown} receiver @param {unknown[]} args */
function runIn(stores, callback, receiver, args) {
  const before = context.current;
  context.current = stores;
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    context.current = before;
  }
}

let lastId = 1;
/** @type {AsyncResource | undefined} */
let running;
const topResource = {};
const executionAsyncId = () => running?.asyncId() ?? 1;

class AsyncResource {
  #context = context.current;
  #id = ++lastId;
  #triggerId;

  /** @param {string} type @param {number | { triggerAsyncId?: number }} [options] */
  constructor(type, options = {}) {
    if (typeof type !== 'string') throw invalidType('type', 'string', type);
    this.#triggerId = typeof options === 'number' ? options : (options.triggerAsyncId ?? executionAsyncId());
  }

  /** @param {Function} callback @param {string} [type] @param {unknown} [receiver] */
  static bind(callback, type, receiver) {
    return new AsyncResource(type || callback?.name || 'bound-anonymous-fn').bind(callback, receiver);
  }

  /** @param {Function} callback @param {unknown} [receiver] @param {unknown[]} args */
  runInAsyncScope(callback, receiver, ...args) {
    const before = running;
    running = this;
    try {
      return runIn(this.#context, callback, receiver, args);
    } finally {
      running = before;
    }
  }

  /** @param {Function} callback @param {unknown} [receiver] */
  bind(callback, receiver) {
    if (typeof callback !== 'function') throw invalidType('fn', 'function', callback);
    const run = this.runInAsyncScope.bind(this, callback);
    /** @this {unknown} @param {unknown[]} args */
    function bound(...args) {
      return run(receiver === undefined ? this : receiver, ...args);
    }
    return Object.assign(Object.defineProperty(bound, 'length', { value: callback.length }), { asyncResource: this });
  }

  emitDestroy() {
    return this;
  }
  asyncId() {
    return this.#id;
  }
  triggerAsyncId() {
    return this.#triggerId;
  }
}

class AsyncLocalStorage {
  /** Replaced to forget every store at once. */
  #key = {};

  constructor() {
    host.builtin('internal/promise-context');
  }

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }
  static snapshot() {
    return AsyncResource.bind((/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      callback(...args),
    );
  }

  getStore() {
    return current()?.get(this.#key);
  }
  /** @param {unknown} store */
  enterWith(store) {
    context.current = new Map(current()).set(this.#key, store);
  }
  /** @param {unknown} store @param {Function} callback @param {unknown[]} args */
  run(store, callback, ...args) {
    return runIn(new Map(current()).set(this.#key, store), callback, null, args);
  }
  /** @param {Function} callback @param {unknown[]} args */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }
  disable() {
    this.#key = {};
  }
}

function createHook() {
  const hook = {
    enable() {
      throw unsupported('async_hooks.createHook', 'Use AsyncLocalStorage.');
    },
    disable: () => hook,
  };
  return hook;
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId,
  triggerAsyncId: () => running?.triggerAsyncId() ?? 0,
  executionAsyncResource: () => running ?? topResource,
};
