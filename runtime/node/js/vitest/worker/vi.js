// The `vi` object.
import * as bundledSpy from '@vitest/spy';
import { callSite } from '../../assert/call-site.js';
import { automock } from './module-mocks.js';
import { timerHelpers } from './vi-timers.js';
import { sleep } from './waiting.js';

/** What resetting and restoring mean has changed between versions, so the project's own spies are used.
 * @param {import('../main/run-file.js').Job} job @param {import('../modules.js').Modules} modules */
export async function loadSpies({ bin, major }, modules) {
  const spy = modules.provider.resolve('@vitest/spy', bin)
    ? await modules.importActual('@vitest/spy', bin)
    : bundledSpy;
  /** Automatic mocks come from the bundled package. @param {string} forAll @param {string} forOne */
  const both = (forAll, forOne) => () => {
    Reflect.get(bundledSpy, forAll)();
    if (Reflect.has(spy, forAll)) return void Reflect.get(spy, forAll)();
    for (const mock of [...(Reflect.get(spy, 'mocks') ?? Reflect.get(spy, 'spies'))].reverse()) mock[forOne]();
  };
  const reset = both('resetAllMocks', 'mockReset');
  const restore = both('restoreAllMocks', 'mockRestore');
  return {
    ...{ fn: spy.fn, spyOn: spy.spyOn, isMockFunction: spy.isMockFunction },
    clearAllMocks: both('clearAllMocks', 'mockClear'),
    resetAllMocks: reset,
    restoreAllMocks: () => (major < 3 && bundledSpy.resetAllMocks(), restore()),
  };
}

/** @param {() => object} self */
function stubHelpers(self) {
  /** @type {Map<PropertyKey, PropertyDescriptor | undefined>} */
  const globals = new Map();
  /** @type {Map<string, string | undefined>} */
  const variables = new Map();
  /** @param {string} name @param {unknown} value */
  function setVariable(name, value) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = ['DEV', 'PROD', 'SSR'].includes(name) ? (value ? '1' : '') : String(value);
  }
  return {
    /** @param {PropertyKey} name @param {unknown} value */
    stubGlobal(name, value) {
      if (!globals.has(name)) globals.set(name, Object.getOwnPropertyDescriptor(globalThis, name));
      Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: true });
      return self();
    },
    unstubAllGlobals() {
      for (const [name, descriptor] of globals) {
        if (descriptor) Object.defineProperty(globalThis, name, descriptor);
        else Reflect.deleteProperty(globalThis, name);
      }
      globals.clear();
      return self();
    },
    /** @param {string} name @param {unknown} value */
    stubEnv(name, value) {
      if (!variables.has(name)) variables.set(name, process.env[name]);
      setVariable(name, value);
      return self();
    },
    unstubAllEnvs() {
      for (const [name, value] of variables) setVariable(name, value);
      variables.clear();
      return self();
    },
  };
}

/** @param {import('../main/run-file.js').Job} job @param {import('../modules.js').Modules} modules
 * @param {import('./module-mocks.js').ModuleMocks} mocks @param {Awaited<ReturnType<typeof loadSpies>>} spies */
export function createVi({ file, test: settings }, modules, mocks, spies) {
  const initial = { ...settings };
  const caller = () => callSite()?.file ?? file;
  /** @returns {object} */
  const self = () => vi;
  /** @param {string} path @param {import('./module-mocks.js').Recipe} [recipe] */
  const mock = (path, recipe) => mocks.add(path, caller(), recipe);
  /** @param {string} path */
  const unmock = (path) => mocks.remove(path, caller());
  const vi = {
    ...spies,
    ...timerHelpers(settings, self),
    ...stubHelpers(self),
    ...{ mock, doMock: mock, unmock, doUnmock: unmock },
    clearAllMocks: () => (spies.clearAllMocks(), self()),
    resetAllMocks: () => (spies.resetAllMocks(), self()),
    restoreAllMocks: () => (spies.restoreAllMocks(), self()),
    mocked: (/** @type {unknown} */ value) => value,
    mockObject: (/** @type {unknown} */ value, /** @type {{ spy?: boolean }} */ options) =>
      automock({ value }, options).value,
    hoisted: (/** @type {() => unknown} */ factory) => factory(),
    defineHelper: (/** @type {Function} */ helper) => helper,
    importActual: (/** @type {string} */ path) => modules.importActual(path, caller()),
    importMock: (/** @type {string} */ path) => mocks.find(path, caller()) ?? mocks.make(path, caller()),
    resetModules: () => (modules.reset(), self()),
    async dynamicImportSettled() {
      await sleep(0);
      while (modules.pending.size) await Promise.allSettled(modules.pending).then(() => sleep(0));
    },
    setConfig: (/** @type {object} */ changes) => void Object.assign(settings, changes),
    resetConfig: () => void Object.assign(settings, initial),
  };
  return vi;
}
