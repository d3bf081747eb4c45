// Which files are tests.
import host from '#host';
import { join, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { readText } from '../../loader/text.js';

/** @param {string} root @param {string[]} patterns */
export function matcherOf(root, patterns) {
  const relatives = patterns.map((pattern) => (pattern.startsWith('/') ? relative(root, pattern) : pattern));
  return picomatch(relatives, { dot: true, windows: false });
}

/** @param {string} root @param {string[]} include @param {string[]} exclude */
export function findPaths(root, include, exclude) {
  const wanted = include.filter((pattern) => !pattern.startsWith('!'));
  const unwanted = [
    ...exclude,
    ...include.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
  ];
  const [isIncluded, isExcluded] = [wanted, unwanted].map((patterns) => matcherOf(root, patterns));
  /** @type {Map<string, { path: string, isDirectory: boolean }>} */
  const found = new Map();
  const seen = new Set();
  /** @param {string} path @param {boolean} isDirectory */
  function visit(path, isDirectory) {
    const name = relative(root, path);
    if (seen.has(path) || (name && isExcluded(name))) return;
    seen.add(path);
    if (isIncluded(name || '.')) found.set(path, { path, isDirectory });
    if (!isDirectory) return;
    for (const [child, isFolder] of host.call('names', path)) {
      if (child !== 'node_modules' && child !== '.git') visit(join(path, child), isFolder);
    }
  }
  for (const pattern of wanted) {
    const base = resolve(root, picomatch.scan(pattern).base);
    const stat = host.call('stat', base);
    if (stat) visit(base, stat.isDirectory);
  }
  return [...found.values()];
}

/** @param {import('./config.js').Project} project @param {string[]} filters Parts of the paths to keep. */
export function findTests({ root, test }, filters) {
  const folder = resolve(root, test.dir ?? '');
  /** @param {string[]} patterns */
  const filesOf = (patterns) =>
    findPaths(folder, patterns, test.exclude)
      .filter(({ isDirectory }) => !isDirectory)
      .map(({ path }) => path);
  const inSource = filesOf(test.includeSource ?? []).filter((file) => readText(file).includes('import.meta.vitest'));
  const parts = filters
    .flatMap((filter) => [filter, relative(folder, resolve(filter))])
    .map((part) => part.toLowerCase());
  return [...new Set([...filesOf(test.include), ...inSource])]
    .filter((file) => !parts.length || parts.some((part) => relative(folder, file).toLowerCase().includes(part)))
    .sort();
}
