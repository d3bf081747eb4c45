import host from '#host';
import { makeRequire, Module } from '../internal/commonjs.js';
import { invalidValue, unsupported } from '../internal/errors.js';
import { state } from '../internal/lifecycle.js';
import { builtinModules, isBuiltin } from '../internal/resolve.js';
import { directoryOf, pathOfUrl } from '../loader/paths.js';

/** @param {string | URL} location */
function createRequire(location) {
  const text = typeof location === 'object' ? location?.href : location;
  if (typeof text !== 'string' || !/^(?:file:|\/)/.test(text)) {
    throw invalidValue('filename', location, 'must be a file URL object, file URL string, or absolute path string');
  }
  const path = text.startsWith('file:') ? pathOfUrl(text) : text;
  const module = new Module(path.endsWith('/') ? `${path}noop.js` : path);
  module.filename = module.id;
  module.paths = Module._nodeModulePaths(directoryOf(module.id));
  return makeRequire(module);
}

/** @param {string} file */
function findSourceMap(file) {
  const payload = host.builtin('internal/source-maps').payloadOf(file);
  return payload && new SourceMap(payload);
}

class SourceMap {
  #find;

  /** @param {object} payload */
  constructor(payload) {
    this.payload = payload;
    this.#find = host.builtin('internal/source-maps').entryFinder(payload);
  }

  /** Counts from 0. @param {number} line @param {number} column */
  findEntry(line, column) {
    return this.#find(line, column);
  }

  /** Counts from 1. @param {number} line @param {number} column */
  findOrigin(line, column) {
    const { name, originalSource, originalLine, originalColumn, generatedColumn } = this.#find(line - 1, column - 1);
    if (originalSource === undefined) return {};
    return {
      name,
      fileName: originalSource,
      lineNumber: originalLine + 1,
      columnNumber: originalColumn + column - generatedColumn,
    };
  }
}

export default Object.assign(Module, {
  Module,
  SourceMap,
  createRequire,
  findSourceMap,
  builtinModules: builtinModules(),
  isBuiltin: (/** @type {unknown} */ id) => typeof id === 'string' && isBuiltin(id),
  syncBuiltinESMExports: () => host.builtin('internal/esm').syncBuiltinExports(),
  runMain: (path = state.process?.argv[1] ?? state.argv[1]) => host.builtin('internal/start').runFile(path),
  _preloadModules: (/** @type {string[]} */ ids = []) => ids.forEach((id) => createRequire(`${state.cwd}/`)(id)),
  register() {
    throw unsupported('module.register', 'TypeScript and JSX run without a loader, so try leaving it out.');
  },
});
