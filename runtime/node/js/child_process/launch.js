// What `spawn` and `spawnSync` share: reading their arguments, and asking the shell to start the command.
import host from '#host';
import { resolve } from 'node:path';
import { checkInteger, checkString } from '../internal/arguments.js';
import { invalidType, invalidValue, nodeError, unsupported } from '../internal/errors.js';
import { pathText, pipeOf } from '../internal/fs-operations.js';
import { signals } from '../internal/os-constants.js';
import { starters } from '../internal/spawn-hook.js';
import { streamError } from '../internal/system-errors.js';

/**
 * @typedef {{ file: string, args: string[], options: Record<string, any> }} Command
 * @typedef {{ toHost: import('#host').Stdio, isChannel?: boolean, file?: number, stream?: any }} Slot
 *   A file or stream is known only to this process, which copies between it and a pipe.
 */

/** Sorts out `(file, args?, options?)`. @param {unknown} file @param {any} args @param {any} options @returns {Command} */
export function commandOf(file, args, options) {
  if (checkString(file, 'file') === '') throw invalidValue('file', file, 'cannot be empty');
  if (!Array.isArray(args) && args !== undefined && args !== null) {
    if (typeof args !== 'object') throw invalidType('args', 'object', args);
    [args, options] = [[], args];
  }
  const all = { ...options };
  const words = [file, ...(args ?? [])].map(String);
  const faulty = words.find((word) => word.includes('\0'));
  if (faulty) throw invalidValue('args', faulty, 'must be a string without null bytes');
  if ((all.uid ?? all.gid ?? null) !== null) throw unsupported('Running a command as another user');
  if (all.timeout !== undefined && all.timeout !== null) checkInteger(all.timeout, 'timeout');
  all.killSignal = signalNamed(all.killSignal ?? 'SIGTERM');
  if (!all.shell) return { file: words[0], args: words.slice(1), options: all };
  return { file: typeof all.shell === 'string' ? all.shell : '/bin/sh', args: ['-c', words.join(' ')], options: all };
}

/** @param {unknown} signal */
export function signalNamed(signal) {
  const name =
    typeof signal === 'string' ? signal.toUpperCase() : Object.keys(signals).find((key) => signals[key] === signal);
  if (!name || !(name in signals)) throw nodeError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  return name;
}

/** @param {any} choice @param {number} index @returns {Slot} */
function slotOf(choice, index) {
  if (choice === undefined || choice === null) return { toHost: index < 3 ? 'pipe' : 'ignore' };
  if (choice === 'pipe' || choice === 'overlapped') return { toHost: 'pipe' };
  if (choice === 'ignore') return { toHost: 'ignore' };
  if (choice === 'inherit') return { toHost: index };
  if (choice === 'ipc') return { toHost: 'pipe', isChannel: true };
  const fd = typeof choice === 'number' ? choice : choice.fd;
  if (typeof fd === 'number')
    return pipeOf(fd) === undefined ? { toHost: 'pipe', file: fd } : { toHost: Number(pipeOf(fd)) };
  if (typeof choice.pipe === 'function') return { toHost: 'pipe', stream: choice };
  throw invalidValue('stdio', choice);
}

/** @param {unknown} stdio */
export function slotsOf(stdio = 'pipe') {
  if (!Array.isArray(stdio) && !['pipe', 'overlapped', 'ignore', 'inherit'].includes(String(stdio))) {
    throw invalidValue('stdio', stdio);
  }
  const choices = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  return Array.from({ length: Math.max(3, choices.length) }, (_, index) => slotOf(choices[index], index));
}

/** @param {Command} command @param {string} code @param {string} call */
export const launchError = ({ file, args }, code, call) =>
  Object.assign(streamError(code, `${call} ${file}`), { path: file, spawnargs: args });

/** @param {import('../internal/spawn-hook.js').Request} request @param {Slot[]} slots */
function start({ file, args, cwd, envPairs }, slots) {
  if (!host.call('stat', cwd)?.isDirectory) throw Object.assign(new Error(), { code: 'ENOENT' });
  const env = Object.fromEntries(envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
  const stdio = slots.map(({ toHost }) => toHost);
  return host.call('launch', [file, ...args.slice(1)], cwd, env, stdio);
}

/**
 * @param {Command} command @param {Slot[]} slots @param {string} call @param {{ spawn: Function }} hook
 * @returns {ReturnType<typeof start> | ReturnType<typeof launchError>}
 */
export function launch(command, slots, call, hook) {
  const { file, args, options } = command;
  const envPairs = [];
  const given = options.env ?? process.env;
  for (const name in given) if (given[name] !== undefined) envPairs.push(`${name}=${given[name]}`);
  const channel = slots.findIndex(({ isChannel }) => isChannel);
  if (channel >= 0)
    envPairs.push(`NODE_CHANNEL_FD=${channel}`, `NODE_CHANNEL_SERIALIZATION_MODE=${options.serialization ?? 'json'}`);
  const request = { file, args: [file, ...args], cwd: resolve(pathText(options.cwd || '.', 'options.cwd')), envPairs };
  starters.set(request, () => {
    try {
      return start(request, slots);
    } catch (error) {
      return launchError(command, /** @type {any} */ (error).code, call);
    }
  });
  return hook.spawn(request);
}
