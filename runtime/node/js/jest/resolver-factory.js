// What Jest 30 uses of `unrs-resolver`, which is a native addon.
import { fileURLToPath } from 'node:url';
import { Resolver } from '../runners/resolver.js';

/** @typedef {{ conditionNames?: string[], extensions?: string[], modules?: string | string[], mainFields?: string[] }} Options */

const UNSUPPORTED = ['alias', 'aliasFields', 'extensionAlias', 'fallback', 'tsconfig', 'mainFiles', 'exportsFields'];

export class ResolverFactory {
  #resolver;

  /** @param {Options} options */
  constructor(options) {
    const {
      conditionNames = [],
      extensions = ['.js', '.json', '.node'],
      modules = 'node_modules',
      mainFields,
    } = options;
    const refused = UNSUPPORTED.find((name) => name in options);
    if (refused)
      throw new Error(`The resolver option "${refused}" needs native code. Use moduleNameMapper in its place.`);
    this.#resolver = new Resolver({ conditions: conditionNames, extensions, modules: [modules].flat(), mainFields });
  }

  /** @param {Options} options */
  cloneWithOptions(options) {
    return new ResolverFactory(options);
  }

  /** Jest clears it only between the runs of watch mode. */
  clearCache() {}

  /** @param {string} folder @param {string} specifier */
  sync(folder, specifier) {
    try {
      const path = this.#resolver.resolve(specifier.startsWith('file:') ? fileURLToPath(specifier) : specifier, folder);
      return path ? { path } : { error: `Cannot find module '${specifier}'` };
    } catch (error) {
      return { error: /** @type {Error} */ (error).message };
    }
  }

  /** @param {string} folder @param {string} specifier */
  async async(folder, specifier) {
    return this.sync(folder, specifier);
  }
}
