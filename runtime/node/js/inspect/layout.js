// How `inspect` arranges the entries of an object: on one line, one to a line, or in columns.
import { displayWidth, stripEscapes } from '../internal/ansi.js';

/** @typedef {import('../internal/describe.js').Context} Context */

/** @param {Context} context @param {string[]} entries @param {number} reserved */
function fitsOnLine(context, entries, reserved) {
  let length = entries.length + reserved;
  for (const entry of entries) length += (context.colors ? stripEscapes(entry) : entry).length;
  return length <= context.breakLength;
}

/** The rows of a list of many short items, about as wide as tall. @param {Context} context @param {string[]} entries @param {any} list */
function intoColumns(context, entries, list) {
  const items = entries.length > context.maxArrayLength ? entries.slice(0, -1) : entries;
  const widths = items.map(displayWidth);
  const total = widths.reduce((sum, width) => sum + width + 2, 0);
  const cell = widths.reduce((most, width) => Math.max(most, width), 0) + 2;
  const isEven = total / cell > 5 || cell <= 8;
  if (cell * 3 + context.indent >= context.breakLength || !isEven) return entries;

  const typicalCell = Math.max(cell - 3 - Math.sqrt(cell - total / entries.length), 1);
  const squareColumns = Math.round(Math.sqrt(2.5 * typicalCell * items.length) / typicalCell);
  const columns = Math.min(
    squareColumns,
    Math.floor((context.breakLength - context.indent) / cell),
    context.compact * 4,
    15,
  );
  if (columns <= 1) return entries;

  const columnWidths = Array(columns).fill(0);
  widths.forEach((width, at) => (columnWidths[at % columns] = Math.max(columnWidths[at % columns], width)));
  const isNumeric = entries.every((_, at) => typeof list[at] === 'number' || typeof list[at] === 'bigint');
  const rows = [];
  for (let start = 0; start < items.length; start += columns) {
    rows.push(
      items
        .slice(start, start + columns)
        .map((item, column, row) => {
          const padding = ' '.repeat(columnWidths[column] - widths[start + column]);
          if (column === row.length - 1) return isNumeric ? padding + item : item;
          return isNumeric ? `${padding}${item}, ` : `${item}, ${padding}`;
        })
        .join(''),
    );
  }
  return rows.concat(entries.slice(items.length));
}

/**
 * @param {Context} context @param {string[]} entries
 * @param {{ label?: string, open: string, close: string, list?: unknown }} frame @param {number} level
 */
export function arrange(context, entries, { label = '', open, close, list }, level) {
  const margin = `\n${' '.repeat(context.indent)}`;
  const isOneLineLabel = !label.includes('\n');
  if (context.compact === true) {
    const head = label ? `${open} ${label}` : open;
    if (isOneLineLabel && fitsOnLine(context, entries, 0)) return `${head} ${entries.join(', ')} ${close}`;
    return `${head}${head.length === 1 ? ' ' : `${margin}  `}${entries.join(`,${margin}  `)} ${close}`;
  }
  const head = label ? `${label} ${open}` : open;
  let lines = entries;
  if (context.compact >= 1) {
    if (list && entries.length > 6) lines = intoColumns(context, entries, list);
    const isShallow = context.lastLevel - level < context.compact;
    const reserved = lines.length + context.indent + open.length + label.length + 10;
    if (isShallow && lines.length === entries.length && isOneLineLabel && fitsOnLine(context, lines, reserved)) {
      const line = lines.join(', ');
      if (!line.includes('\n')) return `${head} ${line} ${close}`;
    }
  }
  return `${head}${margin}  ${lines.join(`,${margin}  `)}${margin}${close}`;
}
