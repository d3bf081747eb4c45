// Compiles TypeScript and JSX with esbuild, under the nearest tsconfig.json.
import host from '#host';
import { bestMatch } from '../loader/exports.js';
import { directoryOf, extensionOf, isPath, resolvePath, urlOfPath } from '../loader/paths.js';
import { readText } from '../loader/text.js';
import { borrow } from './borrow.js';
import { state } from './lifecycle.js';
import { kindOf, resolveRequire } from './resolve.js';
import { sourceMaps } from './stack.js';

/** @typedef {Record<string, any>} CompilerOptions */

const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g;
const STRING_OR_LAST_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[}\]])/g;
/** @type {Record<string, string | undefined>} */
const LOADERS = { '.ts': 'ts', '.mts': 'ts', '.cts': 'ts', '.tsx': 'tsx', '.jsx': 'jsx' };
const META = '__importMeta';

/** @type {Map<string, CompilerOptions>} */
const optionsByDirectory = new Map();

/** @param {string} name @param {string} from */
function findBase(name, from) {
  const options = { from, extensions: ['.json'] };
  const find = (/** @type {string} */ request) => resolveRequire(request, options)?.match(/.*\.json$/s)?.[0];
  try {
    return find(name) ?? (isPath(name) ? undefined : find(`${name}/tsconfig.json`));
  } catch {
    return find(`${name}/tsconfig.json`);
  }
}

/** @param {string} path @param {string[]} extending @returns {CompilerOptions} */
function readConfig(path, extending = []) {
  if (extending.includes(path)) throw new Error(`${path} extends itself`);
  const text = readText(path).replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_LAST_COMMA, '$1');
  let config;
  try {
    config = Object(JSON.parse(text.trim() || '{}'));
  } catch (error) {
    throw new SyntaxError(`${path}: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
  // Vite's templates have a file that only refers to the real ones, of which the application's comes first.
  const referred = config.files?.length === 0 && config.references?.[0]?.path.match(/^\.\/[^/]+\.json$/);
  const bases = [config.extends ?? [], referred || []].flat().map((name) => {
    const base = findBase(name, path);
    if (!base) throw new Error(`Cannot find '${name}', which ${path} extends. If it is a package, install it.`);
    return readConfig(base, [...extending, path]);
  });
  const own = { ...config.compilerOptions };
  if (own.baseUrl !== undefined) own.baseUrl = resolvePath(directoryOf(path), own.baseUrl);
  if (own.paths) own.pathsDirectory = directoryOf(path);
  return Object.assign({}, ...bases, own);
}

/** @param {string} directory @returns {CompilerOptions} */
export function optionsIn(directory) {
  let options = optionsByDirectory.get(directory);
  if (!options) {
    const path = resolvePath(directory, 'tsconfig.json');
    if (directory.includes('/node_modules')) options = {};
    else if (host.env.TSX_TSCONFIG_PATH) options = readConfig(resolvePath(state.cwd, host.env.TSX_TSCONFIG_PATH));
    else if (kindOf(path) === 'file') options = readConfig(path);
    else options = directory.length > 1 ? optionsIn(directoryOf(directory)) : {};
    optionsByDirectory.set(directory, options);
  }
  return options;
}

/**
 * Where `paths` and `baseUrl` say to look for a request.
 * @param {string} request @param {string} from @returns {string[]}
 */
export function aliasedPaths(request, from) {
  const { paths = {}, baseUrl, pathsDirectory } = optionsIn(directoryOf(from));
  const match = bestMatch(paths, request);
  if (!match) return baseUrl ? [resolvePath(baseUrl, request)] : [];
  const targets = /** @type {string[]} */ (paths[match.key]);
  return targets.map((target) =>
    resolvePath(
      baseUrl ?? pathsDirectory,
      target.replace('*', () => match.star ?? ''),
    ),
  );
}

/** @param {import('esbuild').Message[]} errors @param {string} file */
function syntaxError([{ text, location }], file) {
  const error = new SyntaxError(text);
  error.stack = `SyntaxError: ${text}\n    at ${file}:${location?.line ?? 1}:${(location?.column ?? 0) + 1}`;
  return error;
}

/**
 * Compiles any JavaScript or TypeScript, and has stack traces lead back to `source`.
 * @param {string} source @param {string} file @param {'cjs' | 'esm'} format
 * @param {import('esbuild').TransformOptions} [overrides] @param {string} [name] What the code will run as.
 * @returns {string}
 */
export function compile(source, file, format, overrides = {}, name = file) {
  /** @type {import('esbuild').TransformOptions} */
  const options = {
    format,
    loader: /** @type {import('esbuild').Loader} */ (LOADERS[extensionOf(file)] ?? 'js'),
    sourcefile: file,
    sourcemap: 'external',
    sourcesContent: false,
    platform: 'node',
    target: 'node20.20',
    tsconfigRaw: JSON.stringify({ compilerOptions: optionsIn(directoryOf(file)) }),
    define: format === 'cjs' ? { 'import.meta': META } : {},
    ...overrides,
  };
  const { code, map, errors } = borrow('transform', { source, options });
  if (errors?.length) throw syntaxError(errors, file);
  sourceMaps.set(name, map);
  if (!code.includes(META)) return code;
  const meta = JSON.stringify({ url: urlOfPath(file), filename: file, dirname: directoryOf(file) });
  return `'use strict';const ${META} = ${meta};${code.replace(/^#!/, '//')}`;
}

/** The last result for each file, since `import` reads the code for its exports before it runs. */
const compiled = /** @type {Map<string, { source: string, code: string | undefined }>} */ (new Map());

/** Gives `undefined` for a file that can only be an ES module. @param {string} source @param {string} file */
export function compileToCommonJs(source, file) {
  if (compiled.get(file)?.source !== source) {
    try {
      compiled.set(file, { source, code: compile(source, file, 'cjs') });
    } catch (error) {
      if (!/^Top-level await/.test(/** @type {Error} */ (error).message)) throw error;
      compiled.set(file, { source, code: undefined });
    }
  }
  return compiled.get(file)?.code;
}
