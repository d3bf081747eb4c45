// The functions of `path`, for any way of writing roots and separators.
import host from '#host';
import { invalidType } from '../internal/errors.js';

/**
 * @typedef {object} Flavour
 * @property {'/' | '\\'} sep
 * @property {':' | ';'} delimiter
 * @property {(character: string) => boolean} isSeparator
 * @property {(path: string) => string[]} split
 * @property {(path: string) => Root} rootOf
 * @property {(name: string) => string} fold Gives names that mean the same file the same form.
 * @typedef {{ length: number, device: string, isAbsolute: boolean }} Root `device` is a drive or a network share.
 */

/** @param {unknown} value */
function check(value, name = 'path') {
  if (typeof value !== 'string') throw invalidType(name, 'string', value);
}

/** @param {string} base */
function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

/** @param {Flavour} flavour */
export function pathFunctions({ sep, delimiter, isSeparator, split, rootOf, fold }) {
  /** Drops `.` and empty names, and applies `..`. @param {string} tail @param {boolean} isAbsolute */
  function simplify(tail, isAbsolute) {
    // Most paths need nothing done, and searching is far quicker than a loop here.
    if (sep === '/' && !tail.includes('/.') && !tail.includes('//') && tail[0] !== '.' && tail[0] !== '/') {
      return tail.endsWith('/') ? tail.slice(0, -1) : tail;
    }
    const kept = [];
    for (const name of split(tail)) {
      if (name === '' || name === '.') continue;
      if (name !== '..') kept.push(name);
      else if (kept.length && kept[kept.length - 1] !== '..') kept.pop();
      else if (!isAbsolute) kept.push(name);
    }
    return kept.join(sep);
  }

  /** Where the last name starts and ends. @param {string} path @param {number} floor */
  function lastName(path, floor) {
    let end = path.length;
    while (end > floor && isSeparator(path[end - 1])) end--;
    if (end === floor) return [floor, floor];
    return [Math.max(floor, path.lastIndexOf('/', end - 1) + 1, path.lastIndexOf(sep, end - 1) + 1), end];
  }

  /** @param {string} path */
  function normalize(path) {
    check(path);
    const { length, device, isAbsolute } = rootOf(path);
    const tail = simplify(path.slice(length), isAbsolute) || (isAbsolute ? '' : '.');
    return device + (isAbsolute ? sep : '') + tail + (tail && isSeparator(path[path.length - 1]) ? sep : '');
  }

  /** @param {string[]} paths */
  function resolve(...paths) {
    let device = '';
    let tail = '';
    let isAbsolute = false;
    for (let at = paths.length - 1; at >= -1 && !(isAbsolute && (device || sep === '/')); at--) {
      const path = at < 0 ? process.cwd() : paths[at];
      if (typeof path !== 'string') check(path, `paths[${at}]`);
      const root = rootOf(path);
      if (path === '' || (device && root.device && fold(device) !== fold(root.device))) continue;
      device ||= root.device;
      if (isAbsolute) continue;
      tail = `${path.slice(root.length)}${sep}${tail}`;
      isAbsolute = root.isAbsolute;
    }
    return device + (isAbsolute ? sep : '') + simplify(tail, isAbsolute) || '.';
  }

  /** @param {string} path @param {string} [suffix] */
  function basename(path, suffix) {
    if (suffix !== undefined) check(suffix, 'suffix');
    check(path);
    if (path === suffix) return '';
    const [start, end] = lastName(path, rootOf(path).device[1] === ':' ? 2 : 0);
    const base = path.slice(start, end);
    return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
  }

  return {
    resolve,
    normalize,
    /** @param {string} path */
    isAbsolute(path) {
      check(path);
      return rootOf(path).isAbsolute;
    },
    /** @param {string[]} paths */
    join(...paths) {
      let joined = '';
      for (const path of paths) {
        check(path);
        if (path === '') continue;
        // A lone separator and the one after it must not come to read as a network share.
        if (joined.length === 1 && isSeparator(joined)) joined += `.${sep}${path}`;
        else joined += joined ? sep + path : path;
      }
      return normalize(joined);
    },
    /** @param {string} from @param {string} to */
    relative(from, to) {
      check(from, 'from');
      check(to, 'to');
      const [start, end] = [resolve(from), resolve(to)];
      if (fold(rootOf(start).device) !== fold(rootOf(end).device)) return end;
      const [up, down] = [split(start).filter(Boolean), split(end).filter(Boolean)];
      let shared = 0;
      while (shared < up.length && shared < down.length && fold(up[shared]) === fold(down[shared])) shared++;
      return [...Array(up.length - shared).fill('..'), ...down.slice(shared)].join(sep);
    },
    /** @param {string} path */
    toNamespacedPath(path) {
      if (sep === '/' || typeof path !== 'string' || path === '') return path;
      const resolved = resolve(path);
      if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
      return resolved[1] === ':' ? `\\\\?\\${resolved}` : resolved;
    },
    /** @param {string} path */
    dirname(path) {
      check(path);
      const { length } = rootOf(path);
      const [start] = lastName(path, length);
      if (sep === '/' && start === 2 && length) return '//';
      return path.slice(0, Math.max(length, start - 1)) || '.';
    },
    basename,
    /** @param {string} path */
    extname: (path) => extensionOf(basename(path)),
    /** @param {import('node:path').FormatInputPathObject} parts */
    format(parts) {
      if (typeof parts !== 'object' || parts === null) throw invalidType('pathObject', 'object', parts);
      const { root, name, ext } = parts;
      const dir = parts.dir || root;
      const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
      return dir ? `${dir}${dir === root ? '' : sep}${base}` : base;
    },
    /** @param {string} path */
    parse(path) {
      check(path);
      const { length } = rootOf(path);
      const [start, end] = lastName(path, length);
      const base = path.slice(start, end);
      const ext = extensionOf(base);
      const dir = path.slice(0, Math.max(length, start - 1));
      return { root: path.slice(0, length), dir, base, ext, name: base.slice(0, base.length - ext.length) };
    },
    /** @param {string} path @param {string} pattern @returns {boolean} */
    matchesGlob(path, pattern) {
      check(path);
      check(pattern, 'pattern');
      return host.builtin('internal/path-glob').matchesGlob(split(path).join('/'), split(pattern).join('/'));
    },
    sep,
    delimiter,
  };
}
