// The blocking form of each operation on files. The callback and promise forms are made from these.
import host from '#host';
import * as data from '../fs/data.js';
import * as metadata from '../fs/metadata.js';
import { close, open } from '../fs/open.js';
import * as tree from '../fs/tree.js';

export { duplicate, pipeOf } from '../fs/open.js';
export { optionsOf, pathText } from '../fs/place.js';
export { Dirent, Stats } from '../fs/stats.js';

/** @type {Record<string, (...args: any[]) => any>} */
export const operations = {
  ...data,
  ...metadata,
  ...tree,
  open,
  close,
  readdir: (path, options) => tree.readdir(path, options),
  opendir(path, options) {
    const entries = tree.readdir(path, { ...options, withFileTypes: true }, 'opendir');
    return new (host.builtin('internal/fs-dir').Dir)(path, entries);
  },
  cp: (from, to, options) => host.builtin('internal/fs-copy').copyNow(from, to, options),
};
