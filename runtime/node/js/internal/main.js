// The entry: does what the command line asks.
import host from '#host';
import './globals.js';
import { defineGlobals, defineLazily } from '../cli/globals.js';
import { readEnvironmentOptions, readOptions, UsageError } from '../cli/options.js';
import { noteLegacyRegExp } from '../loader/legacy-regexp.js';
import { awaitMain, EXECUTABLE, runToEnd, state, trackRejection, VERSION } from './lifecycle.js';
import { inlineSources, installStackTraces } from './stack.js';

const { options } = state;
/** @returns {typeof import('./start.js')} */
const starter = () => host.builtin('internal/start');

/** @param {number} descriptor @param {string} text @param {number} status @returns {never} */
function printAndExit(descriptor, text, status) {
  host.call('writeStream', descriptor, host.encode(text, 'utf8'));
  return host.exit(status);
}

function loadEnvFiles() {
  const [needed, optional] = ['--env-file', '--env-file-if-exists'].map((name) => options.get(name) ?? []);
  if (!needed.length && !optional.length) return;
  const exists = (/** @type {string} */ path) => host.call('stat', starter().absolute(path))?.isDirectory === false;
  const missing = needed.find((path) => !exists(path));
  if (missing !== undefined) throw new UsageError(`${missing}: not found`);
  host.builtin('internal/env-file').loadEnvFiles([...needed, ...optional.filter(exists)]);
}

/** Gives the arguments that follow the options. */
function readCommandLine() {
  try {
    const count = readOptions(host.args, options);
    loadEnvFiles();
    if (host.env.NODE_OPTIONS) readEnvironmentOptions(host.env.NODE_OPTIONS, options);
    if (options.has('--check') && options.has('--eval'))
      throw new UsageError('either --check or --eval can be used, not both');
    if (!/^(?:module|commonjs)$/.test(options.get('--input-type')?.at(-1) ?? 'module')) {
      throw new UsageError('--input-type must be "module" or "commonjs"');
    }
    state.execArgv = host.args.slice(0, count).filter((word) => !word.startsWith('--deskhand-run'));
    return host.args.slice(host.args[count] === '--' && !options.has('--deskhand-run') ? count + 1 : count);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return printAndExit(2, `node: ${error.message}\n`, 9);
  }
}

/** Runs the code of `-e` or of stdin. @param {string} source @param {string} name */
function runInline(source, name) {
  const type = options.get('--input-type')?.at(-1);
  const mayBeModule = !type && /\b(?:import|export|await)\b/.test(source) && !options.has('--print');
  if (type === 'module' || (mayBeModule && starter().isOnlyValidAsModule(source, name))) {
    starter().runInlineModule(source, name);
    return;
  }
  inlineSources.set(name, source);
  if (options.has('--check')) {
    host.checkSyntax(source, name, false);
    return;
  }
  for (const builtin of host.builtinNames) {
    const isGlobal = /^[a-z_\d]+$/.test(builtin) && builtin !== 'test' && !(builtin in globalThis);
    if (isGlobal && name === '[eval]') defineLazily(builtin, () => host.builtin(builtin), false);
  }
  for (const key of /** @type {const} */ (['module', 'exports', 'require'])) {
    defineLazily(key, () => starter().inlineScope(name)[key]);
  }
  Object.assign(globalThis, { __filename: name, __dirname: '.' });
  noteLegacyRegExp(source);
  const value = host.evaluate(source, name);
  if (options.has('--print')) host.builtin('console').log(value);
}

/** @param {string[]} args */
function runProgram(args) {
  const [code, tool] = ['--eval', '--deskhand-run'].map((name) => options.get(name)?.at(-1));
  if (tool !== undefined) {
    if (!host.builtinNames.includes(`internal/run-${tool}`)) printAndExit(2, `node: there is no built-in ${tool}\n`, 9);
    awaitMain(() => host.builtin(`internal/run-${tool}`).main(args));
  } else if (options.has('--test')) {
    const testArgs = [...state.execArgv.filter((word) => word !== '--test'), ...args];
    awaitMain(() => host.builtin('internal/test-cli').runTests(testArgs));
  } else if (code !== undefined) runInline(code, '[eval]');
  else if (args.length && args[0] !== '-') starter().runFile(state.argv[1]);
  else if (args.length || !host.terminals[0]) runInline(starter().readStdin(), '[stdin]');
  else printAndExit(2, 'node: there is no REPL here. Give a script, use -e or -p, or pipe code in.\n', 9);
}

installStackTraces(globalThis);
defineGlobals();
host.setHooks({
  resolve: (...args) => host.builtin('internal/esm').resolveImport(...args),
  load: (...args) => host.builtin('internal/esm').load(...args),
  rejection: trackRejection,
});

const args = readCommandLine();
if (options.has('--version')) printAndExit(1, `v${VERSION}\n`, 0);
if (options.has('--help')) printAndExit(1, host.builtin('internal/usage').USAGE, 0);
if (options.has('--stack-trace-limit')) Error.stackTraceLimit = Number(options.get('--stack-trace-limit')?.at(-1));
// QuickJS frees an object as soon as nothing refers to it, and collects cycles by itself.
if (options.has('--expose-gc')) Object.assign(globalThis, { gc() {} });

if (host.env.NODE_V8_COVERAGE) {
  host.call(
    'writeStream',
    2,
    host.encode("node: V8's coverage is not measured here. nyc and Jest's own work.\n", 'utf8'),
  );
}

const hasScript =
  args.length > 0 && args[0] !== '-' && !['--eval', '--test', '--deskhand-run'].some((name) => options.has(name));
state.argv = [EXECUTABLE, ...(options.get('--deskhand-run') ?? []), ...args];
if (hasScript) state.argv[1] = starter().absolute(args[0]);

runToEnd(() => {
  const hasPreloads = !options.has('--test') && ['--require', '--import', '--loader'].some((name) => options.has(name));
  if (hasPreloads) starter().preload(() => runProgram(args));
  else runProgram(args);
});
