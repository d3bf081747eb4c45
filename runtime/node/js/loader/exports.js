// The `exports` and `imports` of a package.json.
import { nodeError } from '../internal/errors.js';
import { decodePath, resolvePath } from './paths.js';

/** @import { Package } from './files.js' */
/**
 * @typedef {{ owner: Package, field: 'exports' | 'imports', request: string, conditions: string[], from: string }}
 *   Search
 */

const FORBIDDEN_SEGMENT = /(?:^|[/\\])(?:(?:\.|%2e){1,2}|node_modules)(?:[/\\]|$)/i;

/** @param {Search} search */
const whereFrom = ({ from }) => (from ? ` imported from ${from}` : '');

/** @param {unknown} target @param {Search} search */
function invalidTarget(target, search) {
  const { field, request, owner } = search;
  const subject = `Invalid "${field}" ${request === '.' ? 'main ' : ''}target ${JSON.stringify(target)} defined`;
  const place = `${request === '.' ? '' : ` for '${request}'`} in the package config ${owner.path}${whereFrom(search)}`;
  const hint = field === 'exports' && typeof target === 'string' && !target.startsWith('./');
  return nodeError(
    Error,
    'ERR_INVALID_PACKAGE_TARGET',
    `${subject}${place}${hint ? '; targets must start with "./"' : ''}`,
  );
}

/** @param {string} target @param {string | undefined} star @param {Search} search */
function followString(target, star, search) {
  const filled = star === undefined ? target : target.replaceAll('*', () => star);
  if (!target.startsWith('./')) {
    if (search.field === 'imports' && !/^(?:\.\.\/|\/|(?!node:)[a-z][\w+.-]*:)/i.test(target)) return filled;
    throw invalidTarget(target, search);
  }
  if (FORBIDDEN_SEGMENT.test(target.slice(2))) throw invalidTarget(target, search);
  if (star !== undefined && FORBIDDEN_SEGMENT.test(star)) {
    const message = `Invalid module "${search.request}" is not a valid match in ${search.owner.path}`;
    throw nodeError(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
  }
  return resolvePath(search.owner.directory, decodePath(filled));
}

/**
 * `null` is a target that is shut off, and `undefined` one whose conditions do not hold.
 * @param {any} target @param {string | undefined} star @param {Search} search @returns {string | null | undefined}
 */
function follow(target, star, search) {
  if (typeof target === 'string') return followString(target, star, search);
  if (target === null) return null;
  if (typeof target !== 'object') throw invalidTarget(target, search);
  if (!Array.isArray(target)) {
    for (const condition of Object.keys(target)) {
      if (condition !== 'default' && !search.conditions.includes(condition)) continue;
      const found = follow(target[condition], star, search);
      if (found !== undefined) return found;
    }
    return undefined;
  }
  /** @type {unknown} */
  let last = target.length ? undefined : null;
  for (const choice of target) {
    try {
      const found = follow(choice, star, search);
      if (found) return found;
      if (found === null) last = null;
    } catch (error) {
      if (/** @type {any} */ (error).code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
      last = error;
    }
  }
  if (last) throw last;
  return /** @type {null | undefined} */ (last);
}

/**
 * The key of `patterns` that fits best, and what its `*` stands for.
 * @param {object} patterns @param {string} request
 */
export function bestMatch(patterns, request) {
  if (Object.hasOwn(patterns, request) && !request.includes('*')) return { key: request, star: undefined };
  /** @type {{ key: string, star: string } | undefined} */
  let best;
  for (const key of Object.keys(patterns)) {
    const [before, after, another] = key.split('*');
    if (after === undefined || another !== undefined) continue;
    if (request.length < key.length || !request.startsWith(before) || !request.endsWith(after)) continue;
    if (best && (before.length - best.key.indexOf('*') || key.length - best.key.length) <= 0) continue;
    best = { key, star: request.slice(before.length, request.length - after.length) };
  }
  return best;
}

/** @param {Record<string, unknown>} patterns @param {Search} search */
function lookUp(patterns, search) {
  const match = bestMatch(patterns, search.request);
  return match && follow(patterns[match.key], match.star, search);
}

/** The path that `subpath`, such as `.` or `./a`, leads to.
 * @param {Package} owner @param {string} subpath @param {string[]} conditions @param {string} from */
export function exportedPath(owner, subpath, conditions, from) {
  const { exports } = owner.json;
  const keys = typeof exports === 'object' && !Array.isArray(exports) ? Object.keys(exports) : [''];
  const subpaths = keys.filter((key) => key.startsWith('.')).length;
  if (subpaths && subpaths < keys.length) {
    const message = `Invalid package config ${owner.path}. "exports" cannot mix subpaths with conditions.`;
    throw nodeError(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
  }
  /** @type {Search} */
  const search = { owner, field: 'exports', request: subpath, conditions, from };
  const found = exports !== false && lookUp(subpaths ? exports : { '.': exports }, search);
  if (found) return found;
  const problem =
    subpath === '.' ? 'No "exports" main defined' : `Package subpath '${subpath}' is not defined by "exports"`;
  throw nodeError(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `${problem} in ${owner.path}${whereFrom(search)}`);
}

/** The path, or the name of another package, that `#request` stands for.
 * @param {Package | undefined} owner @param {string} request @param {string[]} conditions @param {string} from */
export function importedTarget(owner, request, conditions, from) {
  if (request === '#' || request.startsWith('#/') || request.endsWith('/')) {
    const message = `Invalid module "${request}" is not a valid internal imports specifier name imported from ${from}`;
    throw nodeError(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
  }
  const found =
    owner?.json.imports && lookUp(owner.json.imports, { owner, field: 'imports', request, conditions, from });
  if (found) return /** @type {string} */ (found);
  const place = `${owner ? ` in package ${owner.path}` : ''} imported from ${from}`;
  throw nodeError(
    TypeError,
    'ERR_PACKAGE_IMPORT_NOT_DEFINED',
    `Package import specifier "${request}" is not defined${place}`,
  );
}
