// Runs the modules that `Sources` compiled.
import host from '#host';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { noteLegacyRegExp } from '../loader/legacy-regexp.js';

/**
 * @typedef {import('./main/sources.js').Resolved} Resolved
 * @typedef {Pick<import('./main/sources.js').Sources, 'resolve' | 'load'>} Provider
 * @typedef {Record<string, any>} Namespace
 */

const FLAGS = ['DEV', 'PROD', 'SSR'];

/** `import.meta.env`: the environment, in which Vite's flags are booleans. */
const viteEnv = new Proxy(process.env, {
  get: (env, key) => (FLAGS.includes(String(key)) ? Boolean(Reflect.get(env, key)) : Reflect.get(env, key)),
  set: (env, key, value) => Reflect.set(env, key, FLAGS.includes(String(key)) ? (value ? '1' : '') : value),
});

/** @returns {Namespace} */
export const newNamespace = () => Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });

/** @param {object} target @param {string} name @param {() => unknown} get */
const defineLive = (target, name, get) =>
  Object.defineProperty(target, name, { get, enumerable: true, configurable: true });

/** @param {Namespace} target @param {Namespace} source */
function exportAll(target, source) {
  for (const name of Object.keys(source)) {
    if (name !== 'default' && !(name in target)) defineLive(target, name, () => source[name]);
  }
}

/** @param {Namespace} target @param {any} exported */
function exportCommonJs(target, exported) {
  defineLive(target, 'default', () => (exported?.__esModule && 'default' in exported ? exported.default : exported));
  if (Object(exported) === exported) exportAll(target, exported);
  return target;
}

/** @param {string} file */
function classNames(file) {
  const hash = host.hasher('md5');
  hash.update(host.encode(file, 'utf8'));
  const suffix = host.decode(hash.digest(), 'hex').slice(0, 6);
  return new Proxy(Object.create(null), {
    get: (_, name) => (typeof name === 'string' ? `_${name}_${suffix}` : undefined),
  });
}

export class Modules {
  /** @type {Map<string, { namespace: Namespace, evaluated: Promise<unknown> }>} */
  #loaded = new Map();
  /** @type {Set<Promise<unknown>>} */
  pending = new Set();
  /** Gives what stands in for an import, if anything does.
   * @type {(specifier: string, importer: string) => Namespace | Promise<Namespace> | undefined} */
  substitute = () => undefined;
  /** More properties for a file's `import.meta`. @type {(file: string) => object} */
  extraMeta = () => ({});

  /** @param {Provider} provider @param {string} root */
  constructor(provider, root) {
    this.provider = provider;
    this.root = root;
  }

  /** @param {string} specifier @param {string} importer @param {string[]} [chain] The modules that wait for this one. */
  async import(specifier, importer, chain = []) {
    const loading = Promise.resolve(
      this.substitute(specifier, importer) ?? this.importActual(specifier, importer, chain),
    );
    this.pending.add(loading);
    try {
      return await loading;
    } finally {
      this.pending.delete(loading);
    }
  }

  /** @param {string} specifier @param {string} importer @param {string[]} [chain] @returns {Promise<Namespace>} */
  async importActual(specifier, importer, chain = []) {
    const resolved = this.provider.resolve(specifier, importer);
    if (!resolved) {
      const message = `Cannot find ${/^[./]/.test(specifier) ? 'module' : 'package'} '${specifier}' imported from '${importer}'`;
      throw Object.assign(new Error(message), { code: 'ERR_MODULE_NOT_FOUND' });
    }
    const { id, isExternal } = resolved;
    let entry = this.#loaded.get(id);
    if (!entry) {
      const made = (entry = { namespace: newNamespace(), evaluated: Promise.resolve() });
      made.evaluated = made.evaluated.then(async () => {
        if (isExternal) made.namespace = await this.#importExternal(id, importer);
        else await this.#evaluate(id, made.namespace, [...chain, id]);
      });
      this.#loaded.set(id, made);
    }
    if (!chain.includes(id)) await entry.evaluated;
    return entry.namespace;
  }

  /** Makes the next import of each module run it again. */
  reset() {
    this.#loaded.clear();
  }

  /** @param {string} id @param {string} importer */
  async #importExternal(id, importer) {
    const isFile = id.startsWith('/');
    const namespace = await host.evaluate('(url) => import(url)', importer)(isFile ? pathToFileURL(id).href : id);
    const commonJs = isFile && createRequire(id).cache[id];
    return commonJs ? exportCommonJs(newNamespace(), commonJs.exports) : namespace;
  }

  /** @param {string} file */
  #meta(file) {
    const url = pathToFileURL(file).href;
    return {
      ...{ url, filename: file, dirname: dirname(file), env: viteEnv },
      resolve: (/** @type {string} */ specifier) => {
        const id = this.provider.resolve(specifier, file)?.id;
        return id?.startsWith('/') ? pathToFileURL(id).href : (id ?? new URL(specifier, url).href);
      },
      glob() {
        throw new Error('import.meta.glob needs Vite, which cannot run here. Import the files by name.');
      },
      ...this.extraMeta(file),
    };
  }

  /** Imports are getters of a `with` scope, so that they stay live, and so that a spy on an export reaches its users.
   * @param {string} id @param {Namespace} namespace @param {string[]} chain */
  #evaluate(id, namespace, chain) {
    const [file] = id.split('?');
    const scope = Object.create(null);
    const linker = {
      /** @param {Namespace} source @param {[local: string, name?: string][]} bindings */
      bind(source, bindings) {
        for (const [local, name] of bindings)
          defineLive(scope, local, () => (name === undefined ? source : source[name]));
      },
      export: defineLive.bind(null, namespace),
      exportAll: exportAll.bind(null, namespace),
      exportCommonJs: exportCommonJs.bind(null, namespace),
      exportClassNames: () => (namespace.default = classNames(file.slice(this.root.length + 1))),
    };
    const parameters = '$scope, $module, $mport, $import_meta, require, __filename, __dirname';
    const source = `(function (${parameters}) { with ($scope) return async function () { 'use strict';\n${this.provider.load(id)}\n} })`;
    /** @param {unknown} specifier */
    const importHere = (specifier) => this.import(String(specifier), file, chain);
    noteLegacyRegExp(source);
    const link = host.evaluate(source, id);
    return link(scope, linker, importHere, this.#meta(file), createRequire(file), file, dirname(file))();
  }
}
