// Channels whose ends are all in this thread. Unlike Node's, an open port does not keep the process alive.
import timers from 'node:timers';
import { expose, illegalConstructor } from '../web/interface.js';
import { structuredClone } from './clone.js';
import { Event, EventTarget, LISTENERS, defineHandler } from './event-target.js';

export class MessageEvent extends Event {
  #init;

  /** @param {string} type @param {EventInit & { data?: unknown, origin?: string, lastEventId?: string, source?: unknown, ports?: unknown[] }} [init] */
  constructor(type, init = {}) {
    super(type, init);
    this.#init = { ...init };
  }

  get data() {
    return this.#init.data ?? null;
  }
  get origin() {
    return this.#init.origin ?? '';
  }
  get lastEventId() {
    return this.#init.lastEventId ?? '';
  }
  get source() {
    return this.#init.source ?? null;
  }
  get ports() {
    return this.#init.ports ?? [];
  }
}
expose(MessageEvent, 'MessageEvent');

/** @type {(a: MessagePort, b: MessagePort) => void} */
let entangle;
/** @type {(port: MessagePort) => { message: unknown } | undefined} */
export let receiveMessageOnPort;
const FROM_CHANNEL = Symbol('channel');

export class MessagePort extends EventTarget {
  /** @type {MessagePort | undefined} */
  #other;
  /** @type {{ data: unknown, ports: unknown[] }[]} */
  #inbox = [];
  #isScheduled = false;
  #hasRef = true;
  /** The emitter's form of a listener takes the data, not the event. @type {WeakMap<Function, Function>} */
  #adapters = new WeakMap();

  static {
    entangle = (a, b) => void ([a.#other, b.#other] = [b, a]);
    receiveMessageOnPort = (port) => (port.#inbox.length ? { message: port.#inbox.shift()?.data } : undefined);
  }

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== FROM_CHANNEL) throw illegalConstructor();
    super();
  }

  /** @param {unknown} value @param {any} [transfer] */
  postMessage(value, transfer = undefined) {
    const list = Array.isArray(transfer) ? transfer : [...(transfer?.transfer ?? [])];
    const data = structuredClone(value, { transfer: list });
    if (!this.#other) return;
    this.#other.#inbox.push({ data, ports: list.filter((item) => item instanceof MessagePort) });
    this.#other.start();
  }

  start() {
    if (this.#isScheduled || !this.#inbox.length) return;
    this.#isScheduled = true;
    timers.setImmediate(() => {
      this.#isScheduled = false;
      for (let left = this.#inbox.length; left && this.#inbox.length && this[LISTENERS]('message').length; left--) {
        this.dispatchEvent(new MessageEvent('message', this.#inbox.shift()));
      }
    });
  }

  /** @param {Function} [callback] */
  close(callback = undefined) {
    if (callback) this.once('close', callback);
    if (!this.#other) return;
    for (const port of [this, this.#other]) {
      port.#other = undefined;
      timers.setImmediate(() => port.dispatchEvent(new Event('close')));
    }
  }

  /** @param {string} type @param {unknown} callback @param {unknown} [options] */
  addEventListener(type, callback, options = undefined) {
    super.addEventListener(type, callback, options);
    this.start();
  }

  /** @param {string} type @param {Function} listener @param {object} [options] */
  on(type, listener, options = undefined) {
    if (!this.#adapters.has(listener))
      this.#adapters.set(listener, (/** @type {MessageEvent} */ event) => listener.call(this, event.data));
    this.addEventListener(type, this.#adapters.get(listener), options);
    return this;
  }

  /** @param {string} type @param {Function} listener */
  once(type, listener) {
    return this.on(type, listener, { once: true });
  }

  /** @param {string} type @param {Function} listener */
  off(type, listener) {
    this.removeEventListener(type, this.#adapters.get(listener));
    return this;
  }

  /** @param {string} type */
  listenerCount(type) {
    return this[LISTENERS](type).length;
  }

  ref() {
    this.#hasRef = true;
  }
  unref() {
    this.#hasRef = false;
  }
  hasRef() {
    return this.#hasRef;
  }
}
Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});

export class MessageChannel {
  port1 = new MessagePort(FROM_CHANNEL);
  port2 = new MessagePort(FROM_CHANNEL);

  constructor() {
    entangle(this.port1, this.port2);
  }
}

/** @type {Set<BroadcastChannel>} */
const listening = new Set();

export class BroadcastChannel extends EventTarget {
  #name;

  /** @param {string} name */
  constructor(name) {
    super();
    this.#name = `${name}`;
    listening.add(this);
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} value */
  postMessage(value) {
    if (!listening.has(this)) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    for (const other of listening) {
      if (other === this || other.#name !== this.#name) continue;
      const event = new MessageEvent('message', { data: structuredClone(value) });
      timers.setImmediate(() => listening.has(other) && other.dispatchEvent(event));
    }
  }

  close() {
    listening.delete(this);
  }
  ref() {
    return this;
  }
  unref() {
    return this;
  }
}

for (const Class of [MessagePort, BroadcastChannel]) {
  defineHandler(Class, 'message');
  defineHandler(Class, 'messageerror');
  expose(Class, Class.name);
}
