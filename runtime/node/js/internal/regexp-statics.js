// `RegExp.$1` and the other properties of the last match, which QuickJS lacks.
import { inEveryRealm } from './realms.js';

/** @type {Record<string, (match: RegExpExecArray) => string | undefined>} */
const READERS = {
  'input $_': (match) => match.input,
  'lastMatch $&': (match) => match[0],
  'lastParen $+': (match) => (match.length > 1 ? match.at(-1) : ''),
  'leftContext $`': (match) => match.input.slice(0, match.index),
  "rightContext $'": (match) => match.input.slice(match.index + match[0].length),
};
for (let group = 1; group <= 9; group++) READERS[`$${group}`] = (match) => match[group];

inEveryRealm(({ RegExp }) => {
  const plain = RegExp.prototype.exec;
  /** @type {RegExpExecArray | undefined} */
  let last;
  // `test`, `match`, `replace` and `split` all go through a replaced `exec`.
  RegExp.prototype.exec = function exec(text) {
    const match = plain.call(this, text);
    // The caller may change its array.
    if (match) last = Object.assign(/** @type {any} */ (match.slice()), { index: match.index, input: match.input });
    return match;
  };
  for (const [names, read] of Object.entries(READERS)) {
    const get = () => (last && read(last)) ?? '';
    for (const name of names.split(' ')) Object.defineProperty(RegExp, name, { get, set() {}, configurable: true });
  }
});
