// The Test Anything Protocol, with Node's YAML details.
import { inspect } from '../assert/message.js';

/** @type {Record<string, string>} */
const ESCAPES = { '\b': '\\b', '\f': '\\f', '\t': '\\t', '\n': '\\n', '\r': '\\r', '\v': '\\v' };
const CAUSED_BY_CODE = ['testCodeFailure', 'hookFailed', 'uncaughtException', 'unhandledRejection'];

/** @param {string} text */
const escape = (text) => text.replace(/[\b\f\t\n\r\v]/g, (char) => ESCAPES[char]).replace(/[\\#]/g, '\\$&');

/** @param {string} name @param {any} value @param {object[]} outer @returns {string[]} */
function yaml(name, value, outer = []) {
  if (value === undefined) return [];
  if (value === null) return [`${name}: ~`];
  if (typeof value === 'string' && value.includes('\n')) {
    return [`${name}: |-`, ...value.split(/\r?\n/).map((line) => `  ${line}`)];
  }
  if (typeof value !== 'object') return [`${name}: ${inspect(value, { breakLength: Infinity })}`];
  if (outer.includes(value)) return [`${name}: <Circular>`];
  const fields = Object.entries(value).flatMap(([key, field]) => yaml(key, field, [...outer, value]));
  const isOpaque = !fields.length && (value instanceof Date || value instanceof Error);
  return isOpaque ? yaml(name, inspect(value)) : [`${name}:`, ...fields.map((line) => `  ${line}`)];
}

/** @param {any} failure */
function failureFields({ failureType, exitCode, signal, message, code, cause }) {
  const source = CAUSED_BY_CODE.includes(failureType) && Object(cause) === cause ? cause : {};
  const isAssertion = 'expected' in source && 'actual' in source;
  const frames = String(source.stack).match(/(?<=^ {4}at ).*/gm);
  return [
    ...Object.entries({ failureType, exitCode, signal, error: message, code: source.code ?? code }),
    ['name', source.name === 'Error' ? undefined : source.name],
    ...(isAssertion ? ['expected', 'actual', 'operator'].map((key) => [key, source[key]]) : []),
  ]
    .flatMap(([name, value]) => yaml(name, value))
    .concat(frames ? ['stack: |-', ...frames.map((frame) => `  ${frame}`)] : []);
}

/** @param {boolean} isPass @param {any} data */
function result(isPass, { testNumber, name, skip, todo, details, file, line, column }) {
  const reason = typeof (skip ?? todo) === 'string' ? ` ${escape(skip ?? todo)}` : '';
  const directive = skip ? ` # SKIP${reason}` : todo ? ` # TODO${reason}` : '';
  const fields = [
    ...yaml('duration_ms', details.duration_ms),
    ...yaml('type', details.type),
    ...(isPass ? [] : [...yaml('location', file && `${file}:${line}:${column}`), ...failureFields(details.error)]),
  ];
  const block = ['---', ...fields, '...'].map((field) => `  ${field}`);
  return [`${isPass ? 'ok' : 'not ok'} ${testNumber} - ${escape(name)}${directive}`, ...block];
}

/** @param {import('../internal/test-report.js').TestEvent} event @returns {string[]} */
function linesOf({ type, data }) {
  switch (type) {
    case 'test:start':
      return [`# Subtest: ${escape(data.name)}`];
    case 'test:pass':
    case 'test:fail':
      return result(type === 'test:pass', data);
    case 'test:plan':
      return [`1..${data.count}`];
    case 'test:diagnostic':
      return [`# ${escape(data.message)}`];
    case 'test:stdout':
    case 'test:stderr':
      return (data.message.match(/[^\r\n]+/g) ?? []).map((/** @type {string} */ line) => `# ${escape(line)}`);
    default:
      return [];
  }
}

/** @returns {import('../internal/test-report.js').Format} */
export const tap = () => ({
  opening: 'TAP version 13\n',
  event: (event) => linesOf(event).map((line) => `${'    '.repeat(event.data.nesting ?? 0)}${line}\n`).join(''),
  closing: () => '',
});
