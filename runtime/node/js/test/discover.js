// Which files `node --test` runs.
import host from '#host';
import { basename, join, resolve } from 'node:path';

const SCRIPT = /(?<!\.d)\.[cm]?[jt]s$/;
const NAMED_AS_TEST = /^(test(-.+)?|.+[._-]test)\.[cm]?[jt]s$/;

/** @param {string} folder @param {boolean} isInTests @returns {string[]} */
function search(folder, isInTests) {
  const takesAll = isInTests || basename(folder) === 'test';
  return host.call('names', folder).flatMap(([name, isDirectory]) => {
    if (isDirectory) return name === 'node_modules' ? [] : search(join(folder, name), takesAll);
    return SCRIPT.test(name) && (takesAll || NAMED_AS_TEST.test(name)) ? join(folder, name) : [];
  });
}

/** Throws for a path that names nothing. @param {string[]} paths */
export function discover(paths) {
  const files = (paths.length ? paths : ['.']).flatMap((given) => {
    const path = resolve(given);
    const stat = host.call('stat', path);
    if (stat) return stat.isDirectory ? search(path, false) : path;
    const hint = given.includes('*')
      ? '. Node 20 does not expand patterns: name a folder, or leave out the quotes'
      : '';
    throw new Error(`Could not find '${path}'${hint}`);
  });
  return [...new Set(files)].sort();
}
