import host from '#host';
import { invalidType, nodeError } from '../internal/errors.js';

/** @typedef {((...args: any[]) => any) & { listener?: Function }} Listener */

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const CAPTURES = Symbol('kCapture');
const eventTargetLimits = new WeakMap();

/** A function, not a class, as older packages inherit with `EventEmitter.call(this)`. @type {any} */
const EventEmitter = /** @this {any} @param {unknown} options */ function EventEmitter(options) {
  /** @type {any} */ (EventEmitter).init.call(this, options);
};

/** @param {unknown} listener */
function checkListener(listener) {
  if (typeof listener !== 'function') throw invalidType('listener', 'function', listener);
}

/** @param {unknown} limit */
function checkLimit(limit) {
  if (typeof limit === 'number' && limit >= 0) return limit;
  const message = `The value of "setMaxListeners" is out of range. It must be >= 0. Received ${limit}`;
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** Packages read `_events`, so it keeps Node's layout. @param {any} emitter @param {any} type @returns {Listener[]} */
function stored(emitter, type) {
  const found = emitter._events?.[type];
  return found === undefined ? [] : typeof found === 'function' ? [found] : found;
}

/** @param {any} emitter */
function clear(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @param {any} emitter @param {any} type @param {Listener} listener @param {boolean} isFirst */
function add(emitter, type, listener, isFirst) {
  checkListener(listener);
  if (emitter._events === undefined) clear(emitter);
  else if (emitter._events.newListener) emitter.emit('newListener', type, listener.listener ?? listener);
  let listeners = emitter._events[type];
  if (listeners === undefined) {
    emitter._events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof listeners === 'function') listeners = emitter._events[type] = [listeners];
  if (isFirst) listeners.unshift(listener);
  else listeners.push(listener);
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && listeners.length > limit && !listeners.warned) {
    listeners.warned = true;
    warnOfLeak(emitter, type, listeners.length, limit);
  }
  return emitter;
}

/** @param {object} emitter @param {any} type @param {number} count @param {number} limit */
function warnOfLeak(emitter, type, count, limit) {
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
    `[${emitter.constructor?.name}]. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  process.emitWarning(Object.assign(new Error(message), { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

/** @param {any} emitter @param {any} type @param {Listener} listener */
function singleUse(emitter, type, listener) {
  checkListener(listener);
  let isUsed = false;
  /** @type {Listener} */
  const wrapper = (...args) => {
    if (isUsed) return undefined;
    isUsed = true;
    emitter.removeListener(type, wrapper);
    return listener.apply(emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

/** @param {unknown} value */
function unhandled(value) {
  if (value instanceof Error || (value && typeof value === 'object' && host.classOf(value) === 'Error')) return value;
  const shown = host.builtin('internal/inspect').inspect(value);
  return Object.assign(nodeError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context: value });
}

/** @param {any} emitter @param {any} result @param {any} type @param {unknown[]} args */
function captureRejection(emitter, result, type, args) {
  if (typeof result?.then !== 'function') return;
  /** @param {unknown} error */
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, type, ...args);
      return;
    }
    // An error listener that rejects would otherwise be called for ever.
    emitter[CAPTURES] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[CAPTURES] = true;
    }
  };
  result.then(undefined, (/** @type {unknown} */ error) => process.nextTick(report, error));
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const methods = {
  setMaxListeners(limit) {
    this._maxListeners = checkLimit(limit);
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
  emit(type, ...args) {
    if (type === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const found = this._events?.[type];
    if (found === undefined) {
      if (type === 'error') throw unhandled(args[0]);
      return false;
    }
    const listeners = typeof found === 'function' ? [found] : found.slice();
    for (let at = 0; at < listeners.length; at++) {
      const result = listeners[at].apply(this, args);
      if (result && this[CAPTURES]) captureRejection(this, result, type, args);
    }
    return true;
  },
  addListener(type, listener) {
    return add(this, type, listener, false);
  },
  prependListener(type, listener) {
    return add(this, type, listener, true);
  },
  once(type, listener) {
    this.on(type, singleUse(this, type, listener));
    return this;
  },
  prependOnceListener(type, listener) {
    this.prependListener(type, singleUse(this, type, listener));
    return this;
  },
  removeListener(type, listener) {
    checkListener(listener);
    const listeners = stored(this, type);
    const at = listeners.findLastIndex((known) => known === listener || known.listener === listener);
    if (at < 0) return this;
    listeners.splice(at, 1);
    if (listeners.length === 1) this._events[type] = listeners[0];
    else if (listeners.length === 0) {
      delete this._events[type];
      this._eventsCount--;
    }
    if (this._events.removeListener) this.emit('removeListener', type, listener);
    return this;
  },
  removeAllListeners(...given) {
    const types = given.length ? [given[0]] : methods.eventNames.call(this);
    const others = /** @type {unknown[]} */ (types).filter((type) => type !== 'removeListener');
    if (!given.length || !others.length) others.push('removeListener');
    for (const type of /** @type {string[]} */ (others)) {
      if (this._events?.[type] === undefined) continue;
      if (this._events.removeListener) {
        for (const listener of stored(this, type).toReversed()) this.removeListener(type, listener);
      } else {
        delete this._events[type];
        this._eventsCount--;
      }
    }
    return this;
  },
  listeners(type) {
    return stored(this, type).map((known) => known.listener ?? known);
  },
  rawListeners(type) {
    return stored(this, type).slice();
  },
  listenerCount(type, listener) {
    const listeners = stored(this, type);
    return (listener ? listeners.filter((known) => (known.listener ?? known) === listener) : listeners).length;
  },
  eventNames() {
    return this._events ? Reflect.ownKeys(this._events) : [];
  },
};

Object.assign(EventEmitter.prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined }, methods, {
  on: methods.addListener,
  off: methods.removeListener,
});

/** Every process is an emitter, so what few scripts need is compiled late. @param {string} name */
const late =
  (name) =>
  (/** @type {unknown[]} */ ...args) =>
    host.builtin('internal/event-waiting')[name](...args);

Object.assign(EventEmitter, {
  EventEmitter,
  errorMonitor,
  captureRejectionSymbol,
  captureRejections: false,
  defaultMaxListeners: 10,
  usingDomains: false,
  once: late('once'),
  on: late('on'),
  addAbortListener: late('addAbortListener'),
  getEventListeners: late('getEventListeners'),
  /** @this {any} @param {{ captureRejections?: boolean }} [options] */
  init(options) {
    if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) clear(this);
    this._maxListeners ||= undefined;
    this[CAPTURES] = Boolean(options?.captureRejections || EventEmitter.captureRejections);
  },
  /** @param {any} emitter @param {any} type */
  listenerCount: (emitter, type) => emitter.listenerCount?.(type) ?? stored(emitter, type).length,
  /** @param {any} target */
  getMaxListeners: (target) =>
    target.getMaxListeners?.() ?? eventTargetLimits.get(target) ?? EventEmitter.defaultMaxListeners,
  /** @param {number} limit @param {any[]} targets */
  setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...targets) {
    checkLimit(limit);
    if (!targets.length) EventEmitter.defaultMaxListeners = limit;
    for (const target of targets) {
      if (target.setMaxListeners) target.setMaxListeners(limit);
      else eventTargetLimits.set(target, limit);
    }
  },
});

Object.defineProperty(EventEmitter, 'EventEmitterAsyncResource', {
  enumerable: true,
  configurable: true,
  get: () => host.builtin('internal/event-resource').EventEmitterAsyncResource,
});

export default /** @type {typeof import('node:events')} */ (EventEmitter);
