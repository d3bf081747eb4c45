// Timeouts, intervals and immediates, in the order in which Node runs them.
import host from '#host';
import { Heap } from '../process/heap.js';
import { invalidType } from './errors.js';
import { blockOn, context, parts, runTask } from './loop.js';

const LONGEST_DELAY = 2 ** 31 - 1;
/** Timers set this close together are ordered as if set at once, since V8 would have taken no time between them. */
const SAME_MOMENT_MS = 25;

/** @typedef {{ timer: Timeout | undefined, due: number, rank: number, order: number }} Entry */

/** @type {Heap<Entry>} */
const queue = new Heap((a, b) => a.rank - b.rank || a.order - b.order);
/** Timers that a script has turned into numbers. @type {Map<string, Timeout>} */
const byId = new Map();
/** @type {Immediate[]} */
let immediates = [];
let [liveTimeouts, liveImmediates, cancelled, counter, moment, isFirstTurn] = [0, 0, 0, 0, -Infinity, true];

/** @type {(timer: Timeout) => void} */
let fire;
/** @type {(immediate: Immediate) => void} */
let runImmediate;

class Timeout {
  /** @type {Entry | undefined} */
  #entry;
  #id = ++counter;
  #hasRef = true;
  #isClosed = false;
  #context = context.current;

  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args @param {boolean} repeats */
  constructor(callback, delay, args, repeats) {
    if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
    const ms = Number(delay);
    if (ms > LONGEST_DELAY) {
      const warning = `${ms} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
      host.builtin('process').emitWarning(warning, 'TimeoutOverflowWarning');
    }
    this._idleTimeout = ms >= 1 && ms <= LONGEST_DELAY ? ms : 1;
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this.refresh();
  }

  static {
    fire = (timer) => {
      const started = host.now();
      timer.#unschedule();
      try {
        context.current = timer.#context;
        Reflect.apply(timer._onTimeout, timer, timer._timerArgs);
      } finally {
        if (timer._repeat && !timer.#isClosed) timer.#schedule(started);
        else if (!timer.#entry) timer.#end();
      }
    };
  }

  /** @param {number} now */
  #schedule(now) {
    this.#unschedule();
    if (now - moment > SAME_MOMENT_MS) moment = now;
    const delay = Math.trunc(this._idleTimeout);
    this.#entry = { timer: this, due: now + delay, rank: moment + delay, order: ++counter };
    this._destroyed = false;
    queue.push(this.#entry);
    if (this.#hasRef) liveTimeouts++;
  }

  #unschedule() {
    if (!this.#entry) return;
    this.#entry.timer = undefined;
    this.#entry = undefined;
    if (this.#hasRef) liveTimeouts--;
    if (++cancelled > 64 && cancelled > queue.size / 2) {
      queue.retain((entry) => entry.timer !== undefined);
      cancelled = 0;
    }
  }

  #end() {
    this._destroyed = true;
    if (byId.size) byId.delete(String(this.#id));
  }

  /** @param {boolean} hasRef */
  #setRef(hasRef) {
    if (this.#entry && this.#hasRef !== hasRef) liveTimeouts += hasRef ? 1 : -1;
    this.#hasRef = hasRef;
    return this;
  }

  refresh() {
    if (!this.#isClosed) this.#schedule(host.now());
    return this;
  }
  close() {
    this.#isClosed = true;
    this.#unschedule();
    this.#end();
    return this;
  }
  ref() {
    return this.#setRef(true);
  }
  unref() {
    return this.#setRef(false);
  }
  hasRef() {
    return this.#hasRef;
  }
  [Symbol.toPrimitive]() {
    if (!this._destroyed) byId.set(String(this.#id), this);
    return this.#id;
  }
  [Symbol.dispose]() {
    this.close();
  }
}

class Immediate {
  #hasRef = false;
  #context = context.current;

  /** @param {Function} callback @param {unknown[]} args */
  constructor(callback, args) {
    if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    immediates.push(this.ref());
  }

  static {
    runImmediate = (immediate) => {
      if (immediate._destroyed) return;
      clearImmediate(immediate);
      runTask(immediate._onImmediate, immediate, immediate._argv, immediate.#context);
    };
  }

  ref() {
    if (!this.#hasRef && !this._destroyed) [this.#hasRef, liveImmediates] = [true, liveImmediates + 1];
    return this;
  }
  unref() {
    if (this.#hasRef) [this.#hasRef, liveImmediates] = [false, liveImmediates - 1];
    return this;
  }
  hasRef() {
    return this.#hasRef;
  }
  [Symbol.dispose]() {
    clearImmediate(this);
  }
}

/** @param {Function} callback @param {unknown} [delay] @param {unknown[]} args */
export const setTimeout = (callback, delay, ...args) => new Timeout(callback, delay, args, false);
/** @param {Function} callback @param {unknown} [delay] @param {unknown[]} args */
export const setInterval = (callback, delay, ...args) => new Timeout(callback, delay, args, true);
/** @param {Function} callback @param {unknown[]} args */
export const setImmediate = (callback, ...args) => new Immediate(callback, args);

/** @param {unknown} timer */
export function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') byId.get(String(timer))?.close();
}

/** @param {unknown} timer */
export const clearInterval = (timer) => clearTimeout(timer);

/** @param {unknown} immediate */
export function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate.unref()._destroyed = true;
}

for (const [name, schedule] of Object.entries({ setTimeout, setImmediate })) {
  const get = () => host.builtin('timers/promises')[name];
  Object.defineProperty(schedule, Symbol.for('nodejs.util.promisify.custom'), { get, enumerable: true });
}

/** What `process.getActiveResourcesInfo` lists. */
export const liveTimerKinds = () => [
  ...Array(liveTimeouts).fill('Timeout'),
  ...Array(liveImmediates).fill('Immediate'),
];

function nextEntry() {
  while (queue.size && !queue.peek().timer) {
    queue.pop();
    cancelled--;
  }
  return queue.size ? queue.peek() : undefined;
}

parts.hasLiveTimers = () => liveTimeouts + liveImmediates > 0;
parts.msToNextTimer = () => (liveImmediates ? 0 : Math.max(0, (nextEntry()?.due ?? Infinity) - host.now()));

parts.runTimers = () => {
  // Node takes over a millisecond to reach its loop, so a script's `setTimeout(f, 0)` comes before its immediates.
  if (isFirstTurn && immediates.length && queue.size) blockOn([], 1);
  isFirstTurn = false;
  const now = host.now();
  // Timers of one rank run in one turn, as do those that Node has in one millisecond.
  let rank = NaN;
  for (let entry; (entry = nextEntry()) && (entry.due <= now || entry.rank === rank);) {
    if (entry.due > host.now()) blockOn([], entry.due - host.now());
    rank = entry.rank;
    moment = -Infinity;
    runTask(fire, undefined, [entry.timer]);
  }
  moment = -Infinity;
};

parts.runImmediates = () => {
  if (!immediates.length) return;
  const batch = immediates;
  immediates = [];
  for (const immediate of batch) runImmediate(immediate);
};
