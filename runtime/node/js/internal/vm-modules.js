// `vm.SourceTextModule` and `vm.SyntheticModule`, on which Jest runs ES modules. QuickJS asks for a module's imports
// without waiting, so they are found by a trial first, and linked before it sees the module again.
import host from '#host';
import { nodeError } from './errors.js';
import { virtualModules } from './esm.js';
import { VIRTUAL_MARK } from './stack.js';

/** @typedef {(specifier: string, referrer: any, extra: any) => any} Linker */

let count = 0;
/** While set, an import is a static one. */
let isLinking = false;

/** Gives the name that QuickJS knows it by. @param {string} label @param {import('./esm.js').VirtualModule} module */
function register(label, module) {
  const name = `${label}${VIRTUAL_MARK}${count++}`;
  virtualModules.set(name, module);
  return name;
}

/** @param {string} source @param {object} [meta] */
const fixed = (source, meta = {}) => ({ load: () => ({ source, meta }), resolve: () => EMPTY });
/** @type {string} */
const EMPTY = register('', fixed(''));

/** @param {string} source @param {string} identifier */
function importsOf(source, identifier) {
  /** @type {Map<string, object>} */
  const requests = new Map();
  const resolve = (/** @type {string} */ specifier, /** @type {object} */ attributes) => {
    requests.set(specifier, attributes);
    return EMPTY;
  };
  const tried = register(identifier, { ...fixed(source), resolve });
  const stop = new Error();
  const trial = register('', {
    ...fixed('import "tried"; import "stop";'),
    resolve(specifier) {
      if (specifier === 'stop') throw stop;
      return tried;
    },
  });
  try {
    host.importNow(trial);
  } catch (error) {
    if (error !== stop) throw error;
  } finally {
    for (const name of [tried, trial]) virtualModules.delete(name);
  }
  return requests;
}

/**
 * Answers an `import()` with a module that exports `then`, which its promise follows.
 * @param {() => any} find Gives a module or a namespace, now or later.
 */
export function dynamicImport(find) {
  const namespace = async () => {
    const found = await find();
    return found instanceof Module ? found.namespace : found;
  };
  const then = (/** @type {any} */ resolve, /** @type {any} */ reject) => namespace().then(resolve, reject);
  return register('', fixed('export const { then } = import.meta;', { then }));
}

/** @param {string} problem */
const wrongStatus = (problem) => nodeError(Error, 'ERR_VM_MODULE_STATUS', `Module status ${problem}`);

export class Module {
  status = 'unlinked';
  /** @type {unknown} */
  error;
  #name;
  #global;
  #requests;
  /** @type {Map<string, Module>} */
  #links = new Map();
  /** @type {Promise<unknown> | undefined} */
  #linked;
  /** @type {ReturnType<typeof host.importNow> | undefined} */
  #started;

  /**
   * @param {{ identifier?: string, context?: object, importModuleDynamically?: Linker }} options
   * @param {(identifier: string) => Map<string, object>} findRequests
   * @param {(module: any) => { source: string, meta: object }} load
   */
  constructor({ identifier = `vm:module(${count})`, context, importModuleDynamically }, findRequests, load) {
    this.identifier = identifier;
    this.context = context;
    this.#global = context && host.builtin('vm').runInContext('this', context);
    this.#requests = findRequests(identifier);
    this.#name = register(identifier, {
      load: () => load(this),
      resolve: (specifier, attributes) => {
        if (isLinking) return /** @type {Module} */ (this.#links.get(specifier)).#name;
        if (importModuleDynamically) return dynamicImport(() => importModuleDynamically(specifier, this, attributes));
        const message = 'A dynamic import callback was not specified.';
        throw nodeError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING', message);
      },
    });
  }

  get dependencySpecifiers() {
    return [...this.#requests.keys()];
  }

  /** QuickJS gives it only by running the module, if that has not been done. */
  get namespace() {
    if (/^(?:unlinked|linking)$/.test(this.status)) throw wrongStatus('must not be unlinked or linking');
    return (this.#started ??= this.#start()).namespace;
  }

  /** @param {Linker} linker */
  async link(linker) {
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    // A set is iterated to its end while it grows, and passes over cycles.
    const graph = new Set(/** @type {Module[]} */ ([this]));
    try {
      for (const module of graph) {
        await (module.#linked ??= module.#linkOwnImports(linker));
        for (const other of module.#links.values()) graph.add(other);
      }
    } catch (error) {
      Object.assign(this, { status: 'errored', error });
      throw error;
    }
    for (const module of graph) if (module.status === 'linking') module.status = 'linked';
  }

  /** @param {Linker} linker */
  async #linkOwnImports(linker) {
    this.status = 'linking';
    for (const [specifier, attributes] of this.#requests) {
      const other = await linker(specifier, this, { attributes, assert: attributes });
      if (!(other instanceof Module)) {
        throw nodeError(Error, 'ERR_VM_MODULE_NOT_MODULE', 'Provided module is not an instance of Module');
      }
      this.#links.set(specifier, other);
    }
  }

  async evaluate() {
    if (this.status === 'errored') throw this.error;
    if (/^(?:unlinked|linking)$/.test(this.status)) throw wrongStatus('must be one of linked, evaluated, or errored');
    try {
      const { evaluated } = (this.#started ??= this.#start());
      this.status = 'evaluated';
      await evaluated;
    } catch (error) {
      Object.assign(this, { status: 'errored', error });
      throw error;
    }
  }

  #start() {
    const outer = isLinking;
    isLinking = true;
    try {
      return host.importNow(this.#name, this.#global);
    } finally {
      isLinking = outer;
    }
  }
}

export class SourceTextModule extends Module {
  /** @param {string} source @param {Record<string, any>} [options] */
  constructor(source, options = {}) {
    super(
      options,
      (identifier) => importsOf(source, identifier),
      (module) => {
        const meta = {};
        options.initializeImportMeta?.(meta, module);
        return { source, meta };
      },
    );
  }
}

export class SyntheticModule extends Module {
  #names;
  /** @type {unknown[]} */
  #values = [];
  /** @type {((values: unknown[]) => void) | undefined} */
  #assign;

  /** @param {string[]} names @param {() => void} fill @param {Record<string, any>} [options] */
  constructor(names, fill, options = {}) {
    const unique = [...new Set(names)];
    const variables = unique.map((_, index) => `v${index}`);
    const list = unique.map((name, index) => `v${index} as ${JSON.stringify(name)}`);
    const source = `var ${['_', ...variables]}; export { ${list} }; import.meta.run((all) => { [${variables}] = all; });`;
    /** @param {(values: unknown[]) => void} assign */
    const run = (assign) => {
      fill.call(this);
      (this.#assign = assign)(this.#values);
    };
    super(
      options,
      () => new Map(),
      () => ({ source, meta: { run } }),
    );
    this.#names = unique;
  }

  /** @param {string} name @param {unknown} value */
  setExport(name, value) {
    if (!this.#names.includes(name)) throw new ReferenceError(`Export '${name}' is not defined in module`);
    this.#values[this.#names.indexOf(name)] = value;
    this.#assign?.(this.#values);
  }
}
