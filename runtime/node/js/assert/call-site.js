// Where a script called a built-in, and the text of that call.
import host from '#host';

/** @typedef {{ file: string, line: number, column: number }} Site */

/** The innermost frame that is in a file. @returns {Site | undefined} */
export function callSite() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: undefined, stackTraceLimit: 10 });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const frame = /(?:at |\()(file:\/\/)?(\/.*):(\d+):(\d+)\)?$/m.exec(String(stack));
  if (!frame) return undefined;
  return { file: frame[1] ? decodeURIComponent(frame[2]) : frame[2], line: Number(frame[3]), column: Number(frame[4]) };
}

/** How many lines a call may span. */
const REACH = 30;
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\[^]|(?!\1)[^\\])*\1|(?<=[(,=!&|]\s*)\/(?:\\.|[^\\/\n])+\/|[()]/g;

/** Where the call that starts at `start` ends, or -1. @param {string} source @param {number} start */
function endOfCall(source, start) {
  let depth = 0;
  for (const { 0: token, index } of source.slice(start).matchAll(TOKEN)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) return start + index + 1;
  }
  return -1;
}

/** The call at a site, such as `assert.ok(a > b)`, if its file can be read. @param {Site} site */
export function callText({ file, line, column }) {
  if (!host.call('stat', file)) return undefined;
  const lines = host.decode(host.call('read', file), 'utf8').split(/\r?\n/);
  const before = lines.slice(Math.max(line - 1 - REACH, 0), line - 1).map((text) => `${text}\n`).join('');
  const source = before + lines.slice(line - 1, line + REACH).join('\n');
  // QuickJS points somewhere in the last argument, so this looks back for an assertion that surrounds the place.
  const at = before.length + column - 1;
  const calls = [...source.matchAll(/(?<![\w$.])[\w$.]+(?=\s*\()/g)].filter(({ index }) => index <= at);
  const assertions = calls.filter(([callee]) => /(^|\.)(assert|ok|strict)$/.test(callee));
  const start = [...calls, ...assertions].findLast(({ index }) => endOfCall(source, index) > at)?.index;
  if (start === undefined) return undefined;
  const indent = new RegExp(`\\n[ \\t]{0,${start - source.lastIndexOf('\n', start) - 1}}`, 'g');
  return source.slice(start, endOfCall(source, start)).replace(indent, '\n  ');
}
