// The compiler options that apply to a folder.
import { dirname, join, resolve } from 'node:path';
import { readText } from '../../loader/text.js';
import { isFile, Resolver, upFrom } from '../../runners/resolver.js';

const STRING_OR_EXTRA = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\/|,(?=(?:\s|\/\/.*\n|\/\*[^]*?\*\/)*[}\]])/g;
const bases = new Resolver({ extensions: ['.json'], conditions: ['node', 'require'], mainFields: ['tsconfig'] });

/** @param {string} path @param {string[]} [outer] @returns {Record<string, any>} */
function optionsOf(path, outer = []) {
  if (outer.includes(path)) return {};
  const folder = dirname(path);
  const { compilerOptions: own = {}, extends: extended = [], references = [], files } =
    JSON.parse(readText(path).replace(STRING_OR_EXTRA, '$1').trim() || '{}');
  // Vite's templates have a file that only refers to the real ones, of which the application's comes first.
  const inherited = [extended, files?.length === 0 ? (references[0]?.path ?? []) : []].flat().map((name) => {
    const base = bases.resolve(name, folder) ?? bases.resolve(`${name}/tsconfig.json`, folder);
    if (!base) throw new Error(`Cannot find "${name}", which ${path} extends`);
    return optionsOf(base, [...outer, path]);
  });
  const places = { ...(own.baseUrl && { baseUrl: resolve(folder, own.baseUrl) }), ...(own.paths && { pathsFolder: folder }) };
  return Object.assign({}, ...inherited, own, places);
}

/** @type {Map<string, Record<string, any>>} */
const known = new Map();

/** @param {string} folder */
export function compilerOptionsIn(folder) {
  let options = known.get(folder);
  if (!options) {
    const path = upFrom(folder).map((above) => join(above, 'tsconfig.json')).find(isFile);
    known.set(folder, (options = path ? optionsOf(path) : {}));
  }
  return options;
}

/** The paths that `paths` and `baseUrl` give a specifier. @param {string} specifier @param {string} folder */
export function mappedPaths(specifier, folder) {
  const { paths = {}, baseUrl, pathsFolder } = compilerOptionsIn(folder);
  const targets = Object.keys(paths)
    .sort((a, b) => b.length - a.length)
    .flatMap((pattern) => {
      const [prefix, suffix] = pattern.split('*');
      if (suffix === undefined) return pattern === specifier ? paths[pattern] : [];
      if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
      const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
      return paths[pattern].map((/** @type {string} */ target) => target.replace('*', () => middle));
    });
  return [...targets, ...(baseUrl ? [specifier] : [])].map((target) => resolve(baseUrl ?? pathsFolder, target));
}
