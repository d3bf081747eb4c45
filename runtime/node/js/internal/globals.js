// Defines the globals that QuickJS lacks. Each loads its chunk when first read.
import host from '#host';

/** The globals that each chunk exports by name. */
const SOURCES = {
  buffer: 'Buffer',
  'internal/url': 'URL URLSearchParams',
  'internal/encoding': 'TextEncoder TextDecoder',
  'internal/event-target': 'Event CustomEvent EventTarget AbortController AbortSignal',
  'internal/clone': 'structuredClone',
  'internal/messaging': 'MessageChannel MessagePort MessageEvent BroadcastChannel',
  'internal/atomics': 'Atomics',
  'internal/blob': 'Blob File',
  'internal/fetch': 'fetch FormData Headers Request Response',
  'internal/intl': 'Intl',
  perf_hooks: `performance Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList`,
  'stream/web': `ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest
    ReadableByteStreamController ReadableStreamDefaultController TransformStream TransformStreamDefaultController
    WritableStream WritableStreamDefaultWriter WritableStreamDefaultController ByteLengthQueuingStrategy
    CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream`,
};

/** @param {string} name @param {() => unknown} load */
function defineLazily(name, load) {
  /** @type {{ value: unknown } | undefined} */
  let loaded;
  const enumerable = /^(fetch|crypto|performance|structuredClone)$/.test(name);
  // Sandboxes copy these accessors to other objects, so an assignment changes only the object that it is made on.
  /** @this {object | undefined} @param {unknown} value */
  function set(value) {
    Object.defineProperty(this ?? globalThis, name, { value, enumerable, writable: true, configurable: true });
  }
  const get = () => {
    loaded ??= { value: load() };
    const current = Object.getOwnPropertyDescriptor(globalThis, name);
    if (current?.get === get && current.configurable) set.call(globalThis, loaded.value);
    return loaded.value;
  };
  Object.defineProperty(globalThis, name, { get, set, enumerable, configurable: true });
}

for (const [chunk, names] of Object.entries(SOURCES)) {
  for (const name of names.split(/\s+/)) defineLazily(name, () => host.builtin(chunk)[name]);
}
defineLazily('console', () => host.builtin('console'));
defineLazily('crypto', () => host.builtin('crypto').webcrypto);
defineLazily('Crypto', () => host.builtin('crypto').webcrypto.constructor);
defineLazily('SubtleCrypto', () => host.builtin('crypto').webcrypto.subtle.constructor);

/** Replaces the methods that depend on a locale. A new context needs this too. @param {typeof globalThis} realm */
export function localize(realm) {
  const methods = /** @type {const} */ ([
    ['Number', 'toLocaleString'],
    ['BigInt', 'toLocaleString'],
    ['Array', 'toLocaleString'],
    ['Date', 'toLocaleString'],
    ['Date', 'toLocaleDateString'],
    ['Date', 'toLocaleTimeString'],
    ['String', 'localeCompare'],
    ['String', 'toLocaleLowerCase'],
    ['String', 'toLocaleUpperCase'],
  ]);
  for (const [type, name] of methods) {
    /** @type {Function | undefined} */
    let method;
    const { [name]: value } = {
      /** @param {unknown[]} args */
      [name](...args) {
        method ??= host.builtin('internal/intl').localeMethods[type][name];
        return /** @type {Function} */ (method)(this, ...args);
      },
    };
    Object.defineProperty(realm[type].prototype, name, { value, writable: true, configurable: true });
  }
  const { prototype } = realm.Date;
  for (const name of /** @type {const} */ (['toString', 'toTimeString'])) {
    const plain = prototype[name];
    prototype[name] = {
      /** @this {Date} */
      [name]() {
        const text = plain.call(this);
        return text === 'Invalid Date' ? text : `${text} (${host.builtin('internal/intl').zoneName(this, text)})`;
      },
    }[name];
  }
}
localize(globalThis);
