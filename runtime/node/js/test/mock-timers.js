// `mock.timers` of `node:test`: a clock that moves only when told to.
import host from '#host';
import { invalidType, nodeError } from '../internal/errors.js';

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date'];
const RealDate = Date;

class Timer {
  /** @param {number} id @param {number} due @param {() => void} fire @param {number} [period] */
  constructor(id, due, fire, period) {
    this.id = id;
    this.due = due;
    this.fire = fire;
    this.period = period;
  }

  hasRef() {
    return true;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  refresh() {
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }
}

/** @param {string} name @param {unknown} value */
function requireTime(name, value) {
  if (typeof value !== 'number') throw invalidType(name, 'number', value);
  if (value >= 0) return;
  throw nodeError(
    TypeError,
    'ERR_INVALID_ARG_VALUE',
    `The argument '${name}' must be a positive integer. Received ${value}`,
  );
}

/** @param {AbortSignal} signal */
const abortError = (signal) =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });

export class MockTimers {
  /** @type {Map<number, Timer>} */
  #timers = new Map();
  /** What puts the real functions back, while the clock is on. @type {(() => void)[] | undefined} */
  #undo;
  #now = 0;
  #lastId = 0;

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#undo) throw nodeError(Error, 'ERR_INVALID_STATE', 'Invalid state: MockTimers is already enabled!');
    const unknown = apis.find((api) => !APIS.includes(api));
    if (unknown) {
      const message = `The property 'options.apis' option ${unknown} is not supported. Received '${unknown}'`;
      throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    const start = now instanceof RealDate ? now.getTime() : now;
    requireTime('now', start);
    this.#now = start;
    this.#undo = [];
    for (const api of apis) {
      if (api === 'Date') this.#replace(globalThis, api, this.#date());
      else this.#replaceTimer(api);
    }
  }

  /** @param {any} owner @param {string} name @param {unknown} value */
  #replace(owner, name, value) {
    const real = owner[name];
    owner[name] = value;
    this.#undo?.unshift(() => (owner[name] = real));
  }

  /** @param {string} api */
  #replaceTimer(api) {
    /** @param {Function} callback @param {any[]} rest */
    const set = (callback, ...rest) => {
      const delay = api === 'setImmediate' ? -1 : Number(rest.shift()) || 0;
      return this.#schedule(delay, () => callback(...rest), api === 'setInterval' ? Math.max(delay, 1) : undefined);
    };
    for (const owner of [globalThis, host.builtin('timers')]) {
      this.#replace(owner, api, set);
      this.#replace(
        owner,
        api.replace('set', 'clear'),
        (/** @type {unknown} */ timer) => void this.#timers.delete(Number(timer)),
      );
    }
    /** @type {Record<string, (...args: any[]) => unknown>} */
    const promised = {
      setTimeout: (delay, value, options) => this.#sleep(delay, value, options),
      setImmediate: (value, options) => this.#sleep(-1, value, options),
      setInterval: (delay, value, options) => this.#repeat(delay, value, options),
    };
    this.#replace(host.builtin('timers/promises'), api, promised[api]);
  }

  /** @param {number} delay @param {() => void} fire @param {number} [period] */
  #schedule(delay, fire, period) {
    const timer = new Timer(++this.#lastId, this.#now + delay, fire, period);
    this.#timers.set(timer.id, timer);
    return timer;
  }

  /** @param {number} delay @param {unknown} value @param {{ signal?: AbortSignal }} [options] */
  #sleep(delay, value, { signal } = {}) {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      signal?.addEventListener('abort', () => reject(abortError(signal)));
      this.#schedule(delay || 0, () => resolve(value));
    });
  }

  /** @param {number} period @param {unknown} value @param {{ signal?: AbortSignal }} [options] */
  async *#repeat(period, value, options) {
    for (let due = this.#now + period; ; due += period) {
      yield due > this.#now ? await this.#sleep(due - this.#now, value, options) : value;
    }
  }

  #date() {
    const now = () => this.#now;
    return new Proxy(RealDate, {
      apply: () => new RealDate(now()).toString(),
      construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now()], newTarget),
      get: (target, key) => (key === 'now' ? now : key === 'isMock' || Reflect.get(target, key)),
    });
  }

  #requireEnabled() {
    if (this.#undo) return;
    const message = 'Invalid state: You should enable MockTimers first by calling the .enable function';
    throw nodeError(Error, 'ERR_INVALID_STATE', message);
  }

  #earliest() {
    let earliest;
    for (const timer of this.#timers.values()) if (!earliest || timer.due < earliest.due) earliest = timer;
    return earliest;
  }

  /** As in Node 20, the clock jumps first, and then the timers that are due fire. */
  tick(ms = 1) {
    this.#requireEnabled();
    requireTime('time', ms);
    this.#now += ms;
    for (let timer; (timer = this.#earliest()) && timer.due <= this.#now;) {
      if (timer.period) timer.due += timer.period;
      else this.#timers.delete(timer.id);
      timer.fire();
    }
  }

  runAll() {
    this.tick([...this.#timers.values()].reduce((longest, { due }) => Math.max(longest, due - this.#now), 0));
  }

  setTime(ms = 0) {
    requireTime('time', ms);
    this.#requireEnabled();
    this.#now = ms;
  }

  reset() {
    for (const undo of this.#undo ?? []) undo();
    this.#undo = undefined;
    this.#timers.clear();
  }

  [Symbol.dispose]() {
    this.reset();
  }
}
