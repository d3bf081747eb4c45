// Starts the project's own Jest, in one process and without native code.
import { ResolverFactory } from '../jest/resolver-factory.js';
import { Module } from './commonjs.js';
import { state } from './lifecycle.js';

let unfinishedRuns = 0;

/** Jest sets a status only when it fails, so a run that is cut short would otherwise pass. @param {Promise<unknown>} run */
function mustFinish(run) {
  unfinishedRuns++;
  return run.finally(() => unfinishedRuns--);
}

/** @param {number} allowed How many runs may be unfinished. */
function failIfUnfinished(allowed) {
  if (unfinishedRuns <= allowed || process.exitCode) return;
  console.error('Jest ended before its tests did: one called process.exit, or awaited a promise that nothing settles.');
  process.exitCode = 1;
}

/** What to give in place of each package that Jest loads. @type {Record<string, (load: (request?: string) => any) => unknown>} */
const ADAPTERS = {
  'unrs-resolver': () => ({ ResolverFactory }),
  // Its main build is WebAssembly.
  'es-module-lexer': (load) => ({ ...load('es-module-lexer/js'), init: Promise.resolve(), initSync() {} }),
  // Otherwise it has `find` list every installed file.
  'jest-haste-map'(load) {
    const exported = load();
    const { create } = exported.default;
    exported.default.create = (/** @type {object} */ options) => create({ ...options, forceNodeFilesystemAPI: true });
    return exported;
  },
  'jest-runner'(load) {
    const exported = load();
    const { prototype } = exported.default;
    const { runTests } = prototype;
    prototype.runTests = function (/** @type {unknown[]} */ ...args) {
      return mustFinish(runTests.apply(this, args));
    };
    return exported;
  },
  '@jest/core'(load) {
    const exported = load();
    /** @param {Record<string, unknown>} argv @param {string[]} projects */
    function runCLI(argv, projects) {
      if (argv.watch || argv.watchAll) console.error('Jest runs once here, and does not watch.');
      const once = { runInBand: true, maxWorkers: undefined, watchman: false, watch: false, watchAll: false };
      return mustFinish(exported.runCLI({ ...argv, ...once }, projects));
    }
    return { ...exported, runCLI };
  },
};

export function main() {
  const load = Module._load;
  const adapted = new Map();
  Module._load = (request, parent, isMain) => {
    if (!Object.hasOwn(ADAPTERS, request)) return load(request, parent, isMain);
    if (!adapted.has(request))
      adapted.set(
        request,
        ADAPTERS[request]((name = request) => load(name, parent, isMain)),
      );
    return adapted.get(request);
  };
  process.on('beforeExit', () => failIfUnfinished(0));
  // Jest itself may exit from the outermost run, as when it only lists tests.
  process.on('exit', () => failIfUnfinished(1));
  load(state.argv[1], null, true);
}
