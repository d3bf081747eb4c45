// What Vitest's runner library calls around suites and tests, and the outcome that it leaves.
import { getSuites, getTests } from '@vitest/runner/utils';
import { checkAssertionCount, createExpect, NO_ASSERTIONS } from './expect.js';
import { fullName, SnapshotFiles, snapshots } from './snapshots.js';

/**
 * @typedef {import('@vitest/runner').Task} Task
 * @typedef {import('../main/run-file.js').Problem} Problem
 */

/** Each setting, and what it calls before each test. */
const RESETS = {
  restoreMocks: 'restoreAllMocks',
  mockReset: 'resetAllMocks',
  clearMocks: 'clearAllMocks',
  unstubEnvs: 'unstubAllEnvs',
  unstubGlobals: 'unstubAllGlobals',
};

/** Fills in Vitest's defaults, in place. @param {import('../main/run-file.js').Job} job */
export function completeSettings({ root, major, test }) {
  const isCi = !['', 'false', undefined].includes(process.env.CI);
  const defaults = {
    testTimeout: 5000,
    hookTimeout: 10_000,
    maxConcurrency: 5,
    retry: 0,
    allowOnly: !isCi,
    clearMocks: major >= 5,
    tags: [],
  };
  const shuffle = test.sequence?.shuffle?.tests ?? test.sequence?.shuffle === true;
  return Object.assign(
    test,
    { ...defaults, ...test },
    {
      root,
      setupFiles: [test.setupFiles ?? []].flat(),
      testNamePattern: test.testNamePattern ? new RegExp(test.testNamePattern[0], test.testNamePattern[1]) : undefined,
      sequence: {
        hooks: major < 2 ? 'parallel' : 'stack',
        setupFiles: 'list',
        seed: Date.now(),
        ...test.sequence,
        shuffle,
      },
      updateSnapshot: test.update === true || test.update === 'all' ? 'all' : test.update || (isCi ? 'none' : 'new'),
    },
  );
}

/** @param {import('../main/run-file.js').Job} job @param {Record<string, any>} api
 * @param {(file: string) => Promise<unknown>} importFile */
export function createRunner({ file, major, test: settings }, { vi, expect, inject }, importFile) {
  /** The `expect` of each test that took one from its context. @type {WeakMap<Task, unknown>} */
  const bound = new WeakMap();
  let failures = 0;
  /** @type {import('@vitest/runner').VitestRunner & { snapshots?: import('@vitest/snapshot').SnapshotResult }} */
  const runner = {
    config: /** @type {any} */ (settings),
    importFile,
    injectValue: inject,
    async onBeforeRunFiles() {
      const { updateSnapshot, snapshotFormat } = settings;
      await snapshots.setup(file, { updateSnapshot, snapshotFormat, snapshotEnvironment: new SnapshotFiles() });
    },
    onBeforeRunTask(test) {
      if (settings.bail && failures >= settings.bail) test.mode = 'skip';
    },
    onBeforeTryTask(test) {
      for (const [setting, method] of Object.entries(RESETS)) if (settings[setting]) vi[method]();
      snapshots.clearTest(file, test.id);
      bound.delete(test);
      const snapshotState = snapshots.getSnapshotState(file);
      expect.setState({ ...NO_ASSERTIONS, testPath: file, currentTestName: fullName(test), snapshotState });
    },
    onAfterTryTask: (test) =>
      checkAssertionCount([bound.get(test) ?? [], expect].flat(), settings.expect?.requireAssertions),
    onAfterRunTask: (test) => (failures += Number(test.result?.state === 'fail')),
    extendTaskContext(context) {
      const task = /** @type {import('@vitest/runner').Test} */ (context.task);
      const get = () => bound.get(task) ?? bound.set(task, createExpect(settings, task)).get(task);
      return Object.defineProperty(context, 'expect', { get });
    },
    async onAfterRunFiles([task]) {
      const tests = getTests(task);
      // A file that did not load or run would make all its snapshots look obsolete.
      if (!tests.some(({ result }) => result?.state === 'pass' || result?.state === 'fail')) return;
      for (const test of tests) if (stateOf(test) === 'skipped') snapshots.skipTest(file, fullName(test));
      const { uncheckedKeys } = (runner.snapshots = await snapshots.finish(file));
      if (major < 3 || settings.updateSnapshot !== 'none' || !uncheckedKeys.length) return;
      const message = `Obsolete snapshots found when no snapshot update is expected.\n· ${uncheckedKeys.join('\n· ')}`;
      task.result = {
        ...task.result,
        state: 'fail',
        errors: [...(task.result?.errors ?? []), { name: 'Error', message }],
      };
    },
  };
  return runner;
}

/** @param {Task} task @returns {import('../main/run-file.js').Result['state']} */
function stateOf({ mode, result }) {
  if (result?.state === 'fail') return 'failed';
  return result?.state === 'pass' ? 'passed' : mode === 'todo' ? 'todo' : 'skipped';
}

/** @param {Task | undefined} task @returns {string[]} */
export const namesOf = (task) => (!task || task === task.file ? [] : [...namesOf(task.suite), task.name]);

/** @param {any} error As `processError` gives it. @returns {Problem} */
export function toProblem(error, depth = 0) {
  if (typeof error !== 'object' || error === null) return { message: String(error) };
  const { name, message = JSON.stringify(error), stack, diff, cause } = error;
  return { name, message, stack, diff, cause: cause && depth < 5 ? toProblem(cause, depth + 1) : undefined };
}

/** @param {import('@vitest/runner').File} file */
export function outcomeOf(file) {
  /** @param {Task} task */
  const toResult = (task) => ({
    names: namesOf(task),
    state: stateOf(task),
    duration: task.result?.duration ?? 0,
    errors: (task.result?.errors ?? []).map((error) => toProblem(error)),
  });
  const tests = getTests(file).map(toResult);
  const failedSuites = getSuites(file)
    .map(toResult)
    .filter(({ errors }) => errors.length);
  const hasFailed =
    stateOf(file) === 'failed' || failedSuites.length > 0 || tests.some(({ state }) => state === 'failed');
  return { tests, failedSuites, hasFailed, duration: file.result?.duration ?? 0 };
}
