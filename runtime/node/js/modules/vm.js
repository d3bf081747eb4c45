import host from '#host';
import { invalidType, outOfRange, unsupported } from '../internal/errors.js';
import { localize } from '../internal/globals.js';
import { state } from '../internal/lifecycle.js';
import { addRealm } from '../internal/realms.js';
import { firstLineShifts, installStackTraces } from '../internal/stack.js';
import { noteLegacyRegExp } from '../loader/legacy-regexp.js';
import { Sandbox } from '../vm/sandbox.js';

/** @typedef {{ filename?: string, lineOffset?: number, columnOffset?: number, timeout?: number }} Options */

const constants = Object.freeze({
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});
const CONSOLE_METHODS = 'log info warn error debug trace dir table group groupEnd assert count time timeEnd'.split(' ');

/** @type {WeakMap<object, { global: object, sync?(): void }>} */
const contexts = new WeakMap();

/** @type {typeof import('../internal/vm-modules.js') | undefined} */
const modules = state.options.has('--experimental-vm-modules') ? host.builtin('internal/vm-modules') : undefined;

/** Has the caller's own function answer the `import()` of a script. @param {string} filename @param {any} options */
function routeImports(filename, options) {
  const find = options?.importModuleDynamically;
  if (!modules || typeof find !== 'function') return;
  /** @type {import('../internal/esm.js').VirtualModule['resolve']} */
  const resolve = (specifier, attributes) => modules.dynamicImport(() => find(specifier, undefined, attributes));
  host.builtin('internal/esm').virtualModules.set(filename, { resolve });
}

/** @param {string | Options | undefined} options @returns {Options} */
function readOptions(options = {}) {
  if (typeof options === 'string') return { filename: options };
  if (typeof options !== 'object' || options === null) throw invalidType('options', 'object', options);
  return options;
}

function newGlobal() {
  const global = host.newContext();
  installStackTraces(global);
  localize(global);
  // As in V8, a new context has a console that prints nothing.
  const console = Object.fromEntries(CONSOLE_METHODS.map((name) => [name, () => {}]));
  Object.defineProperty(global, 'console', { value: console, writable: true, configurable: true });
  for (const [name, chunk] of Object.entries({ Intl: 'internal/intl', Atomics: 'internal/atomics' })) {
    /** @param {unknown} value */
    const set = (value) => Object.defineProperty(global, name, { value, writable: true, configurable: true });
    Object.defineProperty(global, name, { get: () => host.builtin(chunk)[name], set, configurable: true });
  }
  addRealm(global);
  return global;
}

/** @param {unknown} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) throw invalidType('object', 'object', object);
  return contexts.has(object);
}

/** @param {any} [object] @param {{ codeGeneration?: { strings?: boolean }, microtaskMode?: string }} [options] */
function createContext(object = constants.DONT_CONTEXTIFY, options = {}) {
  if (options.codeGeneration?.strings === false) throw unsupported('A context that forbids eval');
  if (options.microtaskMode) throw unsupported('A context with a microtask queue of its own');
  if (object === constants.DONT_CONTEXTIFY) {
    const global = newGlobal();
    contexts.set(global, { global });
    return global;
  }
  if (!isContext(object)) contexts.set(object, new Sandbox(object, newGlobal()));
  return object;
}

/** @param {object} object */
function contextOf(object) {
  const context = isContext(object) && contexts.get(object);
  if (!context) throw invalidType('contextifiedObject', 'an vm.Context', object);
  return context;
}

/** @param {string} code @param {Options} options @param {object} [object] */
function evaluate(code, { filename = 'evalmachine.<anonymous>', lineOffset = 0, columnOffset = 0, timeout }, object) {
  if (timeout !== undefined && !(Number.isInteger(timeout) && timeout > 0))
    throw outOfRange('options.timeout', '> 0', timeout);
  const context = object === undefined ? undefined : contextOf(object);
  noteLegacyRegExp(code);
  firstLineShifts.set(filename, -columnOffset);
  context?.sync?.();
  try {
    return host.evaluate(code, filename, {
      global: context?.global,
      firstLine: Math.max(1, lineOffset + 1),
      timeoutMs: timeout,
    });
  } finally {
    context?.sync?.();
  }
}

class Script {
  #code;
  #options;

  /** @param {string} code @param {string | (Options & { cachedData?: unknown })} [options] */
  constructor(code, options) {
    this.#code = `${code}`;
    const { filename = 'evalmachine.<anonymous>', lineOffset, columnOffset } = readOptions(options);
    this.#options = { filename, lineOffset, columnOffset };
    routeImports(filename, options);
    host.checkSyntax(this.#code, filename, false);
    if (typeof options === 'object' && options.cachedData) this.cachedDataRejected = true;
  }

  /** @param {Options} [options] */
  runInThisContext(options) {
    return evaluate(this.#code, { ...this.#options, timeout: options?.timeout });
  }

  /** @param {object} object @param {Options} [options] */
  runInContext(object, options) {
    return evaluate(this.#code, { ...this.#options, timeout: options?.timeout }, object ?? null);
  }

  /** @param {object} [object] @param {Options} [options] */
  runInNewContext(object, options) {
    return this.runInContext(createContext(object), options);
  }

  /** There is no code cache, and one that is passed back is reported as rejected. */
  createCachedData() {
    return Buffer.alloc(0);
  }
}

/**
 * @param {string} code @param {string[]} [parameters]
 * @param {Options & { parsingContext?: object, contextExtensions?: object[] }} [options]
 */
function compileFunction(code, parameters = [], options = {}) {
  if (typeof code !== 'string') throw invalidType('code', 'string', code);
  if (!Array.isArray(parameters)) throw invalidType('params', 'Array', parameters);
  const { filename = '', lineOffset, columnOffset = 0, parsingContext, contextExtensions = [] } = options;
  const scopes = contextExtensions.map((_, index) => `with (this[${index}]) `).join('');
  const opening = `(function () { ${scopes}return function (${parameters.join(', ')}) {`;
  const wrapped = `${opening}${code.replace(/^#!/, '//')}\n}})`;
  const placed = { filename: filename || '<input>', lineOffset, columnOffset: columnOffset - opening.length };
  routeImports(placed.filename, options);
  return evaluate(wrapped, placed, parsingContext).call(contextExtensions);
}

export default {
  ...(modules && {
    Module: modules.Module,
    SourceTextModule: modules.SourceTextModule,
    SyntheticModule: modules.SyntheticModule,
  }),
  Script,
  constants,
  createContext,
  isContext,
  compileFunction,
  /** @param {string} code @param {string | Options} [options] */
  createScript: (code, options) => new Script(code, options),
  /** @param {string} code @param {string | Options} [options] */
  runInThisContext: (code, options) => evaluate(`${code}`, readOptions(options)),
  /** @param {string} code @param {object} object @param {string | Options} [options] */
  runInContext: (code, object, options) => evaluate(`${code}`, readOptions(options), object ?? null),
  /** @param {string} code @param {object} [object] @param {string | Options} [options] */
  runInNewContext: (code, object, options) => evaluate(`${code}`, readOptions(options), createContext(object)),
  measureMemory: () => Promise.reject(unsupported('vm.measureMemory', 'Use process.memoryUsage().')),
};
