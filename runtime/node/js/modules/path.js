import { pathFunctions } from '../path/flavour.js';

const RELATIVE = { length: 0, device: '', isAbsolute: false };
const ABSOLUTE = { length: 1, device: '', isAbsolute: true };

/** @param {string} character */
const isWindowsSeparator = (character) => character === '/' || character === '\\';

const posix = pathFunctions({
  sep: '/',
  delimiter: ':',
  isSeparator: (character) => character === '/',
  split: (path) => path.split('/'),
  rootOf: (path) => (path[0] === '/' ? ABSOLUTE : RELATIVE),
  fold: (name) => name,
});

const win32 = pathFunctions({
  sep: '\\',
  delimiter: ';',
  isSeparator: isWindowsSeparator,
  split: (path) => path.split(/[\\/]/),
  rootOf(path) {
    const share = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)[\\/]?/.exec(path);
    if (share) return { length: share[0].length, device: `\\\\${share[1]}\\${share[2]}`, isAbsolute: true };
    if (!/^[a-z]:/i.test(path)) return isWindowsSeparator(path[0]) ? ABSOLUTE : RELATIVE;
    const isAbsolute = isWindowsSeparator(path[2]);
    return { length: isAbsolute ? 3 : 2, device: path.slice(0, 2), isAbsolute };
  },
  fold: (name) => name.toLowerCase(),
});

for (const flavour of [posix, win32]) Object.assign(flavour, { win32, posix, _makeLong: flavour.toNamespacedPath });

export default posix;
