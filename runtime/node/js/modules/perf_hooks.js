import host from '#host';
import { invalidType, unsupported } from '../internal/errors.js';
import { createHistogram } from '../web/histogram.js';
import { expose } from '../web/interface.js';

/** @typedef {{ name: string, entryType: string, startTime: number, duration: number, detail: unknown }} Fields */

class PerformanceEntry {
  #fields;

  /** @param {Fields} fields */
  constructor(fields) {
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }
  get entryType() {
    return this.#fields.entryType;
  }
  get startTime() {
    return this.#fields.startTime;
  }
  get duration() {
    return this.#fields.duration;
  }
  get detail() {
    return this.#fields.detail;
  }
  toJSON() {
    return { ...this.#fields };
  }
}

const copyOf = (/** @type {unknown} */ detail) => (detail === undefined ? null : structuredClone(detail));

class PerformanceMark extends PerformanceEntry {
  /** @param {string} name @param {{ startTime?: number, detail?: unknown }} [options] */
  constructor(name, options = undefined) {
    super({
      name: `${name}`,
      entryType: 'mark',
      startTime: options?.startTime ?? host.now(),
      duration: 0,
      detail: copyOf(options?.detail),
    });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/** @param {PerformanceEntry[]} entries @param {string} [name] @param {string} [type] */
const select = (entries, name, type) =>
  entries
    .filter((entry) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === type))
    .sort((a, b) => a.startTime - b.startTime);

class PerformanceObserverEntryList {
  #entries;

  /** @param {PerformanceEntry[]} entries */
  constructor(entries) {
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries);
  }
  getEntriesByType(/** @type {string} */ type) {
    return select(this.#entries, undefined, type);
  }
  getEntriesByName(/** @type {string} */ name, /** @type {string=} */ type) {
    return select(this.#entries, name, type);
  }
}

/** @type {PerformanceEntry[]} */
let timeline = [];
/** @type {Map<string, number>} */
const latestMarks = new Map();
/** @type {Map<PerformanceObserver, (entry: PerformanceEntry) => void>} */
const observers = new Map();

/** @template {PerformanceEntry} T @param {T} entry */
function record(entry) {
  if (entry.entryType !== 'function') timeline.push(entry);
  for (const offer of observers.values()) offer(entry);
  return entry;
}

class PerformanceObserver {
  static supportedEntryTypes = ['function', 'mark', 'measure'];
  #callback;
  /** @type {string[]} */
  #types = [];
  /** @type {PerformanceEntry[]} */
  #waiting = [];

  /** @param {Function} callback */
  constructor(callback) {
    if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
    this.#callback = callback;
  }

  /** @param {{ entryTypes?: string[], type: string, buffered?: boolean }} options */
  observe({ entryTypes, type, buffered }) {
    this.#types = entryTypes ?? [...this.#types, type];
    observers.set(this, (entry) => this.#offer(entry));
    if (buffered) for (const entry of select(timeline, undefined, type)) this.#offer(entry);
  }

  /** @param {PerformanceEntry} entry */
  #offer(entry) {
    if (!this.#types.includes(entry.entryType) || this.#waiting.push(entry) > 1) return;
    host.builtin('timers').setImmediate(() => {
      if (this.#waiting.length) this.#callback(new PerformanceObserverEntryList(this.takeRecords()), this);
    });
  }

  takeRecords() {
    return this.#waiting.splice(0);
  }

  disconnect() {
    observers.delete(this);
    this.#waiting = [];
    this.#types = [];
  }
}

/** @param {string | number} mark */
function timeOf(mark) {
  const time = typeof mark === 'number' ? mark : latestMarks.get(`${mark}`);
  if (time === undefined) throw new DOMException(`The "${mark}" performance mark has not been set`, 'SyntaxError');
  return time;
}

/** @param {string} type @param {string} [name] */
function clear(type, name) {
  timeline = timeline.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
}

const timeOrigin = Date.now() - host.now();

class Performance {
  get timeOrigin() {
    return timeOrigin;
  }
  now() {
    return host.now();
  }
  toJSON() {
    return { timeOrigin };
  }
  getEntries() {
    return select(timeline);
  }
  getEntriesByType(/** @type {string} */ type) {
    return select(timeline, undefined, type);
  }
  getEntriesByName(/** @type {string} */ name, /** @type {string=} */ type) {
    return select(timeline, name, type);
  }
  clearMeasures(/** @type {string=} */ name) {
    clear('measure', name);
  }
  clearResourceTimings(/** @type {string=} */ name) {
    clear('resource', name);
  }

  /** @param {string} [name] */
  clearMarks(name) {
    clear('mark', name);
    if (name === undefined) latestMarks.clear();
    else latestMarks.delete(name);
  }

  /** @param {string} name @param {{ startTime?: number, detail?: unknown }} [options] */
  mark(name, options = undefined) {
    const mark = new PerformanceMark(name, options);
    latestMarks.set(mark.name, mark.startTime);
    return record(mark);
  }

  /** @param {string} name @param {any} [startOrOptions] @param {string} [endMark] */
  measure(name, startOrOptions = undefined, endMark = undefined) {
    const {
      start,
      end = endMark,
      duration,
      detail,
    } = Object(startOrOptions) === startOrOptions ? startOrOptions : /** @type {any} */ ({ start: startOrOptions });
    let endTime = start !== undefined && duration !== undefined ? timeOf(start) + duration : host.now();
    if (end !== undefined) endTime = timeOf(end);
    const startTime = start === undefined ? endTime - (duration ?? endTime) : timeOf(start);
    return record(
      new PerformanceMeasure({
        name,
        entryType: 'measure',
        startTime,
        duration: endTime - startTime,
        detail: copyOf(detail),
      }),
    );
  }

  /** @param {Function} timed @param {{ histogram?: { record(ns: number): void } }} [options] */
  timerify(timed, options = undefined) {
    /** @this {unknown} @param {unknown[]} args */
    function timerified(...args) {
      const startTime = host.now();
      const result = new.target ? Reflect.construct(timed, args) : timed.apply(this, args);
      const finish = () => {
        const duration = host.now() - startTime;
        options?.histogram?.record(Math.max(1, Math.ceil(duration * 1e6)));
        record(new PerformanceEntry({ name: timed.name, entryType: 'function', startTime, duration, detail: args }));
      };
      if (typeof result?.finally === 'function') return result.finally(finish);
      finish();
      return result;
    }
    return Object.defineProperty(timerified, 'name', { value: `timerified ${timed.name}` });
  }

  eventLoopUtilization() {
    throw unsupported('performance.eventLoopUtilization', 'Time the work with performance.now().');
  }
}

for (const Class of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) {
  expose(Class, Class.name, ['name', 'entryType', 'startTime', 'duration', 'detail']);
}
expose(Performance, 'Performance', ['timeOrigin']);

/** Samples how late a repeating timer is. @param {{ resolution?: number }} [options] */
function monitorEventLoopDelay({ resolution = 10 } = {}) {
  const histogram = createHistogram();
  const timers = host.builtin('timers');
  /** @type {unknown} */
  let timer;
  /** @param {boolean} isOn */
  function turn(isOn) {
    if (isOn === Boolean(timer)) return false;
    timer = isOn ? timers.setInterval(() => histogram.recordDelta(), resolution).unref() : timers.clearInterval(timer);
    return true;
  }
  return Object.assign(histogram, { enable: () => turn(true), disable: () => turn(false) });
}

export default {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  monitorEventLoopDelay,
  createHistogram,
  performance: new Performance(),
  constants: {},
};
