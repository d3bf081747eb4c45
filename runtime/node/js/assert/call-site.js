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
  const source = lines.slice(line - 1, line + 100).join('\n');
  // The column may be anywhere in the call, so a call that is named like an assertion is preferred.
  const around = [...(lines[line - 1] ?? '').matchAll(/[\w$.]+(?=\s*\()/g)]
    .map(({ 0: callee, index: start }) => ({ callee, start, end: endOfCall(source, start) }))
    .filter(({ start, end }) => start < column && column <= end);
  const call = around.findLast(({ callee }) => /(^|\.)(assert|ok|strict)$/.test(callee)) ?? around.at(-1);
  if (!call) return undefined;
  const indent = new RegExp(`\\n[ \\t]{0,${call.start}}`, 'g');
  return source.slice(call.start, call.end).replace(indent, '\n  ');
}
