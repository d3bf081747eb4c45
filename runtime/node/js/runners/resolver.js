// Finds modules as bundlers and test runners do: with their own extensions and conditions.
import host from '#host';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { exports as matchExports, imports as matchImports } from 'resolve.exports';

/** @param {string} path */
export const readText = (path) => host.decode(host.call('read', path), 'utf8').replace(/^\uFEFF/, '');

/** @param {string} path */
export function statOf(path) {
  try {
    return host.call('stat', path);
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** @param {string} path */
export const isFile = (path) => statOf(path)?.isDirectory === false;

/** A folder, and each above it. @param {string} folder @returns {string[]} */
export const upFrom = (folder) => (folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))]);

/** @type {Map<string, any>} */
const manifests = new Map();

/** @param {string} folder */
export function manifestIn(folder) {
  const path = join(folder, 'package.json');
  if (!manifests.has(path)) manifests.set(path, isFile(path) ? JSON.parse(readText(path)) : undefined);
  return manifests.get(path);
}

export class Resolver {
  /** @param {{ extensions: string[], conditions: string[], mainFields?: string[], modules?: string[] }} options
   *   Each of `modules` is a name to look for in each folder above, or one absolute folder. */
  constructor({ extensions, conditions, mainFields = ['main'], modules = ['node_modules'] }) {
    this.extensions = extensions;
    this.matching = { conditions, unsafe: true };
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
    const scope = upFrom(folder).find(manifestIn);
    const own = scope && manifestIn(scope);
    if (specifier.startsWith('#') && scope && own.imports) {
      return this.#firstOf(matchImports(own, specifier, this.matching), scope);
    }
    const [, name, subpath] = /^((?:@[^/]+\/)?[^/]*)(.*)/s.exec(specifier) ?? [];
    if (scope && own.name === name && own.exports) return this.#exported(scope, subpath);
    for (const modules of this.modules) {
      for (const parent of isAbsolute(modules) ? [modules] : upFrom(folder).map((above) => join(above, modules))) {
        const home = join(parent, name);
        const found = manifestIn(home)?.exports ? this.#exported(home, subpath) : this.#find(home + subpath, folder);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** @param {string} home @param {string} subpath */
  #exported(home, subpath) {
    return this.#firstOf(matchExports(manifestIn(home), `.${subpath}`, this.matching), home);
  }

  /** @param {string[] | void} targets @param {string} home */
  #firstOf(targets, home) {
    return (targets ?? []).map((target) => this.#find(target, home)).find(Boolean);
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
    if (!statOf(folder)?.isDirectory) return undefined;
    const mains = this.mainFields.map((field) => manifestIn(folder)?.[field]).filter((main) => typeof main === 'string');
    for (const entry of [...mains.flatMap((main) => [main, `${main}/index`]), 'index']) {
      const found = this.#asFile(join(folder, entry));
      if (found) return found;
    }
    return undefined;
  }
}
