// Prints what ends a process: an uncaught exception, or a rejection that nothing handled.
import host from '#host';
import { readText } from '../loader/text.js';
import { pathOfUrl } from '../loader/paths.js';
import { nodeError } from './errors.js';
import { handleUncaught, state, VERSION } from './lifecycle.js';
import { inlineSources } from './stack.js';

const LONGEST_EXCERPT = 200;

/** @param {string} text */
export function printError(text) {
  try {
    host.call('writeStream', 2, host.encode(`${text}\n`, 'utf8'));
  } catch {
    // Nothing reads stderr, and the exit status still tells.
  }
}

/** @param {unknown} value @returns {string} */
const inspect = (value) => host.builtin('internal/inspect').inspect(value, { customInspect: false, depth: 5 });

/** The line of the script's own source at which the stack starts, with a caret. @param {string} stack */
function excerpt(stack) {
  const frame = /^ +at (?:.*? \()?((?:\/|file:|\[).*?):(\d+):(\d+)\)?$/m.exec(stack);
  if (!frame) return '';
  const [, file, line, column] = frame;
  const source = inlineSources.get(file) ?? readText(file.startsWith('file:') ? pathOfUrl(file) : file);
  const text = source.split(/\r?\n/, Number(line))[Number(line) - 1];
  if (!text || text.length > LONGEST_EXCERPT) return '';
  return `${file}:${line}\n${text}\n${text.slice(0, Math.max(0, Number(column) - 1)).replace(/[^\t]/g, ' ')}^\n\n`;
}

/** @param {() => string} describe */
function orNothing(describe) {
  try {
    return describe();
  } catch {
    return '';
  }
}

/** @param {any} error */
export function printUncaught(error) {
  const shown =
    typeof error === 'string' ? error : orNothing(() => inspect(error)) || orNothing(() => `${error.stack}`);
  printError(`${orNothing(() => excerpt(error.stack))}${shown}\n\nNode.js v${VERSION}`);
}

/** @param {any} reason */
function asError(reason) {
  if (typeof reason === 'object' && reason !== null && 'stack' in reason) return reason;
  const shown = typeof reason === 'string' ? reason : inspect(reason);
  const message = `A promise was rejected with the reason "${shown}", and nothing handled it.`;
  return Object.assign(nodeError(Error, 'ERR_UNHANDLED_REJECTION', message), { name: 'UnhandledPromiseRejection' });
}

/** @param {Promise<unknown>} promise @param {unknown} reason */
export function reportRejection(promise, reason) {
  // undici starts to compile its HTTP parser when it loads. Only a socket needs that, and whoever awaits it is told.
  if (reason instanceof ReferenceError && /WebAssembly[^]*\bat lazyllhttp\b/.test(`${reason.stack}`)) return;
  const mode = state.options.get('--unhandled-rejections')?.at(-1) ?? 'throw';
  const raise = () => handleUncaught(asError(reason), 'unhandledRejection');
  const warn = () => host.builtin('process').emitWarning(asError(reason).stack, 'UnhandledPromiseRejectionWarning');
  if (mode === 'strict') raise();
  const isHeard = state.process?.emit('unhandledRejection', reason, promise);
  if (mode === 'warn') warn();
  if (isHeard) return;
  if (mode === 'throw') raise();
  if (mode === 'warn-with-error-code') {
    warn();
    state.exitCode = 1;
  }
}
