// Starts the program that the command line names, after its preloads.
import host from '#host';
import { resolvePath, urlOfPath } from '../loader/paths.js';
import { readText } from '../loader/text.js';
import { checkFile, makeRequire, Module } from './commonjs.js';
import { nodeError, unsupported } from './errors.js';
import { awaitMain, EXECUTABLE, state } from './lifecycle.js';
import { formatOf, packageAt, resolveMain } from './resolve.js';
import { inlineSources } from './stack.js';

const { options } = state;
/** @returns {typeof import('./esm.js')} */
const esm = () => host.builtin('internal/esm');

/** What these would add is built in, and they could not run: they need loader hooks. */
const TYPESCRIPT_LOADERS =
  /^(?:tsx(?:\/esm|\/cjs)?|ts-node\/esm(?:\.mjs|\/transpile-only)?|@swc-node\/register.*|@esbuild-kit\/.*)$/;

const NATIVE_TSC = /^(.*\/node_modules\/(?:typescript|@typescript\/native-preview))\/(?:bin|lib)\/ts(?:c|go)(?:\.js)?$/;

/** The commands that cannot start here as they are. */
const TEST_RUNNER = /\/node_modules\/(?:(?<vitest>vitest)\/vitest\.mjs|(?<jest>jest)(?:-cli)?\/bin\/jest\.js)$/;

/** @param {string} path */
export const absolute = (path) => resolvePath(state.cwd, path);

export function readStdin() {
  let binary = '';
  for (let bytes; (bytes = host.call('readStream', 0)).length;) binary += host.decode(bytes, 'latin1');
  return host.decode(host.encode(binary, 'latin1'), 'utf8');
}

/** @type {{ module: Module, exports: unknown, require: Function } | undefined} */
let scope;

/** What the code of `-e` has in place of a file's own variables. @param {string} name */
export function inlineScope(name) {
  if (!scope) {
    const module = new Module(name);
    module.filename = absolute(name);
    module.paths = Module._nodeModulePaths(state.cwd);
    scope = { module, exports: module.exports, require: makeRequire(module) };
  }
  return scope;
}

/** @param {string} source @param {string} name */
export function isOnlyValidAsModule(source, name) {
  try {
    host.checkSyntax(source, name, false);
    return false;
  } catch {
    return esm().looksLikeModule(source, name);
  }
}

/** @param {string} source @param {string} name */
export function runInlineModule(source, name) {
  if (options.has('--print'))
    throw nodeError(Error, 'ERR_EVAL_ESM_CANNOT_PRINT', '--print cannot be used with ESM input');
  const url = `${urlOfPath(absolute('.')).replace(/\/$/, '')}/${name === '[eval]' ? '[eval1]' : name}`;
  inlineSources.set(url, source);
  if (options.has('--check')) host.checkSyntax(source, url, true);
  else awaitMain(() => esm().start(url).evaluated);
}

/** @param {() => void} run */
export function preload(run) {
  const needed = (/** @type {string} */ name) => (options.get(name) ?? []).filter((id) => !TYPESCRIPT_LOADERS.test(id));
  const [loader] = needed('--loader');
  if (loader) throw unsupported(`The loader ${loader}`, 'TypeScript and JSX run without one, so try leaving it out.');
  for (const id of needed('--require')) inlineScope('[eval]').require(id);
  const imports = needed('--import');
  if (!imports.length) return run();
  const parent = urlOfPath(absolute('[eval]'));
  const importAll = async () => {
    for (const id of imports) await esm().start(esm().resolveImport(id, parent, {})).evaluated;
  };
  return awaitMain(() => importAll().then(run));
}

/** The `tsx` command is `node` with loader hooks, and a socket to its parent. This `node` does its job as it is. */
function runAsTsx() {
  const args = state.argv.slice(2).filter((word) => word !== '--no-cache');
  if (args[0] === 'watch') throw unsupported('tsx watch', 'Run the command again after each change.');
  const env = { ...host.env };
  const at = args.findIndex((word) => /^--tsconfig(?:=|$)/.test(word));
  if (at >= 0)
    env.TSX_TSCONFIG_PATH = args
      .splice(at, args[at].includes('=') ? 1 : 2)
      .join('=')
      .slice('--tsconfig='.length);
  const { pid } = host.call('launch', [EXECUTABLE, ...state.execArgv, ...args], state.cwd, env, [0, 1, 2]);
  host.exit(host.call('waitFor', pid) ?? 1);
}

/** From version 7, the package only starts a compiled program. @param {string} file */
function refuseNativeTsc(file) {
  const folder = NATIVE_TSC.exec(file)?.[1];
  const version = folder && packageAt(folder)?.json.version;
  if (!(parseInt(version) >= 7)) return;
  const command = ['npx -y -p typescript@6 tsc', ...state.argv.slice(2)].join(' ');
  const message = `tsc: TypeScript ${version} is a native program, which cannot run in a browser tab. Nothing was checked.
TypeScript 6 is the same compiler in JavaScript, and runs here without changing the project: ${command}\n`;
  host.call('writeStream', 2, host.encode(message, 'utf8'));
  host.exit(1);
}

/** @param {string} path */
export function runFile(path) {
  const file = resolveMain(path, Object.keys(Module._extensions));
  if (file) refuseNativeTsc(file);
  if (file?.endsWith('/node_modules/tsx/dist/cli.mjs')) runAsTsx();
  const runner = file && TEST_RUNNER.exec(file)?.groups;
  if (options.has('--check')) {
    const checked = file ?? Module._resolveFilename(path, null, true);
    checkFile(readText(checked), checked);
  } else if (runner) {
    awaitMain(() => host.builtin(`internal/run-${runner.vitest ?? runner.jest}`).main(state.argv.slice(2)));
  } else if (file && formatOf(file) === 'module') {
    awaitMain(() => esm().start(urlOfPath(file)).evaluated);
  } else Module._load(path, null, true);
}
