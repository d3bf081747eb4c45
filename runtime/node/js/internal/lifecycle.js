// How this process was started and how it ends. It is apart from `process`, which loads only if a script uses it.
import host from '#host';
import { isAlive, parts, runLoop, runTask } from './loop.js';

export const VERSION = '20.20.2';
export const EXECUTABLE = '/usr/bin/node';

export const state = {
  cwd: host.cwd,
  argv: [EXECUTABLE],
  /** @type {string[]} */
  execArgv: [],
  /** The values of each option of the command line, by its long name. @type {Map<string, string[]>} */
  options: new Map(),
  /** @type {any} */
  process: undefined,
  /** @type {number | string | undefined} */
  exitCode: undefined,
  isExiting: false,
  /** @type {any} */
  mainModule: undefined,
  /** The child processes that are running, by id. @type {Map<number, { kill(signal: string): unknown }>} */
  children: new Map(),
  /** @type {((error: unknown) => void) | null} */
  captureUncaught: null,
};

/** Ends the process, once the `exit` listeners have run. @returns {never} */
export function exit() {
  if (!state.isExiting) {
    state.isExiting = true;
    state.process?.emit('exit', Number(state.exitCode ?? 0));
  }
  const status = Number(state.exitCode ?? 0);
  // Packages wrap `reallyExit` to clean up.
  state.process?.reallyExit(status);
  return host.exit(status & 255);
}

/** @param {unknown} error */
export function handleUncaught(error, origin = 'uncaughtException') {
  const { process, captureUncaught } = state;
  try {
    process?.emit('uncaughtExceptionMonitor', error, origin);
    if (captureUncaught) return captureUncaught(error);
    if (process?.emit('uncaughtException', error, origin)) return undefined;
  } catch (errorOfHandler) {
    host.builtin('internal/fatal').printUncaught(errorOfHandler);
    host.exit(7);
  }
  if (!state.isExiting) {
    state.isExiting = true;
    state.exitCode = 1;
    try {
      process?.emit('exit', 1);
    } catch {
      // The first error is the one to show.
    }
  }
  host.builtin('internal/fatal').printUncaught(error);
  return host.exit(Number(state.exitCode ?? 1) & 255);
}

/** @type {Map<Promise<unknown>, unknown>} */
const unhandled = new Map();
const reported = new WeakSet();
/** @type {Promise<unknown>[]} */
const handledLate = [];

/** @type {import('#host').Hooks['rejection']} */
export function trackRejection(promise, reason, isHandled) {
  if (!isHandled) unhandled.set(promise, reason);
  else if (!unhandled.delete(promise) && reported.delete(promise)) handledLate.push(promise);
}

parts.onUncaught = handleUncaught;
parts.reportRejections = () => {
  if (!unhandled.size && !handledLate.length) return false;
  const { reportRejection } = host.builtin('internal/fatal');
  try {
    for (const promise of handledLate.splice(0)) state.process?.emit('rejectionHandled', promise);
    for (const [promise, reason] of [...unhandled]) {
      if (!unhandled.delete(promise)) continue;
      reported.add(promise);
      reportRejection(promise, reason);
    }
  } catch (error) {
    handleUncaught(error);
  }
  return true;
};

let unsettledMains = 0;

/** Runs `start`, and then the loop until the process ends. @param {() => void} start */
export function runToEnd(start) {
  runTask(start);
  do {
    runLoop();
    if (state.process) runTask(() => state.process.emit('beforeExit', Number(state.exitCode ?? 0)));
  } while (isAlive());
  if (unsettledMains && state.exitCode === undefined) {
    state.exitCode = 13;
    host.builtin('internal/fatal').printError('Warning: a top-level await never settled, and nothing is left to run.');
  }
  runTask(exit);
  // An `exit` listener threw, and the error was handled.
  exit();
}

/** Runs an ES module, or anything else that is awaited, as the program. @param {() => unknown} run */
export function awaitMain(run) {
  unsettledMains++;
  Promise.resolve()
    .then(run)
    .catch((error) => handleUncaught(error, 'unhandledRejection'))
    .then(() => unsettledMains--);
}
