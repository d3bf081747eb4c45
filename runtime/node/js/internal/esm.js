// ES modules. QuickJS links and runs them, and asks here for their names and sources.
import host from '#host';
import { readDataUrl } from '../loader/data-url.js';
import { builtinRefreshers, facade, importedNames } from '../loader/facade.js';
import { noteLegacyRegExp } from '../loader/legacy-regexp.js';
import { decodePath, directoryOf, extensionOf, isPath, pathOfUrl, resolvePath, urlOfPath } from '../loader/paths.js';
import { noteImport, runningModules } from '../loader/running-modules.js';
import { noteSourceMap } from '../loader/source-map-comment.js';
import { readText } from '../loader/text.js';
import { borrow } from './borrow.js';
import { compileIfCommonJs, Module, parseJson } from './commonjs.js';
import { nodeError } from './errors.js';
import { state } from './lifecycle.js';
import { formatOf, isBuiltin, isTsxHook, needsCompiling, resolveImportPath, resolveRequire } from './resolve.js';
import { inlineSources } from './stack.js';

/** @typedef {Record<string, string>} Attributes */
/** @returns {typeof import('./typescript.js')} */
const typescript = () => host.builtin('internal/typescript');

/** Names the facade through which `require` sees a module. */
const REQUIRED = 'required:';

/**
 * @typedef {object} VirtualModule
 * @property {(specifier: string, attributes: Attributes) => string} resolve
 * @property {() => { source: string, meta: object }} [load] A script has none.
 */

/** The code whose imports `vm` answers for, by name. @type {Map<string, VirtualModule>} */
export const virtualModules = new Map();
/** Sources that a hook of `require` has changed. @type {Map<string, string>} */
const givenSources = new Map();
/** The sources of modules whose imports are yet to be resolved. @type {Map<string, string>} */
const unlinked = new Map();
/** What the module that `require` is loading must not import. @type {Set<string>} */
let outOfReach = new Set();
const enqueue = Promise.prototype.then.bind(Promise.resolve());

export const syncBuiltinExports = () => builtinRefreshers.forEach((refresh) => refresh());

/** Whether code that is no valid script was meant as an ES module. @param {string} source @param {string} name */
export function looksLikeModule(source, name) {
  try {
    host.checkSyntax(modernize(source), name, true);
    return true;
  } catch {
    return /^\s*(?:import\s*[\w${*'"]|export\s*[\w{*])/m.test(source);
  }
}

/** Node 20 still takes `assert` for `with`. Columns stay as they are. @param {string} source */
function modernize(source) {
  if (!source.includes('assert') || !source.includes('json')) return source;
  return source.replace(/(['"] *|, *\{\s*)assert(?=\s*:?\s*\{\s*['"]?type['"]?\s*:\s*['"]json['"])/g, '$1with  ');
}

/** The file from which a script or module imports. @param {string} parent */
function fileOfParent(parent) {
  if (parent.startsWith('file:')) return pathOfUrl(parent);
  // Code made by `eval` or `Function` does not know its maker, which is most often the main script.
  if (parent === '<input>' && state.mainModule) return state.mainModule.filename;
  return resolvePath(state.cwd, parent.startsWith('/') ? parent : '[eval]');
}

/** @param {string} specifier @param {string} parent */
function resolveUrl(specifier, parent, mustExist = true) {
  if (isBuiltin(specifier)) return `node:${specifier.replace(/^node:/, '')}`;
  const scheme = /^[a-z][a-z\d+.-]*:/i.exec(specifier)?.[0];
  if (scheme && scheme !== 'file:') return specifier;
  if (!scheme && parent.startsWith('data:')) {
    const message = `Failed to resolve module specifier "${specifier}" from a data: URL, which is in no folder`;
    throw nodeError(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
  }
  const isLocation = scheme || isPath(specifier);
  const suffix = (isLocation && /[?#].*/s.exec(specifier)?.[0]) || '';
  const bare = specifier.slice(0, specifier.length - suffix.length);
  const request = scheme ? pathOfUrl(bare) : isLocation ? decodePath(bare) : bare;
  const found = resolveImportPath(request, fileOfParent(parent), { mustExist });
  return found.startsWith('node:') ? found : urlOfPath(found) + suffix;
}

/** @param {string} url @param {string} parent @param {Attributes} attributes */
function checkAttributes(url, parent, { type }) {
  const isJson = /^data:application\/json[;,]|^file:[^?#]*\.json(?:[?#]|$)/.test(url);
  if (type === undefined && isJson && !needsCompiling(fileOfParent(parent))) {
    const message = `Module "${url}" needs an import attribute of type "json"`;
    throw nodeError(TypeError, 'ERR_IMPORT_ASSERTION_TYPE_MISSING', message);
  }
  if (type === 'json' && !isJson) {
    throw nodeError(TypeError, 'ERR_IMPORT_ASSERTION_TYPE_FAILED', `Module "${url}" is not of type "json"`);
  }
  if (type !== undefined && type !== 'json') {
    throw nodeError(
      TypeError,
      'ERR_IMPORT_ASSERTION_TYPE_UNSUPPORTED',
      `Import attribute type "${type}" is unsupported`,
    );
  }
  return isJson;
}

/** @param {string} url */
function refuseCycle(url) {
  if (!outOfReach.has(url)) return;
  throw nodeError(
    Error,
    'ERR_REQUIRE_CYCLE_MODULE',
    `Cannot require() ES Module ${url} in a cycle. Use import() instead.`,
  );
}

/** @type {import('#host').Hooks['resolve']} */
export function resolveImport(specifier, parent, attributes) {
  if (parent.startsWith(REQUIRED)) return specifier;
  const virtual = virtualModules.get(parent);
  if (virtual) return virtual.resolve(specifier, attributes ?? {});
  const url = resolveUrl(specifier, parent);
  refuseCycle(url);
  if (unlinked.has(parent)) noteImport(url, parent);
  // TypeScript may import the properties of JSON by name.
  if (checkAttributes(url, parent, attributes ?? {}) && !attributes?.type) return `${url}#named`;
  const source = url.startsWith('node:') ? unlinked.get(parent) : undefined;
  const names = source && importedNames(source, specifier);
  return names ? `${url}?${names}` : url;
}

/**
 * The names that Node would find by reading a CommonJS file.
 * @param {string} file @param {string} source @returns {string[]}
 */
function exportedNames(file, source, seen = new Set([file])) {
  /** @type {{ exports: string[], reexports: string[] }} */
  const { exports, reexports } = borrow('commonjs-exports', source);
  const inherited = reexports.flatMap((request) => {
    try {
      const other = resolveRequire(request, { from: file });
      if (!other || seen.has(other) || !/\.(?:c?[jt]s|[jt]sx)$/.test(other)) return [];
      return exportedNames(other, commonJsSource(other, readText(other)) ?? '', seen.add(other));
    } catch {
      // Running the file reports what is wrong with the request.
      return [];
    }
  });
  return [...exports, ...inherited];
}

/** @param {string} file @param {string} source */
const commonJsSource = (file, source) => (needsCompiling(file) ? typescript().compileToCommonJs(source, file) : source);

/** @param {string} url @param {string} source */
function moduleOf(url, source) {
  const filename = url.startsWith('file:') ? pathOfUrl(url) : undefined;
  const resolve = (/** @type {string} */ specifier) => resolveUrl(`${specifier}`, url, false);
  // This job comes before any `import()` that the module makes, so what it resolves until then is a static import.
  if (!unlinked.size) enqueue(() => unlinked.clear());
  unlinked.set(url, source);
  noteSourceMap(source, url);
  noteLegacyRegExp(source);
  return {
    source: modernize(source),
    meta: { ...(filename && { dirname: directoryOf(filename), filename }), resolve, url },
  };
}

/** @param {string} url */
function loadBuiltin(url) {
  const [id, wanted] = url.split('?');
  if (!isBuiltin(id)) throw nodeError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${id}`);
  const value = host.builtin(id.slice('node:'.length));
  return facade(
    wanted?.split(',').filter((name) => Object.hasOwn(value, name)) ?? Object.keys(value),
    () => value,
    true,
  );
}

/** @param {string} url */
function loadData(url) {
  const { type, text } = readDataUrl(url);
  if (type === 'application/json') return facade([], () => parseJson(text, url));
  if (/^(?:text|application)\/javascript$/.test(type)) return moduleOf(url, text);
  throw nodeError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', `Unknown module format: ${type} for URL ${url}`);
}

/** @param {string} url */
function loadFile(url) {
  const file = pathOfUrl(url);
  const extension = extensionOf(file);
  const required = () => Module._load(file, undefined, false);
  if (extension === '.json') {
    const value = /\?/.test(url) ? parseJson(readText(file), file) : required();
    return facade(url.endsWith('#named') ? Object.keys(value ?? {}) : [], () => value);
  }
  if (!/^(?:\.[cm]?[jt]s|\.[jt]sx)?$/.test(extension)) {
    throw nodeError(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${file}`);
  }
  const source = isTsxHook(file) ? '' : readText(file);
  const format = formatOf(file);
  const script = format === 'module' ? undefined : commonJsSource(file, source);
  const mayBeModule =
    !format && script === source && (source.includes('import') || /\b(?:export|await)\b/.test(source));
  if (script !== undefined && !(mayBeModule && !compileIfCommonJs(script, file))) {
    return facade(exportedNames(file, script), required);
  }
  return moduleOf(url, needsCompiling(file) ? typescript().compile(source, file, 'esm', {}, url) : source);
}

/** @param {string} url */
export function load(url) {
  const virtual = virtualModules.get(url)?.load?.();
  if (virtual) return virtual;
  const given = givenSources.get(url) ?? inlineSources.get(url);
  givenSources.delete(url);
  if (given !== undefined) return moduleOf(url, given);
  if (url.startsWith('node:')) return loadBuiltin(url);
  if (url.startsWith('file:')) return loadFile(url);
  if (url.startsWith('data:')) return loadData(url);
  if (url.startsWith(REQUIRED)) {
    const from = JSON.stringify(url.slice(REQUIRED.length));
    return {
      source: `export * from ${from}; export { default } from ${from}; export const __esModule = true;`,
      meta: {},
    };
  }
  const message = `Only file, data and node URLs can be imported. Received protocol '${url.split(':')[0]}:'`;
  throw nodeError(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
}

/** Links a module and starts it. @param {string} url @param {string} [source] In place of the file's. */
export function start(url, source) {
  if (source !== undefined) givenSources.set(url, source);
  try {
    return host.importNow(url);
  } finally {
    givenSources.delete(url);
  }
}

/** @param {string} file @param {string | undefined} source @param {string | null} [parent] */
export function requireModule(file, source, parent) {
  const from = parent ? ` from ${parent}` : '';
  if (state.options.has('--no-experimental-require-module')) {
    throw nodeError(
      Error,
      'ERR_REQUIRE_ESM',
      `require() of ES Module ${file}${from} not supported. Use import() instead.`,
    );
  }
  const url = urlOfPath(file);
  const outer = outOfReach;
  outOfReach = new Set([...outer, ...runningModules()]);
  try {
    refuseCycle(url);
    const { namespace, evaluated } = start(url, source);
    const [status, error] = host.promiseState(evaluated);
    evaluated.catch(() => {});
    if (status === 'rejected') throw error;
    if (status === 'pending') {
      const message = `require() cannot be used on an ESM graph with top-level await. Use import() for ${file}`;
      throw nodeError(Error, 'ERR_REQUIRE_ASYNC_MODULE', message);
    }
    if ('module.exports' in namespace) return namespace['module.exports'];
    return 'default' in namespace && !('__esModule' in namespace) ? start(REQUIRED + url).namespace : namespace;
  } finally {
    outOfReach = outer;
  }
}
