// What resolution asks of the disk. Each question is a round trip to another worker, so answers are kept.
import host from '#host';
import { nodeError } from '../internal/errors.js';
import { directoryOf } from './paths.js';
import { readText } from './text.js';

/** @typedef {{ directory: string, path: string, json: Record<string, any> }} Package */

/** Only for installed packages: a script may well write a file of its own and then load it. */
const kinds = /** @type {Map<string, 'file' | 'directory' | 'missing'>} */ (new Map());
/** @type {Map<string, string>} */
const realPaths = new Map();
/** @type {Map<string, Package>} */
const packages = new Map();
/** @type {Map<string, Package | undefined>} */
const scopes = new Map();

/** @param {string} path */
export function kindOf(path) {
  let kind = kinds.get(path);
  if (kind) return kind;
  try {
    const stat = host.call('stat', path);
    kind = !stat ? 'missing' : stat.isDirectory ? 'directory' : 'file';
  } catch {
    // As in Node, what cannot be looked at is not there.
    kind = 'missing';
  }
  if (path.includes('/node_modules')) kinds.set(path, kind);
  return kind;
}

/** Says whether there was anything to forget. */
export function forgetKinds() {
  const hadAny = kinds.size > 0;
  kinds.clear();
  return hadAny;
}

/** @param {string} path @returns {string} */
function realPath(path) {
  let real = realPaths.get(path);
  if (real === undefined) realPaths.set(path, (real = host.call('realPath', path)));
  return real;
}

/** @param {string} file */
export function realFile(file) {
  const directory = directoryOf(file);
  // In a package, only its folder can be a link.
  const isInPackage = directory.includes('/node_modules/') && !directory.endsWith('/.bin');
  return isInPackage ? realPath(directory) + file.slice(directory.length) : realPath(file);
}

/** @param {string} directory @returns {Package | undefined} */
export function packageAt(directory) {
  const path = `${directory === '/' ? '' : directory}/package.json`;
  if (!packages.has(path) && kindOf(path) === 'file') {
    const text = readText(path);
    try {
      packages.set(path, { directory, path, json: Object(JSON.parse(text)) });
    } catch (error) {
      const message = `Invalid package config ${path}. ${/** @type {Error} */ (error).message}`;
      throw Object.assign(nodeError(Error, 'ERR_INVALID_PACKAGE_CONFIG', message), { path });
    }
  }
  return packages.get(path);
}

/** The package that the files of `directory` belong to. @param {string} directory @returns {Package | undefined} */
export function scopeOf(directory) {
  if (!scopes.has(directory) && !directory.endsWith('/node_modules')) {
    scopes.set(directory, packageAt(directory) ?? (directory.length > 1 ? scopeOf(directoryOf(directory)) : undefined));
  }
  return scopes.get(directory);
}
