// The process of one test file under the stand-in for Vitest.
import host from '#host';
import { Console } from 'node:console';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { chai, GLOBAL_EXPECT } from '@vitest/expect';
import * as tasks from '@vitest/runner';
import { addSerializer } from '@vitest/snapshot';
import { processError } from '@vitest/utils/error';
import { setSafeTimers } from '@vitest/utils/timers';
import { ask } from '../vitest/channel.js';
import { Modules } from '../vitest/modules.js';
import { setUpEnvironment } from '../vitest/worker/environment.js';
import { createExpect } from '../vitest/worker/expect.js';
import { ModuleMocks } from '../vitest/worker/module-mocks.js';
import { completeSettings, createRunner, namesOf, outcomeOf, toProblem } from '../vitest/worker/runner.js';
import { createVi, loadSpies } from '../vitest/worker/vi.js';
import { sleep } from '../vitest/worker/waiting.js';

/** @typedef {import('../vitest/main/run-file.js').Job} Job */

const GLOBALS =
  `suite test describe it chai expect assert expectTypeOf assertType vitest vi beforeAll afterAll beforeEach
  afterEach aroundAll aroundEach onTestFailed onTestFinished`.split(/\s+/);

/** Type assertions do nothing when they run, in Vitest too. @type {unknown} */
const typeAssertion = new Proxy(() => {}, {
  get: (_, name) => (name === 'then' ? undefined : typeAssertion),
  apply: () => typeAssertion,
});

/** What `import … from 'vitest'` gives. @param {Job} job @param {Modules} modules */
async function createApi(job, modules) {
  const mocks = new ModuleMocks(modules);
  const vi = createVi(job, modules, mocks, await loadSpies(job, modules));
  const expect = createExpect(job.test);
  Object.defineProperty(globalThis, GLOBAL_EXPECT, { value: expect, writable: true, configurable: true });
  Object.assign(chai.config, job.test.chaiConfig);
  /** @type {Record<string, any>} */
  const api = {
    ...tasks,
    ...{ vi, vitest: vi, expect, chai, assert: chai.assert, should: chai.should },
    ...{ expectTypeOf: typeAssertion, assertType() {} },
    createExpect: (/** @type {tasks.Test} */ test) => createExpect(job.test, test),
    inject: (/** @type {string} */ key) => job.test.provide?.[key],
  };
  modules.substitute = (specifier, importer) => {
    if (['vitest', 'vitest/suite', '@vitest/runner'].includes(specifier)) return api;
    if (specifier.startsWith('vitest/'))
      throw new Error(`"${specifier}" needs the real Vitest, which cannot run here.`);
    return mocks.find(specifier, importer);
  };
  modules.extraMeta = (file) => (file === job.file ? { vitest: api } : {});
  if (job.test.globals) for (const name of GLOBALS) Reflect.set(globalThis, name, api[name]);
  return api;
}

/** Has the main process print what tests log, under their names. */
function captureConsole() {
  const [stdout, stderr] = ['stdout', 'stderr'].map(
    (name) =>
      new Writable({
        write(chunk, _encoding, done) {
          ask('log', name, namesOf(tasks.getCurrentTest()), String(chunk));
          done();
        },
      }),
  );
  globalThis.console = Object.assign(new Console({ stdout, stderr }), { Console });
}

async function runJob() {
  /** @type {Job} */
  const job = ask('job');
  const settings = completeSettings(job);
  /** @type {import('../vitest/main/run-file.js').Problem[]} */
  const strayErrors = [];
  /** @param {unknown} error */
  const onStrayError = (error) => void strayErrors.push(toProblem(processError(error)));
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    // A test that listens itself has taken charge of such errors.
    process.on(event, (error) => (job.major >= 3 && process.listenerCount(event) > 1) || onStrayError(error));
  }
  process.exit = (status) => {
    throw new Error(`process.exit unexpectedly called with "${status}"`);
  };
  setSafeTimers();
  captureConsole();

  const modules = new Modules(
    { resolve: (...args) => ask('resolve', ...args), load: (id) => ask('load', id) },
    job.root,
  );
  /** @param {string} name */
  const importFromRoot = (name) => modules.importActual(name, join(job.root, 'package.json'));
  const api = await createApi(job, modules);
  /** @type {Promise<void> | undefined} */
  let prepared;
  async function prepare() {
    await setUpEnvironment(settings, importFromRoot, onStrayError);
    for (const name of settings.snapshotSerializers ?? []) addSerializer((await importFromRoot(name)).default);
  }
  // Preparing is part of loading the file, so that a failure is reported as that file's.
  const runner = createRunner(job, api, (file) => (prepared ??= prepare()).then(() => importFromRoot(file)));

  const [file] = await tasks.startTests([job.file], runner);
  api.vi.useRealTimers();
  // A rejection counts as unhandled only after a turn of the loop.
  await sleep(0);
  ask('finish', { ...outcomeOf(file), strayErrors, snapshots: runner.snapshots });
}

/** Ends the process whatever timers the tests left behind. */
export async function work() {
  await runJob().catch((error) => console.error(error));
  host.exit(0);
}
