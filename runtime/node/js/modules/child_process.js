import host from '#host';
import { Buffer } from 'node:buffer';
import { clearTimeout, setTimeout } from 'node:timers';
import { USUAL_MAX_BUFFER, execFileSync, execSync, spawnSync } from '../child_process/blocking.js';
import { checkString } from '../internal/arguments.js';
import { nodeError } from '../internal/errors.js';
import { pathText } from '../internal/fs-operations.js';

/** Loaded late, since the blocking calls need no streams. @returns {typeof import('../internal/child.js').ChildProcess} */
const childClass = () => host.builtin('internal/child').ChildProcess;

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] */
const spawn = (file, args, options) => childClass().start(file, args, options);

/** Sorts out `args?, options?, callback?`. @param {any[]} rest */
const optional = (rest) => ({
  args: rest.find(Array.isArray) ?? [],
  options: rest.find((value) => value && typeof value === 'object' && !Array.isArray(value)) ?? {},
  callback: rest.find((value) => typeof value === 'function'),
});

/** Gives a function for all that was read. @param {any} stream @param {any} options @param {() => void} onTooMuch */
function gather(stream, { encoding = 'utf8', maxBuffer = USUAL_MAX_BUFFER }, onTooMuch) {
  const isText = Buffer.isEncoding(encoding);
  /** @type {any[]} */
  const chunks = [];
  let room = maxBuffer;
  if (isText) stream.setEncoding(encoding);
  stream.on('data', (/** @type {any} */ chunk) => {
    chunks.push(chunk.length > room ? chunk.slice(0, Math.max(0, room)) : chunk);
    room -= isText ? Buffer.byteLength(chunk, encoding) : chunk.length;
    if (room < 0) onTooMuch();
  });
  return () => (isText ? chunks.join('') : Buffer.concat(chunks));
}

/** @param {string} file @param {unknown[]} rest */
function execFile(file, ...rest) {
  const { args, options, callback } = optional(rest);
  const child = spawn(file, args, { ...options, stdio: 'pipe', timeout: undefined });
  /** @type {Error | undefined} */
  let failure;
  let isReported = false;

  function stop() {
    child.stdout?.destroy();
    child.stderr?.destroy();
    child.kill(options.killSignal);
  }

  const outputs = /** @type {const} */ (['stdout', 'stderr']).map((name) =>
    gather(child[name], options, () => {
      failure ??= nodeError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      stop();
    }),
  );
  const timer = options.timeout > 0 ? setTimeout(stop, options.timeout) : undefined;

  /** @param {number | null} [code] @param {string | null} [signal] */
  function report(code, signal) {
    if (isReported) return;
    isReported = true;
    clearTimeout(timer);
    const [stdout, stderr] = outputs.map((output) => output());
    const cmd = [file, ...args].join(' ');
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), { code, killed: child.killed, signal });
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  }

  return child.on('close', report).on('error', (error) => {
    failure = error;
    stop();
    report();
  });
}

/** @param {string} command @param {unknown[]} rest */
function exec(command, ...rest) {
  const { options, callback } = optional(rest);
  return execFile(checkString(command, 'command'), { ...options, shell: options.shell || true }, callback);
}

for (const run of [exec, execFile]) {
  /** @param {string} command @param {unknown[]} rest */
  const promisified = (command, ...rest) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @param {Error | null} error @param {unknown} stdout @param {unknown} stderr */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: run(command, ...rest, settle) });
  };
  Object.defineProperty(run, Symbol.for('nodejs.util.promisify.custom'), { value: promisified });
}

/** The options that this process was given, less any script among them. */
function inheritedOptions() {
  const isScript = (/** @type {string | undefined} */ word) => /^(?:-e|-p|-pe|--eval|--print)$/.test(word ?? '');
  return process.execArgv.filter((word, at, words) => !isScript(word) && !isScript(words[at - 1]));
}

/** @param {unknown} script @param {unknown[]} rest */
function fork(script, ...rest) {
  const { args, options } = optional(rest);
  const kind = options.stdio ?? (options.silent ? 'pipe' : 'inherit');
  const stdio = Array.isArray(kind) ? kind : [kind, kind, kind, 'ipc'];
  if (!stdio.includes('ipc')) {
    throw nodeError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', "A forked process needs 'ipc' in options.stdio");
  }
  const words = [...(options.execArgv ?? inheritedOptions()), pathText(script, 'modulePath'), ...args];
  return spawn(options.execPath ?? process.execPath, words, { ...options, stdio, shell: false });
}

export default {
  get ChildProcess() {
    return childClass();
  },
  exec,
  execFile,
  execFileSync,
  execSync,
  fork,
  spawn,
  spawnSync,
};
