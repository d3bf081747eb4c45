import picomatch from 'picomatch/posix.js';

/** @param {string} path @param {string} pattern @returns {boolean} */
export const matchesGlob = (path, pattern) => (pattern ? picomatch(pattern, { nonegate: true })(path) : !path);
