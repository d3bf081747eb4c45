import host from '#host';
import { invalidType, nodeError } from '../internal/errors.js';
import { state } from '../internal/lifecycle.js';

/** Scripts name temporary files after it, so two processes should differ. It is above any id that the shell gives. */
export const PID = 100_000 + Math.floor(Math.random() * 4_000_000);

const IGNORED = ['SIGCHLD', 'SIGCONT', 'SIGPIPE', 'SIGURG', 'SIGWINCH'];

/** @param {number} pid @param {string | number} signal */
export function kill(pid, signal = 'SIGTERM') {
  if (!Number.isInteger(Number(pid))) throw invalidType('pid', 'number', pid);
  /** @type {Record<string, number>} */
  const numbers = host.builtin('os').constants.signals;
  const name = Object.keys(numbers).find((known) => known === signal || numbers[known] === signal);
  if (!name && signal !== 0) throw nodeError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  if (Number(pid) !== PID) {
    const isChild = state.children.has(Math.abs(pid));
    if (!isChild) throw Object.assign(new Error('kill ESRCH'), { errno: -3, code: 'ESRCH', syscall: 'kill' });
    if (name) state.children.get(Math.abs(pid))?.kill(name);
  } else if (name && name !== 'SIGKILL' && state.process.listenerCount(name)) {
    host.builtin('timers').setImmediate(() => state.process.emit(name, name, numbers[name]));
  } else if (name && !IGNORED.includes(name)) host.exit(128 + numbers[name]);
  return true;
}
