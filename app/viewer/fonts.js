// Stands our own fonts in for those that a file names and this computer lacks.
import { fonts } from './addresses.js';

/** @import { FontDemand, FontFaceDeclaration } from '@silurus/ooxml/docx' */

/** The first match wins. Arial, Calibri, Cambria, Courier and Times get fonts with the same widths. */
const LATIN = /** @type {const} */ ([
  [/calibri|carlito/i, 'Carlito'],
  [/cambria|caladea/i, 'Caladea'],
  [/courier|consol|mono(?!type)|menlo/i, 'Cousine'],
  [/times|georgia|garamond|palatino|antiqua|book(man|erly)|baskerville|constantia|(?<!sans.)serif/i, 'Tinos'],
  [/./, 'Arimo'],
]);

/** These hold pictures at the codes of letters, and the library has its own way with them. */
const SYMBOLS = /symbol|dings|dingbats|emoji|math|marlett|mt extra/i;

const EAST_ASIAN = 'U+1100-11FF,U+2E80-9FFF,U+AC00-D7AF,U+F900-FAFF,U+FE30-FE4F,U+FF00-FFEF,U+20000-3FFFF';

/** Other scripts, by the name under which the library asks for them. */
const SCRIPTS = /** @type {const} */ ([
  [/ SC$/, 'NotoSansSC', EAST_ASIAN],
  [/ (TC|HK)$/, 'NotoSansTC', EAST_ASIAN],
  [/ JP$/, 'NotoSansJP', EAST_ASIAN],
  [/ KR$/, 'NotoSansKR', EAST_ASIAN],
  [/Thai$/, 'NotoSansThai', 'U+E00-E7F'],
  [/Arabic$/, 'IBMPlexSansArabic', 'U+600-6FF,U+750-77F,U+FB50-FDFF,U+FE70-FEFF'],
]);

/**
 * The faces of the shipped font `file`, under the name `family`.
 * @param {string} family
 * @param {string} file
 * @param {string} [unicodeRange]
 * @returns {(FontFaceDeclaration & { url: string })[]}
 */
export function faces(family, file, unicodeRange) {
  return Object.entries(fonts)
    .filter(([name]) => name.startsWith(`${file}_`))
    .map(([name, url]) => ({
      family,
      url: new URL(url, import.meta.url).href,
      weight: name.includes('Bold') ? '700' : '400',
      style: name.includes('Italic') ? 'italic' : 'normal',
      ...(unicodeRange && { unicodeRange }),
    }));
}

/** @param {FontDemand} demand */
export function standIns({ authoredFamilies, fallbackFamilies }) {
  const latin = authoredFamilies.flatMap((family) => {
    const found = !SYMBOLS.test(family) && LATIN.find(([pattern]) => pattern.test(family));
    return found ? faces(family, found[1]) : [];
  });
  const others = fallbackFamilies.flatMap((family) => {
    const found = SCRIPTS.find(([pattern]) => pattern.test(family));
    return found ? faces(family, found[1], found[2]) : [];
  });
  return [...latin, ...others];
}
