// CommonJS. Tools replace the members of `Module` whose names start with `_`, so each is looked up when it is called.
import host from '#host';
import { noteLegacyRegExp } from '../loader/legacy-regexp.js';
import { directoryOf, extensionOf, isPath, packageFolders, resolvePath, urlOfPath } from '../loader/paths.js';
import { noteSourceMap } from '../loader/source-map-comment.js';
import { readText } from '../loader/text.js';
import { invalidType, invalidValue, nodeError } from './errors.js';
import { awaitMain, state } from './lifecycle.js';
import { formatOf, isBuiltin, isTsxHook, needsCompiling, resolveMain, resolveRequire } from './resolve.js';
import { firstLineShifts } from './stack.js';

/** @typedef {import('../loader/module-type.js').Module} Module */

/** @returns {typeof import('./esm.js')} */
const esm = () => host.builtin('internal/esm');
/** @returns {typeof import('./typescript.js')} */
const typescript = () => host.builtin('internal/typescript');

/** The file of each request that a directory has made. @type {Map<string, string>} */
const resolved = new Map();
/** @type {WeakMap<Module, Module | null | undefined>} */
const parents = new WeakMap();
/** The file that asks, for which `_findPath` has no parameter. */
let asker = '/';

/** @this {Module} @param {string} [id] @param {Module | null} [parent] */
function construct(id = '', parent = undefined) {
  this.id = id;
  this.path = directoryOf(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  parents.set(this, parent);
  parent?.children?.push(this);
}

/** @type {import('../loader/module-type.js').ModuleClass} */
export const Module = /** @type {any} */ (Object.defineProperty(construct, 'name', { value: 'Module' }));

Object.defineProperty(Module.prototype, 'parent', {
  get() {
    return parents.get(this);
  },
  set(parent) {
    parents.set(this, parent);
  },
});

Module._cache = Object.create(null);
Module._pathCache = Object.create(null);
Module._extensions = Object.create(null);
Module.wrapper = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];
Module.wrap = (script) => Module.wrapper[0] + script + Module.wrapper[1];
Module._nodeModulePaths = (directory) => packageFolders(resolvePath(state.cwd, directory));
Module._initPaths = () => {
  const listed = (host.env.NODE_PATH ?? '').split(':').filter(Boolean);
  Module.globalPaths = listed.map((path) => resolvePath(state.cwd, path));
};
Module._initPaths();

/** @param {Module | null | undefined} parent */
const fileOf = (parent) => resolvePath(state.cwd, parent?.filename ?? '[eval]');

Module._resolveLookupPaths = (request, parent) =>
  isPath(request) && request[0] !== '/'
    ? [directoryOf(fileOf(parent))]
    : [...(parent?.paths ?? []), ...Module.globalPaths];

Module._findPath = (request, paths, isMain) => {
  const extensions = Object.keys(Module._extensions);
  if (isMain && request[0] === '/') return resolveMain(request, extensions) ?? false;
  const places = (paths ?? []).map((path) => resolvePath(state.cwd, path));
  const directories = request[0] === '/' ? ['/'] : places;
  return resolveRequire(request, { from: asker, directories, folders: places, extensions }) ?? false;
};

/** @param {string} request @param {Module | null | undefined} parent */
function notFound(request, parent) {
  const requireStack = [];
  for (let at = parent; at && requireStack.length < 100; at = parents.get(at)) requireStack.push(at.filename ?? at.id);
  const trail = requireStack.length ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  return Object.assign(new Error(`Cannot find module '${request}'${trail}`), {
    code: 'MODULE_NOT_FOUND',
    requireStack,
  });
}

Module._resolveFilename = (request, parent, isMain, options) => {
  if (isBuiltin(request)) return request;
  const starts = options?.paths;
  if (starts !== undefined && !Array.isArray(starts)) throw invalidValue('options.paths', starts);
  let paths = starts ?? Module._resolveLookupPaths(request, parent);
  if (starts && !isPath(request))
    paths = [...starts.flatMap((start) => Module._nodeModulePaths(start)), ...Module.globalPaths];
  asker = fileOf(parent);
  try {
    const file = Module._findPath(request, paths, isMain);
    if (file) return file;
  } finally {
    asker = '/';
  }
  throw notFound(request, parent);
};

/** @param {string} id */
function loadBuiltin(id) {
  if (!isBuiltin(id)) throw nodeError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${id}`);
  return host.builtin(id.replace(/^node:/, ''));
}

Module._load = (request, parent, isMain) => {
  if (request.startsWith('node:')) return loadBuiltin(request);
  const key = `${parent?.path}\0${request}`;
  let file = resolved.get(key);
  if (file === undefined || !Module._cache[file]) file = Module._resolveFilename(request, parent, isMain);
  const cached = Module._cache[file];
  if (parent) resolved.set(key, file);
  if (cached) {
    if (parent?.children && !parent.children.includes(cached)) parent.children.push(cached);
    return cached.exports;
  }
  if (isBuiltin(file)) return loadBuiltin(file);

  const module = new Module(file, parent);
  if (isMain) {
    module.id = '.';
    state.mainModule = module;
    if (state.process) state.process.mainModule = module;
  }
  Module._cache[file] = module;
  let isLoaded = false;
  try {
    module.load(file);
    isLoaded = true;
  } finally {
    if (!isLoaded) delete Module._cache[file];
    if (!isLoaded && parent?.children?.includes(module)) parent.children.splice(parent.children.indexOf(module), 1);
  }
  return module.exports;
};

Module.prototype.load = function (file) {
  this.filename = file;
  this.paths = Module._nodeModulePaths(directoryOf(file));
  const name = file.slice(file.lastIndexOf('/') + 1);
  // The longest extension that has a loader wins, so that `.test.js` can have one.
  let dot = name.indexOf('.', 1);
  while (dot > 0 && !Module._extensions[name.slice(dot)]) dot = name.indexOf('.', dot + 1);
  Module._extensions[dot > 0 ? name.slice(dot) : '.js'](this, file);
  this.loaded = true;
};

Module.prototype.require = function (id) {
  if (typeof id !== 'string') throw invalidType('id', 'string', id);
  if (!id) throw invalidValue('id', id, 'must be a non-empty string');
  return Module._load(id, this, false);
};

/** @param {Module} module */
export function makeRequire(module) {
  const require = (/** @type {string} */ id) => module.require(id);
  /** @param {string} request @param {{ paths?: string[] }} [options] */
  const resolve = (request, options) => {
    if (typeof request !== 'string') throw invalidType('request', 'string', request);
    return Module._resolveFilename(request, module, false, options);
  };
  resolve.paths = (/** @type {string} */ request) =>
    isBuiltin(request) ? null : Module._resolveLookupPaths(request, module);
  const main = state.process ? state.process.mainModule : state.mainModule;
  return Object.assign(require, { resolve, main, extensions: Module._extensions, cache: Module._cache });
}

/** @param {string} source @param {string} file @returns {Function} */
export function compileWrapped(source, file) {
  noteLegacyRegExp(source);
  firstLineShifts.set(file, Module.wrapper[0].length);
  return host.evaluate(Module.wrap(source.startsWith('#!') ? `//${source.slice(2)}` : source), file);
}

/** Gives `undefined` if `source` turns out to be an ES module. @param {string} source @param {string} file */
export function compileIfCommonJs(source, file) {
  try {
    return compileWrapped(source, file);
  } catch (error) {
    if (!(error instanceof SyntaxError) || !esm().looksLikeModule(source, file)) throw error;
    if (formatOf(file) !== 'commonjs' && !state.options.has('--no-experimental-detect-module')) return undefined;
    if (/^\s*import\b/m.test(source)) error.message = 'Cannot use import statement outside a module';
    else if (/^\s*export\b/m.test(source)) error.message = "Unexpected token 'export'";
    throw error;
  }
}

/** Throws the file's SyntaxError, if it has one. @param {string} source @param {string} file */
export function checkFile(source, file) {
  if (needsCompiling(file)) typescript().compile(source, file, 'esm');
  else if (formatOf(file) === 'module') host.checkSyntax(source, file, true);
  else if (!compileIfCommonJs(source, file)) host.checkSyntax(source, file, true);
}

/** @param {Module} module @param {string} file @param {string} [source] */
function loadAsModule(module, file, source) {
  // An ES module has no unfinished exports to give to a cycle.
  const wasCached = Module._cache[file] === module && delete Module._cache[file];
  if (module !== state.mainModule) {
    module.exports = esm().requireModule(file, source, parents.get(module)?.filename);
    if (wasCached) Module._cache[file] = module;
    return;
  }
  state.mainModule = undefined;
  delete state.process?.mainModule;
  awaitMain(() => esm().start(urlOfPath(file), source).evaluated);
}

Module.prototype._compile = function (source, file, format) {
  const run = format === 'module' ? undefined : compileIfCommonJs(source, file);
  if (!run) return loadAsModule(this, file, source);
  noteSourceMap(source, file);
  return run.call(this.exports, this.exports, makeRequire(this), this, file, directoryOf(file));
};

Module._extensions['.js'] = (module, file) => {
  // An installed esbuild would start a native program, so ours takes its place.
  const esbuildPart = /\/node_modules\/esbuild(?:-wasm)?\/(lib\/main\.js|bin\/esbuild)$/.exec(file)?.[1];
  if (esbuildPart === 'bin/esbuild') return host.builtin('internal/run-esbuild').main(process.argv.slice(2));
  if (esbuildPart) return void (module.exports = host.builtin('internal/esbuild').api);
  if (isTsxHook(file)) return undefined;
  const source = readText(file);
  // The package's type does not bind a required file with no extension, which is how yargs ships CommonJS.
  const format = extensionOf(file) ? formatOf(file) : undefined;
  // A tool such as ts-node that has claimed the extension gets the source as it is.
  if (!needsCompiling(file) || Module._extensions[extensionOf(file)]) return module._compile(source, file, format);
  const code = format === 'module' ? undefined : typescript().compileToCommonJs(source, file);
  return code === undefined ? loadAsModule(module, file) : module._compile(code, file);
};

/** @param {string} text @param {string} name */
export function parseJson(text, name) {
  try {
    return JSON.parse(text);
  } catch (error) {
    /** @type {Error} */ (error).message = `${name}: ${/** @type {Error} */ (error).message}`;
    throw error;
  }
}

Module._extensions['.json'] = (module, file) => void (module.exports = parseJson(readText(file), file));
Module._extensions['.node'] = (module, file) => host.builtin('process').dlopen(module, file);
