import host from '#host';

/** Turns on `RegExp.$1` and its kin if `source` reads one. They slow every match. @param {string} source */
export function noteLegacyRegExp(source) {
  for (let at = source.indexOf('RegExp.'); at >= 0; at = source.indexOf('RegExp.', at + 1)) {
    if (!/^RegExp\.(?:\$|input|lastMatch|lastParen|leftContext|rightContext)/.test(source.slice(at, at + 20))) continue;
    host.builtin('internal/regexp-statics');
    return;
  }
}
