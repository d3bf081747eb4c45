// Finds modules as bundlers and test runners do: with their own extensions and conditions.
import host from '#host';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { kindOf, packageAt, scopeOf } from '../internal/resolve.js';
import { exportedPath, importedTarget } from '../loader/exports.js';

/** @param {string} path */
export const isFile = (path) => kindOf(path) === 'file';

/** A folder, and each above it. @param {string} folder @returns {string[]} */
export const upFrom = (folder) => (folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))]);

/** @param {string} folder */
export const manifestIn = (folder) => packageAt(folder)?.json;

export class Resolver {
  /** @param {{ extensions: string[], conditions: string[], mainFields?: string[], modules?: string[] }} options
   *   Each of `modules` is a name to look for in each folder above, or one absolute folder. */
  constructor({ extensions, conditions, mainFields = ['main'], modules = ['node_modules'] }) {
    this.extensions = extensions;
    this.conditions = conditions;
    this.mainFields = mainFields;
    this.modules = modules;
  }

  /** Throws if a package hides the path. @param {string} specifier @param {string} folder */
  resolve(specifier, folder) {
    const found = this.#find(specifier, folder);
    return found && host.call('realPath', found);
  }

  /** @param {string} specifier @param {string} folder @returns {string | undefined} */
  #find(specifier, folder) {
    if (/^(\/|\.\.?(\/|$))/.test(specifier)) {
      const path = resolve(folder, specifier);
      return /(^|\/)\.{0,2}$/.test(specifier) ? this.#inFolder(path) : this.#atPath(path);
    }
    const scope = scopeOf(folder);
    if (specifier.startsWith('#') && scope?.json.imports) {
      return this.#find(importedTarget(scope, specifier, this.conditions, folder), scope.directory);
    }
    const [, name, subpath] = /^((?:@[^/]+\/)?[^/]*)(.*)/s.exec(specifier) ?? [];
    if (scope?.json.name === name && scope.json.exports) return this.#exported(scope, subpath);
    for (const modules of this.modules) {
      for (const parent of isAbsolute(modules) ? [modules] : upFrom(folder).map((above) => join(above, modules))) {
        if (kindOf(parent) !== 'directory') continue;
        const owner = packageAt(join(parent, name));
        const found = owner?.json.exports
          ? this.#exported(owner, subpath)
          : this.#find(join(parent, specifier), folder);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** @param {import('../loader/files.js').Package} owner @param {string} subpath */
  #exported(owner, subpath) {
    return this.#asFile(exportedPath(owner, `.${subpath}`, this.conditions, ''));
  }

  /** @param {string} path */
  #atPath(path) {
    return this.#asFile(path) ?? this.#inFolder(path);
  }

  /** @param {string} path */
  #asFile(path) {
    return [path, ...this.extensions.map((extension) => path + extension)].find(isFile);
  }

  /** @param {string} folder */
  #inFolder(folder) {
    if (kindOf(folder) !== 'directory') return undefined;
    const mains = this.mainFields
      .map((field) => manifestIn(folder)?.[field])
      .filter((main) => typeof main === 'string');
    for (const entry of [...mains.flatMap((main) => [main, `${main}/index`]), 'index']) {
      const found = this.#asFile(join(folder, entry));
      if (found) return found;
    }
    return undefined;
  }
}
