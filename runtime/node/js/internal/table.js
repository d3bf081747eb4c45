// What `console.table` prints.
import host from '#host';
import { displayWidth } from './ansi.js';
import { invalidType } from './errors.js';
import { inspect } from './inspect.js';

/** @param {string[][]} rows The headings first. */
function draw(rows) {
  const widths = rows[0].map((_, at) => rows.reduce((most, row) => Math.max(most, displayWidth(row[at])), 0));
  const rule = (/** @type {string} */ ends) =>
    ends[0] + widths.map((width) => '─'.repeat(width + 2)).join(ends[1]) + ends[2];
  const [head, ...body] = rows.map(
    (row) => `│ ${row.map((cell, at) => cell + ' '.repeat(widths[at] - displayWidth(cell))).join(' │ ')} │`,
  );
  return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

/** @param {any} data @param {string[] | undefined} wanted @param {object} options @returns {unknown} */
export function tabulate(data, wanted, options) {
  if (wanted !== undefined && !Array.isArray(wanted)) throw invalidType('properties', 'Array', wanted);
  if (typeof data !== 'object' || data === null) return data;
  const show = (/** @type {unknown} */ value) => {
    const isBig = typeof value === 'object' && value && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isBig ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  const kind = host.classOf(data);
  if (kind === 'Map') {
    return draw([['(iteration index)', 'Key', 'Values'], ...[...data].map((entry, at) => [at, ...entry].map(show))]);
  }
  if (/^(Set|(Map|Set) Iterator)$/.test(kind)) {
    return draw([['(iteration index)', 'Values'], ...[...data].map((value, at) => [at, value].map(show))]);
  }
  const entries = Object.entries(data);
  const isRecord = (/** @type {unknown} */ row) => Object(row) === row;
  const keys = entries.flatMap(([, row]) => wanted ?? (isRecord(row) ? Object.keys(row) : []));
  const columns = Object.keys(Object.fromEntries(keys.map((key) => [key, true])));
  const hasValues = !wanted && entries.some(([, row]) => !isRecord(row));
  const body = entries.map(([index, row]) => [
    index,
    ...columns.map((key) => (isRecord(row) && Object.hasOwn(row, key) ? show(row[key]) : '')),
    ...(hasValues ? [isRecord(row) ? '' : show(row)] : []),
  ]);
  return draw([['(index)', ...columns, ...(hasValues ? ['Values'] : [])], ...body]);
}
