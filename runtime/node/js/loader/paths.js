// The little of `path` and `url` that loading needs, which spares every start the cost of those modules.
import { nodeError } from '../internal/errors.js';

/** @param {string} directory An absolute path. @param {string} path */
export function resolvePath(directory, path) {
  const whole = path[0] === '/' ? path : `${directory}/${path}`;
  if (!whole.includes('/.') && !whole.includes('//') && !whole.endsWith('/')) return whole;
  const names = [];
  for (const name of whole.split('/')) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return `/${names.join('/')}`;
}

/** @param {string} path */
export const directoryOf = (path) => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : '.');

/** @param {string} path */
export function extensionOf(path) {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot) : '';
}

/** @param {string} specifier */
export const isPath = (specifier) => /^(?:\/|\.\.?(?:\/|$))/.test(specifier);

/** Where packages are looked for from `directory`, nearest first. @param {string} directory */
export function packageFolders(directory) {
  const folders = [];
  for (let at = directory; at !== '/'; at = directoryOf(at)) {
    if (!at.endsWith('/node_modules')) folders.push(`${at}/node_modules`);
  }
  return [...folders, '/node_modules'];
}

/** @param {string} path */
export const urlOfPath = (path) => `file://${encodeURI(path).replace(/[?#]/g, encodeURIComponent)}`;

/** @param {string} text A URL's path. */
export function decodePath(text) {
  if (!text.includes('%')) return text;
  if (/%2f|%5c/i.test(text)) {
    const message = `Invalid module "${text}" must not include encoded "/" or "\\" characters`;
    throw nodeError(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', message);
  }
  return decodeURIComponent(text);
}

/** @param {string} url */
export const pathOfUrl = (url) => decodePath(url.replace(/^file:(?:\/\/(?:localhost)?)?|[?#].*/gs, ''));
