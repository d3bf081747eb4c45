// Finds the file that a `require` or an `import` names. A built-in module is given as `node:NAME`.
import host from '#host';
import { exportedPath, importedTarget } from '../loader/exports.js';
import { forgetKinds, kindOf, packageAt, realFile, scopeOf } from '../loader/files.js';
import { decodePath, directoryOf, extensionOf, isPath, packageFolders, resolvePath } from '../loader/paths.js';
import { nodeError } from './errors.js';
import { state } from './lifecycle.js';

export { kindOf, packageAt, scopeOf };

/**
 * `from` is the file that asks. `directories` are where a relative path starts, and `folders` hold packages.
 * @typedef {{ from: string, directories?: string[], folders?: string[], extensions?: string[], conditions?: string[] }}
 *   Options
 */

const NEEDS_PREFIX = /^(?:test|sea|sqlite)(?:\/|$)/;
const PLAIN_EXTENSIONS = ['.js', '.json', '.node'];
const COMPILED_EXTENSIONS = ['.ts', '.tsx', '.jsx'];
/** @type {Record<string, string[] | undefined>} */
const SOURCES_OF = { '.js': COMPILED_EXTENSIONS, '.jsx': ['.tsx'], '.mjs': ['.mts'], '.cjs': ['.cts'] };

const builtins = new Set(host.builtinNames.filter((name) => !name.startsWith('internal/')));
export const builtinModules = () => [...builtins].filter((name) => !NEEDS_PREFIX.test(name)).sort();

/** @param {string} id */
export const isBuiltin = (id) =>
  id.startsWith('node:') ? builtins.has(id.slice(5)) : builtins.has(id) && !NEEDS_PREFIX.test(id);

/** Whether a file is TypeScript or JSX. @param {string} file */
export const needsCompiling = (file) => /\.(?:[cm]?ts|[jt]sx)$/.test(file);

/** The files by which tsx hooks into loading. What they add is built in, so they load as empty. @param {string} file */
export const isTsxHook = (file) => /\/node_modules\/tsx\/dist\/(?:loader|(?:cjs|esm)\/index)\.[cm]js$/.test(file);

/** @param {'import' | 'require'} kind */
export function conditionsFor(kind) {
  const canRequireModules = !state.options.has('--no-experimental-require-module');
  return ['node', kind, ...(canRequireModules ? ['module-sync'] : []), ...(state.options.get('--conditions') ?? [])];
}

/**
 * `undefined` if only its syntax can tell.
 * @param {string} file @returns {'module' | 'commonjs' | 'json' | undefined}
 */
export function formatOf(file) {
  const extension = extensionOf(file);
  if (extension === '.json') return 'json';
  if (extension === '.mjs' || extension === '.mts') return 'module';
  if (!/^(?:\.[jt]sx?)?$/.test(extension)) return 'commonjs';
  const type = scopeOf(directoryOf(file))?.json.type;
  return type === 'module' || type === 'commonjs' ? type : undefined;
}

/** @param {string} path */
const ifFile = (path) => (kindOf(path) === 'file' ? path : undefined);

/** @param {string} path @param {string[]} extensions */
function withExtension(path, extensions) {
  const extension = extensions.find((candidate) => kindOf(path + candidate) === 'file');
  return extension && path + extension;
}

/** @param {string} directory @param {string[]} extensions */
function mainOf(directory, extensions) {
  const owner = packageAt(directory);
  const main = typeof owner?.json.main === 'string' && owner.json.main && resolvePath(directory, owner.json.main);
  const found = main && (ifFile(main) ?? withExtension(main, extensions) ?? withExtension(`${main}/index`, extensions));
  return found || withExtension(`${directory}/index`, extensions);
}

/** A path as `require` reads it. @param {string} directory @param {string} request @param {string[]} extensions */
function findLoosely(directory, request, extensions) {
  const path = resolvePath(directory, request);
  const kind = kindOf(path);
  const mayBeFile = !/(?:^|\/)\.{0,2}$/.test(request);
  const file = mayBeFile ? (kind === 'file' ? path : withExtension(path, extensions)) : undefined;
  return file ?? (kind === 'directory' ? mainOf(path, extensions) : undefined);
}

/** The TypeScript file that would be compiled to `path`. @param {string} path */
function sourceOf(path) {
  const extension = extensionOf(path);
  const sources = SOURCES_OF[extension];
  return sources && withExtension(path.slice(0, -extension.length), sources);
}

/** A path as TypeScript reads it. @param {string} directory @param {string} request @param {string[]} extensions */
const findAsTypeScript = (directory, request, extensions) =>
  sourceOf(resolvePath(directory, request)) ?? findLoosely(directory, request, [...COMPILED_EXTENSIONS, ...extensions]);

/** What `paths` and `baseUrl` in tsconfig.json make of a request. @param {string} request @param {string} from */
function findAliased(request, from) {
  if (!needsCompiling(from) || from.includes('/node_modules/')) return undefined;
  for (const path of host.builtin('internal/typescript').aliasedPaths(request, from)) {
    const found = findAsTypeScript('/', path, PLAIN_EXTENSIONS);
    if (found) return found;
  }
  return undefined;
}

/** @param {string} request */
function splitPackage(request) {
  const slash = request.indexOf('/', request.startsWith('@') ? request.indexOf('/') + 1 : 0);
  return slash < 0
    ? { name: request, subpath: '.' }
    : { name: request.slice(0, slash), subpath: `.${request.slice(slash)}` };
}

/** @param {import('../loader/files.js').Package | undefined} owner */
const hasExports = (owner) => (owner?.json.exports ?? null) !== null;

/** @param {string} file */
const finish = (file) => (file[0] !== '/' || state.options.has('--preserve-symlinks') ? file : realFile(file));

/** Tries again with a fresh view of the disk, since a package may have been installed since.
 * @param {() => string | undefined} find */
function findAfresh(find) {
  const found = find() ?? (forgetKinds() ? find() : undefined);
  return found && finish(found);
}

/** @param {string} path @param {string} from */
function exportedFile(path, from) {
  const file = ifFile(path) ?? (needsCompiling(from) ? sourceOf(path) : undefined);
  if (!file) throw nodeError(Error, 'MODULE_NOT_FOUND', `Cannot find module '${path}'`);
  return file;
}

/** @param {string} request @param {Options} options @returns {string | undefined} */
function findRequired(request, options) {
  const { from, extensions = PLAIN_EXTENSIONS } = options;
  const directory = directoryOf(from);
  if (isPath(request)) {
    const find = needsCompiling(from) ? findAsTypeScript : findLoosely;
    return (options.directories ?? [directory]).reduce(
      (/** @type {string | undefined} */ found, start) => found ?? find(start, request, extensions),
      undefined,
    );
  }
  const aliased = findAliased(request, from);
  if (aliased) return aliased;
  const conditions = options.conditions ?? conditionsFor('require');
  const scope = scopeOf(directory);
  if (request.startsWith('#') && scope?.json.imports) {
    const target = importedTarget(scope, request, conditions, from);
    if (isBuiltin(target)) return `node:${target.replace(/^node:/, '')}`;
    return target[0] === '/' ? exportedFile(target, from) : findRequired(target, { from: scope.path, conditions });
  }
  const { name, subpath } = splitPackage(request);
  if (scope?.json.name === name && hasExports(scope))
    return exportedFile(exportedPath(scope, subpath, conditions, ''), from);
  for (const folder of options.folders ?? packageFolders(directory)) {
    if (kindOf(folder) !== 'directory') continue;
    const owner = kindOf(`${folder}/${name}`) === 'directory' ? packageAt(`${folder}/${name}`) : undefined;
    if (owner && hasExports(owner)) return exportedFile(exportedPath(owner, subpath, conditions, ''), from);
    const found = findLoosely(
      folder,
      request,
      needsCompiling(from) ? [...extensions, ...COMPILED_EXTENSIONS] : extensions,
    );
    if (found) return found;
  }
  return undefined;
}

/** Gives `undefined` if there is no such module. @param {string} request @param {Options} options */
export const resolveRequire = (request, options) => findAfresh(() => findRequired(request, options));

/** The file of the script that the command line names. @param {string} path @param {string[]} extensions */
export function resolveMain(path, extensions) {
  const file = findLoosely('/', path, extensions) ?? findAsTypeScript('/', path, extensions);
  return file && (state.options.has('--preserve-symlinks-main') ? file : realFile(file));
}

/** @param {string} request @param {string} from @param {string[]} conditions @returns {string | undefined} */
function findPackageImport(request, from, conditions) {
  if (isBuiltin(request)) return `node:${request.replace(/^node:/, '')}`;
  const scope = scopeOf(directoryOf(from));
  if (request.startsWith('#')) {
    const target = importedTarget(scope, request, conditions, from);
    return target[0] === '/' ? target : findPackageImport(target, scope?.path ?? from, conditions);
  }
  const { name, subpath } = splitPackage(request);
  if (/^\.|^@[^/]*$|[%\\]/.test(name)) {
    const message = `Invalid module "${request}" is not a valid package name imported from ${from}`;
    throw nodeError(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
  }
  if (scope?.json.name === name && hasExports(scope)) return exportedPath(scope, subpath, conditions, from);
  for (const folder of packageFolders(directoryOf(from))) {
    const root = `${folder}/${name}`;
    if (kindOf(folder) !== 'directory' || kindOf(root) !== 'directory') continue;
    const owner = packageAt(root);
    if (owner && hasExports(owner)) return exportedPath(owner, subpath, conditions, from);
    if (subpath !== '.') return resolvePath(root, decodePath(subpath));
    return mainOf(root, needsCompiling(from) ? [...PLAIN_EXTENSIONS, '.ts'] : PLAIN_EXTENSIONS) ?? `${root}/index.js`;
  }
  return undefined;
}

/** @param {string} path @param {string} request @param {string} from */
function importFailure(path, request, from) {
  const meant = findLoosely('/', path, PLAIN_EXTENSIONS);
  const hint = meant?.startsWith(path)
    ? `\nDid you mean to import "${request.replace(/\/$/, '')}${meant.slice(path.length)}"?`
    : '';
  if (kindOf(path) !== 'directory') {
    return nodeError(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find module '${path}' imported from ${from}${hint}`);
  }
  const message = `Directory import '${path}' is not supported resolving ES modules imported from ${from}${hint}`;
  return nodeError(Error, 'ERR_UNSUPPORTED_DIR_IMPORT', message);
}

/** `request` is a path that is already decoded, or a package.
 * @param {string} request @param {string} from @param {{ conditions?: string[], mustExist?: boolean }} [options] */
export function resolveImportPath(request, from, { conditions = conditionsFor('import'), mustExist = true } = {}) {
  /** @type {string | undefined} */
  let path;
  const found = findAfresh(() => {
    if (isPath(request)) path = resolvePath(directoryOf(from), request);
    else path = findAliased(request, from) ?? findPackageImport(request, from, conditions);
    if (!path || path.startsWith('node:')) return path;
    if (!needsCompiling(from)) return ifFile(path);
    return (isPath(request) ? undefined : ifFile(path)) ?? findAsTypeScript('/', path, PLAIN_EXTENSIONS);
  });
  if (found) return found;
  if (path && !mustExist) return request.endsWith('/') && path !== '/' ? `${path}/` : path;
  if (path) throw importFailure(path, request, from);
  throw nodeError(
    Error,
    'ERR_MODULE_NOT_FOUND',
    `Cannot find package '${splitPackage(request).name}' imported from ${from}`,
  );
}
