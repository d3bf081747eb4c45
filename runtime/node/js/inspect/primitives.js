// How `inspect` shows what is not an object.
/* eslint-disable no-control-regex */

/** @typedef {import('../internal/describe.js').Context} Context */

/** @type {Record<string, string>} */
const SHORT_ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\' };

/** @param {string} text */
export const escapeControls = (text) =>
  text.replace(/[\0-\x1f\\\x7f-\x9f\p{Cs}]/gu, (character) => {
    const code = character.charCodeAt(0);
    const hex = code.toString(16).padStart(2, '0');
    return SHORT_ESCAPES[character] ?? (code > 0xff ? `\\u${hex}` : `\\x${hex.toUpperCase()}`);
  });

/** In the first kind of quotes that the text lacks. @param {string} text */
export function quote(text) {
  const escaped = escapeControls(text);
  if (!text.includes("'")) return `'${escaped}'`;
  if (!text.includes('"')) return `"${escaped}"`;
  if (!text.includes('`') && !text.includes('${')) return `\`${escaped}\``;
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count} ${noun}${count > 1 ? 's' : ''}`;

/** @param {string} digits */
function separateThousands(digits) {
  if (/[a-z]/.test(digits)) return digits;
  const [whole, fraction] = digits.split('.');
  const lead = whole.length - 3 * Math.floor((whole.replace('-', '').length - 1) / 3);
  const grouped = whole.slice(0, lead) + whole.slice(lead).replace(/\d{3}/g, '_$&');
  return fraction ? `${grouped}.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}` : grouped;
}

/** @param {Context} context @param {string} text @param {Context['stylize']} stylize */
function showString(context, text, stylize) {
  const excess = text.length - context.maxStringLength;
  const kept = excess > 0 ? text.slice(0, context.maxStringLength) : text;
  const isLong = context.compact !== true && kept.length > 16 && kept.length > context.breakLength - context.indent - 4;
  const lines = (isLong ? kept.split(/(?<=\n)/) : [kept]).map((line) => stylize(quote(line), 'string'));
  return (
    lines.join(` +\n${' '.repeat(context.indent + 2)}`) + (excess > 0 ? `... ${plural(excess, 'more character')}` : '')
  );
}

/** @param {Context} context @param {any} value */
export function showPrimitive(context, value, stylize = context.stylize) {
  const type = value === null ? 'null' : typeof value;
  if (type === 'string') return showString(context, value, stylize);
  if (type !== 'number' && type !== 'bigint') return stylize(String(value), type);
  const digits = Object.is(value, -0) ? '-0' : `${value}`;
  return stylize(
    (context.numericSeparator ? separateThousands(digits) : digits) + (type === 'bigint' ? 'n' : ''),
    type,
  );
}
