// Starts the project's own Jest, in one process and without native code.
import { ResolverFactory } from '../jest/resolver-factory.js';
import { Module } from './commonjs.js';
import { state } from './lifecycle.js';

/** @param {any} owner @param {string} name @param {(...args: any[]) => unknown[]} change */
function withArguments(owner, name, change) {
  const real = owner[name];
  owner[name] = (/** @type {unknown[]} */ ...args) => real.apply(owner, change(...args));
  return owner;
}

/** What to give in place of each package that Jest loads. @type {Record<string, (load: () => any) => unknown>} */
const ADAPTERS = {
  'unrs-resolver': () => ({ ResolverFactory }),
  // Otherwise it has `find` list every installed file.
  'jest-haste-map'(load) {
    const exported = load();
    withArguments(exported.default, 'create', (options) => [{ ...options, forceNodeFilesystemAPI: true }]);
    return exported;
  },
  '@jest/core'(load) {
    const exported = load();
    /** @param {Record<string, unknown>} argv @param {string[]} projects */
    function runCLI(argv, projects) {
      if (argv.watch || argv.watchAll) console.error('Jest runs once here, and does not watch.');
      const once = { runInBand: true, maxWorkers: undefined, watchman: false, watch: false, watchAll: false };
      return exported.runCLI({ ...argv, ...once }, projects);
    }
    return { ...exported, runCLI };
  },
};

export function main() {
  const load = Module._load;
  const adapted = new Map();
  Module._load = (request, parent, isMain) => {
    if (!Object.hasOwn(ADAPTERS, request)) return load(request, parent, isMain);
    if (!adapted.has(request)) adapted.set(request, ADAPTERS[request](() => load(request, parent, isMain)));
    return adapted.get(request);
  };
  // Jest sets a status only on failure, so a run that never ends, for want of anything left to wait for, would pass.
  load(state.argv[1], null, true);
}
