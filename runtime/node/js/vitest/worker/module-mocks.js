// `vi.mock` and its relatives.
import { basename, dirname, join, resolve } from 'node:path';
import { mockObject } from '@vitest/mocker';
import { createMockInstance } from '@vitest/spy';
import { isFile } from '../../runners/resolver.js';
import { newNamespace } from '../modules.js';

/**
 * @typedef {import('../modules.js').Namespace} Namespace
 * @typedef {((importOriginal: () => Promise<Namespace>) => unknown) | { spy?: boolean } | undefined} Recipe
 * @typedef {{ make(): Promise<Namespace>, made?: Promise<Namespace>, isMaking?: boolean }} Mock
 */

const globalConstructors = { Object, Function, RegExp, Array, Map };

/** @param {any} value @param {{ spy?: boolean }} [options] */
export const automock = (value, options, target = {}) =>
  mockObject({ type: options?.spy ? 'autospy' : 'automock', globalConstructors, createMockInstance }, value, target);

/** @param {string} specifier @param {any} exported */
function guardExports(specifier, exported) {
  if (typeof exported !== 'object' || exported === null || Array.isArray(exported)) {
    throw new TypeError(
      `[vitest] The factory of vi.mock("${specifier}") must return an object, with a "default" key for a default export.`,
    );
  }
  return new Proxy(exported, {
    get(target, name) {
      if (name in target || typeof name === 'symbol' || name === 'then') return target[name];
      throw new Error(
        `[vitest] No "${name}" export is defined on the "${specifier}" mock. Return it from the factory, or spread "await importOriginal()" there.`,
      );
    },
  });
}

export class ModuleMocks {
  /** @type {Map<string, Mock>} */
  #mocks = new Map();
  #modules;

  /** @param {import('../modules.js').Modules} modules */
  constructor(modules) {
    this.#modules = modules;
  }

  /** A module that does not exist may still be mocked. @param {string} specifier @param {string} importer */
  #idOf(specifier, importer) {
    if (typeof specifier !== 'string')
      throw new TypeError(`A module is mocked by its path, not by ${typeof specifier}`);
    const id = this.#modules.provider.resolve(specifier, importer)?.id;
    return id ?? (specifier.startsWith('.') ? resolve(dirname(importer), specifier) : specifier);
  }

  /** @param {string} specifier @param {string} importer @param {Recipe} recipe */
  add(specifier, importer, recipe) {
    this.#mocks.set(this.#idOf(specifier, importer), { make: () => this.make(specifier, importer, recipe) });
  }

  /** @param {string} specifier @param {string} importer */
  remove(specifier, importer) {
    this.#mocks.delete(this.#idOf(specifier, importer));
  }

  /** @param {string} specifier @param {string} importer @param {Recipe} [recipe] @returns {Promise<Namespace>} */
  async make(specifier, importer, recipe) {
    const importOriginal = () => this.#modules.importActual(specifier, importer);
    if (typeof recipe === 'function') return guardExports(specifier, await recipe(importOriginal));
    const written = recipe?.spy ? undefined : this.#writtenMock(specifier, importer);
    return written
      ? this.#modules.importActual(written, importer)
      : automock(await importOriginal(), recipe, newNamespace());
  }

  /** The module's file in a `__mocks__` folder. @param {string} specifier @param {string} importer */
  #writtenMock(specifier, importer) {
    const id = this.#idOf(specifier, importer);
    const isOwn = id.startsWith('/') && !id.includes('/node_modules/');
    if (isOwn) return [join(dirname(id), '__mocks__', basename(id))].find(isFile);
    const path = join(this.#modules.root, '__mocks__', specifier.replace(/^node:/, ''));
    return (this.#modules.provider.resolve(path, importer) ?? this.#modules.provider.resolve(`${path}.cjs`, importer))
      ?.id;
  }

  /** The mock for an import, unless it is the making of that mock that imports.
   * @param {string} specifier @param {string} importer */
  find(specifier, importer) {
    const mock = this.#mocks.size ? this.#mocks.get(this.#idOf(specifier, importer)) : undefined;
    if (!mock || mock.isMaking) return undefined;
    if (!mock.made) {
      mock.isMaking = true;
      mock.made = mock.make().finally(() => (mock.isMaking = false));
    }
    return mock.made;
  }
}
