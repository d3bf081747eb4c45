// Node's two last steps before a child starts, which nyc wraps to add variables.
import { unsupported } from './errors.js';

/** @typedef {{ file: string, args: string[], cwd: string, envPairs: string[] }} Request */

/** How to start each request. @type {WeakMap<Request, () => any>} */
export const starters = new WeakMap();

/** `ChildProcess#spawn`. @param {Request} request */
export function spawn(request) {
  const start = starters.get(request);
  if (!start) throw unsupported("A direct call of Node's internal spawn", 'Use child_process.spawn.');
  return start();
}

/** `process.binding('spawn_sync')`. */
export const syncBinding = { spawn };
