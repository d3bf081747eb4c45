// Operations on files that report later. The work itself is done at once, in the order of the calls.
import { Buffer } from 'node:buffer';
import { setImmediate } from 'node:timers';
import { abortError } from './arguments.js';
import { operations, pipeOf } from './fs-operations.js';
import { reportAsFinished, request } from './loop.js';
import { keepUnread, takeUnread } from './unread.js';

/** @typedef {(error: any, result?: any) => void} Callback */

/** A real disk answers after the immediates that are already queued. @param {Callback} callback @param {unknown[]} args */
export const report = (callback, ...args) =>
  void setImmediate(/** @type {any} */ (reportAsFinished), callback, ...args);

/**
 * Waits for a pipe's next bytes, or all of them, so that reading them will not block.
 * @param {number} pipe @param {boolean} toEnd @param {() => void} then
 */
function whenReadable(pipe, toEnd, then) {
  const unread = takeUnread(pipe);
  const chunks = unread ? [unread] : [];
  const finish = () => {
    keepUnread(pipe, Buffer.concat(chunks));
    then();
  };
  const next = () =>
    request('readStream', [pipe], (error, bytes) => {
      if (!error) chunks.push(bytes);
      if (toEnd && !error && bytes.length) next();
      else finish();
    });
  if (unread && !toEnd) finish();
  else next();
}

/** Throws only for bad arguments. @param {string} name @param {any[]} args @param {Callback} callback */
export function start(name, args, callback) {
  const signal = args.at(-1)?.signal;
  if (signal?.aborted) return report(callback, abortError(signal));
  const pipe = name === 'read' || name === 'readv' || name === 'readFile' ? pipeOf(args[0]) : undefined;
  const run = () => {
    let result;
    try {
      result = operations[name](...args);
    } catch (error) {
      if (pipe === undefined && (error instanceof TypeError || error instanceof RangeError)) throw error;
      return report(callback, error);
    }
    return report(() =>
      signal?.aborted && name === 'readFile' ? callback(abortError(signal)) : callback(null, result),
    );
  };
  return pipe === undefined ? run() : whenReadable(pipe, name === 'readFile', run);
}

/** @param {string} name @param {unknown[]} args @returns {Promise<any>} */
export const promised = (name, ...args) =>
  new Promise((resolve, reject) => start(name, args, (error, result) => (error ? reject(error) : resolve(result))));

/** The asynchronous `read` may be given no buffer, or one among its options. @param {any[]} args After the descriptor. */
export function withBuffer(args) {
  if (args.length > 1 || ArrayBuffer.isView(args[0])) return args;
  return [args[0]?.buffer ?? Buffer.alloc(16384), args[0]];
}
