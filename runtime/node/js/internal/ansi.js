// Text as a terminal shows it.
/* eslint-disable no-control-regex */

const ESCAPES = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[@-~]|\x1b[()#]?[\dA-PR-TZc=><]/g;
const INVISIBLE = /(?!\xad)[\p{Cc}\p{Cf}\p{Me}\p{Mn}]/u;
const WIDE = /[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3040-\u3247\u3250-\u4dbf\u4e00-\ua4c6]/u;
const ALSO_WIDE = /[\ua960-\ua97c\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6]/;

/** @param {string} text */
export const stripEscapes = (text) => text.replace(ESCAPES, '');

/** The columns that text takes. @param {string} text */
export function displayWidth(text) {
  if (!/[^ -~]/.test(text)) return text.length;
  let width = 0;
  for (const character of stripEscapes(text).normalize('NFC')) {
    if (INVISIBLE.test(character)) continue;
    const isRareIdeograph = /** @type {number} */ (character.codePointAt(0)) >> 17 === 1;
    width += isRareIdeograph || WIDE.test(character) || ALSO_WIDE.test(character) ? 2 : 1;
  }
  return width;
}
