// `mock` of `node:test`: functions that record their calls.
import { inspect } from '../assert/message.js';
import { invalidType, nodeError } from '../internal/errors.js';
import { MockTimers } from './mock-timers.js';

/** @typedef {{ times?: number, getter?: boolean, setter?: boolean }} Options */

/** @param {string} name @param {unknown} value */
function requireFunction(name, value) {
  if (typeof value !== 'function') throw invalidType(name, 'function', value);
}

/** @param {string} name @param {number} value @param {number} least */
function requireInteger(name, value, least) {
  if (Number.isInteger(value) && value >= least) return;
  const message = `The value of "${name}" is out of range. It must be an integer >= ${least}. Received ${value}`;
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** Reads `[implementation][, options]`. @param {any[]} args @returns {[Function | undefined, Options]} */
const implementationAndOptions = ([first, second = {}]) =>
  typeof first === 'object' && first !== null ? [undefined, first] : [first, second];

/** @param {Function} original @param {Function} implementation @param {number} times @param {() => void} [putBack] */
function createMock(original, implementation, times, putBack) {
  requireFunction('implementation', implementation);
  if (times !== Infinity) requireInteger('options.times', times, 1);
  /** @type {object[]} */
  let calls = [];
  /** @type {Map<number, Function>} */
  const once = new Map();
  const control = {
    get calls() {
      return [...calls];
    },
    callCount: () => calls.length,
    /** @param {Function} replacement */
    mockImplementation(replacement) {
      requireFunction('implementation', replacement);
      implementation = replacement;
    },
    /** @param {Function} replacement */
    mockImplementationOnce(replacement, onCall = calls.length) {
      requireFunction('implementation', replacement);
      requireInteger('onCall', onCall, calls.length);
      once.set(onCall, replacement);
    },
    resetCalls() {
      calls = [];
    },
    restore() {
      if (putBack) putBack();
      else implementation = original;
    },
  };

  /** @param {unknown[]} args @param {unknown} self @param {Function | undefined} target @param {(fn: Function) => any} call */
  function record(args, self, target, call) {
    const chosen = once.get(calls.length) ?? implementation;
    once.delete(calls.length);
    if (calls.length + 1 === times) control.restore();
    let result, error;
    try {
      return (result = call(chosen));
    } catch (thrown) {
      error = thrown;
      throw thrown;
    } finally {
      const entry = { arguments: args, error, result, stack: new Error(), target, this: target ? result : self };
      calls.push(Object.setPrototypeOf(entry, null));
    }
  }

  const mock = new Proxy(original, {
    apply: (_, self, args) => record(args, self, undefined, (fn) => Reflect.apply(fn, self, args)),
    construct: (target, args, newTarget) =>
      record(args, undefined, target, (fn) => Reflect.construct(fn, args, newTarget)),
    get: (target, key, receiver) => (key === 'mock' ? control : Reflect.get(target, key, receiver)),
  });
  return { mock, control };
}

/** @param {object | null} object @param {PropertyKey} key @returns {PropertyDescriptor | undefined} */
const findDescriptor = (object, key) =>
  object
    ? (Object.getOwnPropertyDescriptor(object, key) ?? findDescriptor(Object.getPrototypeOf(object), key))
    : undefined;

export class MockTracker {
  /** @type {{ restore(): void }[]} */
  #controls = [];
  /** @type {MockTimers | undefined} */
  #timers;

  get timers() {
    return (this.#timers ??= new MockTimers());
  }

  /** @param {any[]} args `[original][, implementation][, options]` */
  fn(...args) {
    const hasOriginal = typeof args[0] !== 'object';
    const original = (hasOriginal ? args[0] : undefined) ?? function () {};
    requireFunction('original', original);
    const [implementation = original, { times = Infinity }] = implementationAndOptions(args.slice(hasOriginal ? 1 : 0));
    const { mock, control } = createMock(original, implementation, times);
    this.#controls.push(control);
    return mock;
  }

  /** @param {object} object @param {PropertyKey} name @param {any[]} args `[implementation][, options]` */
  method(object, name, ...args) {
    if (Object(object) !== object) throw invalidType('object', 'object', object);
    const [implementation, { getter, setter, times = Infinity }] = implementationAndOptions(args);
    if (getter && setter) {
      const message = "The property 'options.setter' cannot be used with 'options.getter'. Received true";
      throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    const part = getter ? 'get' : setter ? 'set' : 'value';
    const descriptor = findDescriptor(object, name) ?? {};
    // Built-ins load lazily here, so what is a method in Node may still be behind a getter.
    const isLazy = part === 'value' && descriptor.get !== undefined;
    const original = isLazy ? Reflect.get(object, name) : descriptor[part];
    if (typeof original !== 'function') {
      const message = `The argument 'methodName' must be a method. Received ${inspect(original)}`;
      throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    const putBack = () => void Object.defineProperty(object, name, descriptor);
    const { mock, control } = createMock(original, implementation ?? original, times, putBack);
    const { configurable, enumerable } = descriptor;
    Object.defineProperty(object, name, {
      ...(isLazy ? { configurable, enumerable, writable: true } : descriptor),
      [part]: mock,
    });
    this.#controls.push(control);
    return mock;
  }

  /** @param {object} object @param {PropertyKey} name @param {any[]} args */
  getter(object, name, ...args) {
    const [implementation, options] = implementationAndOptions(args);
    return this.method(object, name, implementation, { ...options, getter: true });
  }

  /** @param {object} object @param {PropertyKey} name @param {any[]} args */
  setter(object, name, ...args) {
    const [implementation, options] = implementationAndOptions(args);
    return this.method(object, name, implementation, { ...options, setter: true });
  }

  restoreAll() {
    for (const control of this.#controls.toReversed()) control.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#controls = [];
  }
}
