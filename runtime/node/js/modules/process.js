import host from '#host';
import EventEmitter from 'node:events';
import { environmentFlags } from '../cli/options.js';
import { invalidType, nodeError, unsupported } from '../internal/errors.js';
import { EXECUTABLE, exit, state, VERSION } from '../internal/lifecycle.js';
import { nextTick } from '../internal/loop.js';
import { resolvePath } from '../loader/paths.js';
import { hrtime, measures } from '../process/measures.js';
import { kill, PID } from '../process/signals.js';
import { emitWarning, printWarning } from '../process/warnings.js';

const USER_ID = 1000;
const { options } = state;
let umask = 0o022;

/** @param {string | symbol} name @param {string | undefined} value */
function setVariable(name, value) {
  if (name === 'TZ') host.setTimeZone(value);
  return value === undefined ? Reflect.deleteProperty(host.env, name) : Reflect.set(host.env, name, value);
}

const env = new Proxy(host.env, {
  set: (_, name, value) => setVariable(name, `${value}`),
  defineProperty: (_, name, { value }) => setVariable(name, `${value}`),
  deleteProperty: (_, name) => setVariable(name, undefined),
});

/** @param {string} directory */
function chdir(directory) {
  if (typeof directory !== 'string') throw invalidType('directory', 'string', directory);
  const path = resolvePath(state.cwd, directory);
  const stat = host.call('stat', path);
  if (!stat?.isDirectory) {
    const [code, errno, reason] = stat
      ? ['ENOTDIR', -20, 'not a directory']
      : ['ENOENT', -2, 'no such file or directory'];
    const error = new Error(`${code}: ${reason}, chdir '${state.cwd}' -> '${directory}'`);
    throw Object.assign(error, { errno, code, syscall: 'chdir', path: state.cwd, dest: directory });
  }
  state.cwd = host.call('realPath', path);
}

/** @param {unknown} code */
function setExitCode(code) {
  if (code !== undefined && code !== null) {
    const isNumeric = typeof code === 'number' || (typeof code === 'string' && code !== '' && !Number.isNaN(+code));
    if (!isNumeric) throw invalidType('code', 'number', code);
    if (!Number.isInteger(+code)) {
      throw nodeError(
        RangeError,
        'ERR_OUT_OF_RANGE',
        `The value of "code" is out of range. It must be an integer. Received ${code}`,
      );
    }
  }
  state.exitCode = /** @type {number | undefined} */ (code ?? undefined);
}

/** @param {string} name */
function binding(name) {
  if (name === 'natives')
    return Object.fromEntries(host.builtin('module').builtinModules.map((/** @type {string} */ id) => [id, '']));
  if (name === 'spawn_sync') return host.builtin('internal/spawn-hook').syncBinding;
  if (name === 'constants') return { fs: host.builtin('fs').constants, os: host.builtin('os').constants };
  throw unsupported(`process.binding('${name}')`, 'Use the public module instead.');
}

// Not a class, since Jest calls it without `new`.
const { process: construct } = { process: function () {} };
Object.setPrototypeOf(construct.prototype, EventEmitter.prototype);

/** @type {any} */
const process = Reflect.construct(EventEmitter, [], construct);

Object.assign(process, measures, {
  title: options.get('--title')?.at(-1) ?? 'node',
  version: `v${VERSION}`,
  // Packages test `v8` and `modules` to learn which syntax they may use.
  versions: { node: VERSION, v8: '11.3.244.8-node.38', modules: '115', uv: '1.46.0', deskhand: '1' },
  arch: 'x64',
  platform: 'linux',
  release: { name: 'node', lts: 'Iron' },
  features: {
    inspector: false,
    ipv6: false,
    tls: false,
    require_module: !options.has('--no-experimental-require-module'),
  },
  config: { target_defaults: {}, variables: {} },
  env,
  argv: state.argv,
  argv0: 'node',
  execArgv: state.execArgv,
  execPath: EXECUTABLE,
  pid: PID,
  ppid: 1,
  hrtime,
  nextTick,
  chdir,
  kill,
  emitWarning,
  binding,
  cwd: () => state.cwd,
  getuid: () => USER_ID,
  geteuid: () => USER_ID,
  getgid: () => USER_ID,
  getegid: () => USER_ID,
  getgroups: () => [USER_ID],
  /** @param {number | string} [mask] */
  umask(mask) {
    const before = umask;
    if (mask !== undefined) umask = typeof mask === 'string' ? parseInt(mask, 8) : mask;
    return before;
  },
  /** @param {number | string} [code] */
  exit(code) {
    if (code !== undefined) setExitCode(code);
    exit();
  },
  reallyExit: (status = 0) => host.exit(status & 255),
  abort: () => host.exit(134),
  openStdin: () => process.stdin.resume(),
  loadEnvFile: (path = '.env') => host.builtin('internal/env-file').loadEnvFiles([path]),
  getActiveResourcesInfo: () => host.builtin('internal/timers').liveTimerKinds(),
  /** @param {string} id */
  getBuiltinModule: (id) => (host.builtin('module').isBuiltin(id) ? host.builtin(id.replace(/^node:/, '')) : undefined),
  /** @param {boolean} isOn */
  setSourceMapsEnabled(isOn) {
    if (isOn) options.set('--enable-source-maps', []);
    else options.delete('--enable-source-maps');
  },
  hasUncaughtExceptionCaptureCallback: () => state.captureUncaught !== null,
  /** @param {((error: unknown) => void) | null} callback */
  setUncaughtExceptionCaptureCallback(callback) {
    if (callback !== null && typeof callback !== 'function') throw invalidType('fn', ['function', 'null'], callback);
    if (callback && state.captureUncaught) {
      throw nodeError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', 'A capture callback is already active');
    }
    state.captureUncaught = callback;
  },
  /** @param {unknown} _ @param {string} path */
  dlopen(_, path) {
    const advice = 'Use a package that is written in JavaScript, or ask the user to run this on their computer.';
    const error = unsupported(`The native addon ${path}`, advice);
    throw Object.assign(error, { code: 'ERR_DLOPEN_FAILED' });
  },
});

/** @param {string} name @param {() => unknown} get @param {(value: any) => void} [set] */
const defineAccessor = (name, get, set) =>
  Object.defineProperty(process, name, { get, set, enumerable: true, configurable: true });

for (const name of ['stdin', 'stdout', 'stderr']) defineAccessor(name, () => host.builtin('internal/stdio')[name]());
defineAccessor('exitCode', () => state.exitCode, setExitCode);
defineAccessor(
  '_exiting',
  () => state.isExiting,
  (value) => (state.isExiting = value),
);
defineAccessor('sourceMapsEnabled', () => options.has('--enable-source-maps'));
defineAccessor('allowedNodeEnvironmentFlags', () => new Set([...environmentFlags(), '-r', '-C']));
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true, configurable: true });

for (const kind of ['no', 'throw', 'trace'])
  if (options.has(`--${kind}-deprecation`)) process[`${kind}Deprecation`] = true;
if (!options.has('--no-warnings') && host.env.NODE_NO_WARNINGS !== '1') process.on('warning', printWarning);
if (state.mainModule) process.mainModule = state.mainModule;
state.process = process;
if (host.env.NODE_CHANNEL_FD) host.builtin('internal/ipc').connect(process);

export default process;
