import host from '#host';
import { expose, illegalConstructor, requireArguments } from '../web/interface.js';
import { invalidType, nodeError } from './errors.js';

/**
 * @typedef {{ target: unknown, isDispatching: boolean, isPassive: boolean, isStopped: boolean, isTrusted: boolean }} Dispatch
 * @typedef {{ callback: any, capture: boolean, once: boolean, passive: boolean }} Listener
 */

/** @type {(event: Event) => Dispatch} */
let dispatchOf;

export class Event {
  #type;
  #init;
  #timeStamp = host.now();
  #defaultPrevented = false;
  #cancelBubble = false;
  /** @type {Dispatch} */
  #dispatch = { target: null, isDispatching: false, isPassive: false, isStopped: false, isTrusted: false };

  static {
    dispatchOf = (event) => event.#dispatch;
    ['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'].forEach((name, value) =>
      Object.defineProperty(this, name, { value, enumerable: true }),
    );
  }

  /** @param {string} type @param {EventInit} [init] */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 'type');
    this.#type = `${type}`;
    this.#init = {
      bubbles: Boolean(init?.bubbles),
      cancelable: Boolean(init?.cancelable),
      composed: Boolean(init?.composed),
    };
  }

  get type() {
    return this.#type;
  }
  get bubbles() {
    return this.#init.bubbles;
  }
  get cancelable() {
    return this.#init.cancelable;
  }
  get composed() {
    return this.#init.composed;
  }
  get timeStamp() {
    return this.#timeStamp;
  }
  get isTrusted() {
    return this.#dispatch.isTrusted;
  }
  get target() {
    return this.#dispatch.target;
  }
  get srcElement() {
    return this.#dispatch.target;
  }
  get currentTarget() {
    return this.#dispatch.isDispatching ? this.#dispatch.target : null;
  }
  get eventPhase() {
    return this.#dispatch.isDispatching ? 2 : 0;
  }
  get defaultPrevented() {
    return this.#defaultPrevented;
  }
  get returnValue() {
    return !this.#defaultPrevented;
  }
  get cancelBubble() {
    return this.#cancelBubble;
  }
  set cancelBubble(value) {
    this.#cancelBubble ||= Boolean(value);
  }

  composedPath() {
    return this.#dispatch.isDispatching ? [this.#dispatch.target] : [];
  }
  preventDefault() {
    this.#defaultPrevented ||= this.#init.cancelable && !this.#dispatch.isPassive;
  }
  stopPropagation() {
    this.#cancelBubble = true;
  }
  stopImmediatePropagation() {
    this.#cancelBubble = this.#dispatch.isStopped = true;
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (this.#dispatch.isDispatching) return;
    this.#type = `${type}`;
    Object.assign(this.#init, { bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }
}
expose(Event, 'Event', ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);

export class CustomEvent extends Event {
  #detail;

  /** @param {string} type @param {CustomEventInit} [init] */
  constructor(type, init = undefined) {
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}
expose(CustomEvent, 'CustomEvent');

/** A listener's failure is uncaught, and does not stop the others. @param {unknown} error */
const throwLater = (error) =>
  process.nextTick(() => {
    throw error;
  });

/** How `events.getEventListeners` reads a target. */
export const LISTENERS = Symbol.for('deskhand.listeners');

export class EventTarget {
  /** @type {Map<string, Set<Listener>>} */
  #listeners = new Map();

  /** @param {string} type @param {unknown} callback @param {any} options */
  #find(type, callback, options) {
    const capture = Boolean(typeof options === 'object' ? options?.capture : options);
    for (const listener of this.#listeners.get(type) ?? []) {
      if (listener.callback === callback && listener.capture === capture) return listener;
    }
    return { callback, capture, once: Boolean(options?.once), passive: Boolean(options?.passive) };
  }

  /** @param {string} type @param {unknown} callback @param {any} [options] */
  addEventListener(type, callback, options = undefined) {
    requireArguments(arguments.length, 'type', 'listener');
    const listener = this.#find(`${type}`, callback, options);
    if (callback === null || callback === undefined || options?.signal?.aborted) return;
    if (Object(callback) !== callback) throw invalidType('listener', 'EventListener', callback);
    const listeners = this.#listeners.get(`${type}`) ?? new Set();
    this.#listeners.set(`${type}`, listeners.add(listener));
    options?.signal?.addEventListener('abort', () => listeners.delete(listener), { once: true });
  }

  /** @param {string} type @param {unknown} callback @param {any} [options] */
  removeEventListener(type, callback, options = undefined) {
    this.#listeners.get(`${type}`)?.delete(this.#find(`${type}`, callback, options));
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw invalidType('event', 'Event', event);
    const dispatch = dispatchOf(event);
    if (dispatch.isDispatching)
      throw nodeError(Error, 'ERR_EVENT_RECURSION', `The event "${event.type}" is already being dispatched`);
    Object.assign(dispatch, { target: this, isDispatching: true });
    const listeners = this.#listeners.get(event.type) ?? new Set();
    for (const listener of [...listeners]) {
      if (dispatch.isStopped || !listeners.has(listener)) continue;
      if (listener.once) listeners.delete(listener);
      dispatch.isPassive = listener.passive;
      try {
        const { callback } = listener;
        const result = typeof callback === 'function' ? callback.call(this, event) : callback.handleEvent?.(event);
        if (typeof result?.then === 'function') result.then(undefined, throwLater);
      } catch (error) {
        throwLater(error);
      }
    }
    dispatch.isDispatching = dispatch.isPassive = false;
    return !event.defaultPrevented;
  }

  /** @param {string} type */
  [LISTENERS](type) {
    return Array.from(this.#listeners.get(type) ?? [], ({ callback }) => callback);
  }
}
expose(EventTarget, 'EventTarget');

/** Adds a property such as `onabort`. @param {Function} Class @param {string} type */
export function defineHandler(Class, type) {
  /** @type {WeakMap<object, unknown>} */
  const handlers = new WeakMap();
  /** @this {object} @param {Event} event */
  function relay(event) {
    const handler = handlers.get(this);
    return typeof handler === 'function' ? handler.call(this, event) : undefined;
  }
  Object.defineProperty(Class.prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      handlers.set(this, handler);
      this[handler ? 'addEventListener' : 'removeEventListener'](type, relay);
    },
  });
}

const FROM_WITHIN = Symbol('within');
/** @type {(signal: AbortSignal, reason?: unknown) => AbortSignal} */
let abort;

export class AbortSignal extends EventTarget {
  #aborted = false;
  /** @type {unknown} */
  #reason;
  /** Those that `any` has made from this one. @type {AbortSignal[]} */
  #followers = [];

  static {
    abort = (signal, reason = new DOMException('This operation was aborted', 'AbortError')) => {
      if (signal.#aborted) return signal;
      signal.#aborted = true;
      signal.#reason = reason;
      const event = new Event('abort');
      dispatchOf(event).isTrusted = true;
      signal.dispatchEvent(event);
      for (const follower of signal.#followers.splice(0)) abort(follower, reason);
      return signal;
    };
  }

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== FROM_WITHIN) throw illegalConstructor();
    super();
  }

  get aborted() {
    return this.#aborted;
  }
  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#aborted) throw this.#reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason = undefined) {
    return abort(new AbortSignal(FROM_WITHIN), reason);
  }

  /** @param {number} delay */
  static timeout(delay) {
    host.builtin('internal/arguments').checkInteger(delay, 'delay', 0, 2 ** 32 - 1);
    const signal = new AbortSignal(FROM_WITHIN);
    const expire = () => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    host.builtin('timers').setTimeout(expire, delay).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const follower = new AbortSignal(FROM_WITHIN);
    for (const signal of signals) {
      if (!(signal instanceof AbortSignal)) throw invalidType('signals', 'AbortSignal', signal);
      if (signal.#aborted) return abort(follower, signal.#reason);
      signal.#followers.push(follower);
    }
    return follower;
  }
}
defineHandler(AbortSignal, 'abort');
expose(AbortSignal, 'AbortSignal', ['aborted']);

export class AbortController {
  #signal = new AbortSignal(FROM_WITHIN);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    abort(this.#signal, reason);
  }
}
expose(AbortController, 'AbortController', ['signal']);
