import { invalidType } from '../internal/errors.js';
import { state } from '../internal/lifecycle.js';
import { nextTick } from '../internal/loop.js';

/** @typedef {Error & { code?: string, detail?: string }} Warning */

/** @param {string | Warning} warning @param {any} [type] @param {any} [code] @param {Function} [ctor] */
export function emitWarning(warning, type, code, ctor) {
  let detail;
  if (typeof type === 'object' && type !== null) ({ type, code, ctor, detail } = type);
  else if (typeof type === 'function') [type, code, ctor] = [undefined, undefined, type];
  else if (typeof code === 'function') [code, ctor] = [undefined, code];
  if (typeof warning !== 'string' && !(warning instanceof Error))
    throw invalidType('warning', ['string', 'Error'], warning);
  const error = typeof warning === 'string' ? new Error(warning) : warning;
  if (typeof warning === 'string') {
    Object.assign(error, { name: type || 'Warning' }, code && { code }, detail && { detail });
    Error.captureStackTrace(error, ctor ?? emitWarning);
  }
  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && state.process.noDeprecation) return;
  nextTick(() => {
    if (isDeprecation && state.process.throwDeprecation) throw error;
    state.process.emit('warning', error);
  });
}

/** @param {Warning} warning */
export function printWarning(warning) {
  const { process, options } = state;
  const { name, code, detail } = warning;
  if (options.get('--disable-warning')?.some((disabled) => disabled === code || disabled === name)) return;
  const isTraced = options.has('--trace-warnings') || (name === 'DeprecationWarning' && process.traceDeprecation);
  const text = `${code ? `[${code}] ` : ''}${isTraced ? warning.stack : warning}${detail ? `\n${detail}` : ''}`;
  process.stderr.write(`(node:${process.pid}) ${text}\n`);
}
