// A real folder on disk, as the user and their other programs see it.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './scratch.mjs';

/** @typedef {Record<string, string | Uint8Array>} Files Contents by path. */

export class Folder {
  /** Its parent is private to it too, so a test can put files just outside. */
  root = join(scratch('folder'), 'project');

  /** @param {Files} files */
  constructor(files = {}) {
    mkdirSync(this.root);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  /** @param {string} path */
  path(path) {
    return join(this.root, path);
  }

  /** @param {string} path */
  has(path) {
    return existsSync(this.path(path));
  }

  /** @param {string} path */
  bytes(path) {
    return readFileSync(this.path(path));
  }

  /** @param {string} path */
  read(path) {
    return this.bytes(path).toString();
  }

  /**
   * @param {string} path
   * @param {string | Uint8Array} content
   */
  write(path, content) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  /**
   * The text of every file by path. An empty folder shows as `'name/': ''`, and a symlink as `'(link)'`.
   * @returns {Record<string, string>}
   */
  contents(below = '') {
    const names = readdirSync(this.path(below));
    if (below && names.length === 0) return { [below]: '' };
    const parts = names.map((name) => {
      const path = below + name;
      const entry = lstatSync(this.path(path));
      if (entry.isDirectory()) return this.contents(`${path}/`);
      return { [path]: entry.isSymbolicLink() ? '(link)' : this.read(path) };
    });
    return Object.assign({}, ...parts);
  }
}
