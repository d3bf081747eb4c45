// The functions of `events` that wait on an emitter or an event target.
import { abortError, checkFunction } from './arguments.js';
import { invalidType } from './errors.js';

/** Gives the function that stops listening. @param {any} source @param {any} type @param {Function} listener */
function listen(source, type, listener) {
  if (typeof source?.on === 'function') {
    source.on(type, listener);
    return () => source.removeListener(type, listener);
  }
  if (typeof source?.addEventListener !== 'function') throw invalidType('emitter', 'EventEmitter', source);
  source.addEventListener(type, listener);
  return () => source.removeEventListener(type, listener);
}

/** @param {any} source @param {any} type @param {AbortSignal | undefined} signal @param {(error: any) => void} fail */
function listenForFailure(source, type, signal, fail) {
  const stops = [];
  if (type !== 'error' && typeof source.on === 'function') stops.push(listen(source, 'error', fail));
  if (signal) stops.push(listen(signal, 'abort', () => fail(abortError(signal))));
  return stops;
}

/** @param {any} source @param {any} type @param {{ signal?: AbortSignal }} options */
export async function once(source, type, { signal } = {}) {
  if (signal?.aborted) throw abortError(signal);
  return new Promise((resolve, reject) => {
    /** @param {(value: any) => void} settle @param {unknown} value */
    const finish = (settle, value) => {
      for (const stop of stops) stop();
      settle(value);
    };
    const stops = [
      listen(source, type, (/** @type {unknown[]} */ ...args) => finish(resolve, args)),
      ...listenForFailure(source, type, signal, (error) => finish(reject, error)),
    ];
  });
}

/** First in, first out, in constant time, which `Array#shift` is not. @template T */
class Queue {
  /** @type {T[]} */ #incoming = [];
  /** @type {T[]} */ #outgoing = [];

  get size() {
    return this.#incoming.length + this.#outgoing.length;
  }

  /** @param {T} item */
  add(item) {
    this.#incoming.push(item);
  }

  take() {
    if (!this.#outgoing.length) [this.#outgoing, this.#incoming] = [this.#incoming.reverse(), this.#outgoing];
    return /** @type {T} */ (this.#outgoing.pop());
  }
}

/**
 * @param {any} source @param {any} type
 * @param {{ signal?: AbortSignal, close?: string[], highWaterMark?: number, lowWaterMark?: number }} options
 * @param {(args: unknown[]) => unknown} toValue
 */
export function on(source, type, options = {}, toValue = (args) => args) {
  const { signal, close = [], highWaterMark = Infinity, lowWaterMark = 1 } = options;
  if (signal?.aborted) throw abortError(signal);
  /** @type {Queue<unknown>} */
  const values = new Queue();
  /** @type {Queue<{ resolve(result: object): void, reject(error: unknown): void }>} */
  const readers = new Queue();
  /** @type {unknown[]} */
  const errors = [];
  let isClosed = false;
  let isPaused = false;

  function finish() {
    isClosed = true;
    for (const stop of stops) stop();
    while (readers.size) readers.take().resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.size) readers.take().reject(error);
    else errors.push(error);
    return finish();
  }

  /** @param {unknown[]} args */
  function receive(...args) {
    if (readers.size) return readers.take().resolve({ value: toValue(args), done: false });
    values.add(toValue(args));
    if (isPaused || values.size <= highWaterMark) return undefined;
    isPaused = true;
    return source.pause();
  }

  const stops = [
    listen(source, type, receive),
    ...listenForFailure(source, type, signal, fail),
    ...close.map((name) => listen(source, name, finish)),
  ];
  return {
    next() {
      if (values.size) {
        const value = values.take();
        if (isPaused && !isClosed && values.size < lowWaterMark) {
          isPaused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (errors.length) return Promise.reject(errors.pop());
      return isClosed ? finish() : new Promise((resolve, reject) => readers.add({ resolve, reject }));
    },
    return: finish,
    throw: fail,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** @param {AbortSignal} signal @param {() => void} listener */
export function addAbortListener(signal, listener) {
  if (typeof signal?.aborted !== 'boolean') throw invalidType('signal', 'AbortSignal', signal);
  checkFunction(listener, 'listener');
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener('abort', listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

/** @param {any} source @param {any} type */
export function getEventListeners(source, type) {
  const list = source?.listeners ?? source?.[Symbol.for('deskhand.listeners')];
  if (typeof list !== 'function') throw invalidType('emitter', ['EventEmitter', 'EventTarget'], source);
  return list.call(source, type);
}
