import { invalidType } from '../internal/errors.js';

/** @typedef {string | symbol} Name */

class Channel {
  /** @type {Function[]} */
  #subscribers = [];
  /** @type {Map<{ run: Function }, Function>} */
  #stores = new Map();

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length + this.#stores.size > 0;
  }

  /** @param {Function} subscriber */
  subscribe(subscriber) {
    if (typeof subscriber !== 'function') throw invalidType('subscription', 'function', subscriber);
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Function} subscriber */
  unsubscribe(subscriber) {
    const at = this.#subscribers.indexOf(subscriber);
    if (at >= 0) this.#subscribers = this.#subscribers.toSpliced(at, 1);
    return at >= 0;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  }

  /** @param {{ run: Function }} store */
  bindStore(store, transform = (/** @type {unknown} */ message) => message) {
    this.#stores.set(store, transform);
  }

  /** @param {{ run: Function }} store */
  unbindStore(store) {
    return this.#stores.delete(store);
  }

  /** @param {unknown} message @param {Function} task @param {unknown} [self] @param {unknown[]} args */
  runStores(message, task, self, ...args) {
    const run = () => {
      this.publish(message);
      return task.apply(self, args);
    };
    return [...this.#stores].reduce(
      (inner, [store, transform]) =>
        () =>
          store.run(transform(message), inner),
      run,
    )();
  }
}

/** @type {Map<Name, Channel>} */
const channels = new Map();

/** @param {Name} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw invalidType('channel', ['string', 'symbol'], name);
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return /** @type {Channel} */ (channels.get(name));
}

const STAGES = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

class TracingChannel {
  /** @param {string | Record<string, Channel>} source */
  constructor(source) {
    const stages = STAGES.map((stage) =>
      typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : source[stage],
    );
    this.start = stages[0];
    this.end = stages[1];
    this.asyncStart = stages[2];
    this.asyncEnd = stages[3];
    this.error = stages[4];
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  /** @param {Record<string, Function>} handlers */
  subscribe(handlers) {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  /** @param {Record<string, Function>} handlers */
  unsubscribe(handlers) {
    return !STAGES.map((stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage])).includes(false);
  }

  /** @param {object} context @param {() => unknown} task */
  #trace(context, task) {
    return this.start.runStores(context, () => {
      try {
        return task();
      } catch (error) {
        this.error.publish(Object.assign(context, { error }));
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  /** @param {any} context @param {{ error: unknown } | { result: unknown }} outcome @param {() => unknown} proceed */
  #resume(context, outcome, proceed) {
    Object.assign(context, outcome);
    if ('error' in outcome) this.error.publish(context);
    return this.asyncStart.runStores(context, () => {
      try {
        return proceed();
      } finally {
        this.asyncEnd.publish(context);
      }
    });
  }

  /** @param {Function} task @param {any} context @param {unknown} self @param {unknown[]} args */
  traceSync(task, context = {}, self = undefined, ...args) {
    return this.hasSubscribers
      ? this.#trace(context, () => (context.result = task.apply(self, args)))
      : task.apply(self, args);
  }

  /** @param {Function} task @param {unknown} self @param {unknown[]} args */
  tracePromise(task, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return task.apply(self, args);
    return this.#trace(context, () =>
      Promise.resolve(task.apply(self, args)).then(
        (result) => this.#resume(context, { result }, () => result),
        (error) => this.#resume(context, { error }, () => Promise.reject(error)),
      ),
    );
  }

  /** @param {Function} task @param {unknown} self @param {any[]} args */
  traceCallback(task, position = -1, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return task.apply(self, args);
    const callback = args.at(position);
    const traced = (/** @type {unknown[]} */ ...results) =>
      this.#resume(context, results[0] ? { error: results[0] } : { result: results[1] }, () => callback(...results));
    return this.#trace(context, () => task.apply(self, args.with(position, traced)));
  }
}

export default {
  Channel,
  channel,
  hasSubscribers: (/** @type {Name} */ name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (/** @type {Name} */ name, /** @type {Function} */ subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (/** @type {Name} */ name, /** @type {Function} */ subscriber) => channel(name).unsubscribe(subscriber),
  tracingChannel: (/** @type {string} */ name) => new TracingChannel(name),
};
