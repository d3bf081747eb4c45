// Makes the project's jsdom or happy-dom the global window.

/** What Node has too, but the DOM accepts only its own of. */
const TAKEN_FROM_DOM =
  `Event EventTarget CustomEvent MessageEvent DOMException Blob File FormData AbortController AbortSignal
  navigator Navigator localStorage sessionStorage Storage`.split(/\s+/);
const SELF_NAMES = ['window', 'self', 'top', 'parent'];
const DEFAULT_URL = 'http://localhost:3000';

/** @param {object} target @param {string} name @param {unknown} value */
const define = (target, name, value) =>
  Object.defineProperty(target, name, { value, writable: true, configurable: true });

/** @param {any} window */
function expose(window) {
  const inherited = ['addEventListener', 'removeEventListener', 'dispatchEvent'];
  const names = new Set(inherited);
  for (let owner = window; owner && Object.getPrototypeOf(owner); owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) names.add(name);
  }
  for (const name of names) {
    if (name.startsWith('_') || (name in globalThis && !TAKEN_FROM_DOM.includes(name))) continue;
    const { value } = inherited.includes(name)
      ? { value: window[name] }
      : (Object.getOwnPropertyDescriptor(window, name) ?? {});
    if (typeof value === 'function' && /^[a-z]/.test(name)) {
      define(globalThis, name, value.bind(window));
      continue;
    }
    // A handler such as `onload` must reach the window, and anything else is simply replaced.
    const set = (/** @type {unknown} */ next) =>
      name.startsWith('on') ? (window[name] = next) : define(globalThis, name, next);
    Object.defineProperty(globalThis, name, { get: () => window[name], set, configurable: true });
  }
  for (const name of SELF_NAMES) define(globalThis, name, globalThis);
  define(window.document, 'defaultView', globalThis);
}

/** An error in a listener fails the run, unless the test listens for errors itself.
 * @param {any} window @param {(error: unknown) => void} onError */
function watchErrors(window, onError) {
  const own = new Set();
  window.addEventListener('error', (/** @type {ErrorEvent} */ event) => {
    if (own.size || !event.error) return;
    event.preventDefault();
    onError(event.error);
  });
  for (const [method, change] of /** @type {const} */ ([
    ['addEventListener', 'add'],
    ['removeEventListener', 'delete'],
  ])) {
    define(globalThis, method, (/** @type {unknown[]} */ ...args) => {
      if (args[0] === 'error') own[change](args[1]);
      return window[method](...args);
    });
  }
}

/** @param {Record<string, any>} settings @param {(name: string) => Promise<any>} importPackage
 * @param {(error: unknown) => void} onError */
export async function setUpEnvironment({ environment, environmentOptions = {} }, importPackage, onError) {
  if (environment === 'node') return;
  if (environment === 'happy-dom') {
    const { Window } = await importPackage(environment);
    return expose(new Window({ url: DEFAULT_URL, console, ...environmentOptions }));
  }
  if (environment !== 'jsdom')
    throw new Error(`The environment "${environment}" cannot run here. Use node, jsdom or happy-dom.`);
  const { JSDOM } = await importPackage(environment);
  const { html = '<!DOCTYPE html>', ...options } = environmentOptions;
  const dom = new JSDOM(html, { url: DEFAULT_URL, pretendToBeVisual: true, runScripts: 'dangerously', ...options });
  expose(dom.window);
  watchErrors(dom.window, onError);
  define(globalThis, 'jsdom', dom);
}
