// Stands in for the `vitest` command, which needs native code and threads.
import host from '#host';
import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import { manifestIn } from '../runners/resolver.js';
import { WORKER_FLAG } from '../vitest/channel.js';
import { readArguments, USAGE } from '../vitest/main/arguments.js';
import { loadProjects } from '../vitest/main/config.js';
import { findTests } from '../vitest/main/files.js';
import { jsonReport, showFailures, showFile, showSummary } from '../vitest/main/report.js';
import { runFile } from '../vitest/main/run-file.js';
import { Modules } from '../vitest/modules.js';

/**
 * @typedef {import('../vitest/main/config.js').Project} Project
 * @typedef {import('../vitest/main/config.js').Run} Run
 * @typedef {import('../vitest/main/report.js').Finished} Finished
 */

const REPORTERS = ['default', 'basic', 'verbose', 'json'];
const MOST_PROCESSES = 4;

/** @param {Project} project @param {Function[]} teardowns */
async function runGlobalSetup({ root, test, sources }, teardowns) {
  const modules = new Modules(sources, root);
  const provide = (/** @type {string} */ key, /** @type {unknown} */ value) =>
    (test.provide = { ...test.provide, [key]: value });
  for (const name of [test.globalSetup ?? []].flat()) {
    const file = resolve(root, name);
    const exported = await modules.importActual(file, file);
    const returned = await (exported.default ?? exported.setup)?.({ provide, config: test });
    teardowns.unshift(...[returned, exported.teardown].filter((teardown) => typeof teardown === 'function'));
  }
}

/** @param {import('../vitest/main/run-file.js').Spec[]} specs @param {Project} main @param {Run} run
 * @param {(finished: Finished) => void} onFinished */
async function runAll(specs, { test }, run, onFinished) {
  const waiting = specs.values();
  const isSerial =
    test.fileParallelism === false ||
    test.threads === false ||
    test.singleThread ||
    Object.values(test.poolOptions ?? {}).some((pool) => pool.singleFork || pool.singleThread);
  const width = isSerial ? 1 : Math.min(Number(test.maxWorkers) || availableParallelism(), MOST_PROCESSES);
  /** @type {Finished[]} */
  const all = [];
  let failures = 0;
  async function work() {
    for (const spec of waiting) {
      if (test.bail && failures >= test.bail) return;
      const finished = { ...spec, ...(await runFile(spec, run)) };
      failures += finished.tests.filter(({ state }) => state === 'failed').length;
      all.push(finished);
      onFinished(finished);
    }
  }
  await Promise.all(Array.from({ length: Math.max(width, 1) }, work));
  return all.sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** @param {Project[]} projects @param {string[]} filters @param {string} [shard] */
function chooseSpecs(projects, filters, shard = '1/1') {
  const [index, total] = String(shard).split('/').map(Number);
  if (!(index >= 1 && index <= total)) throw new Error('A shard is INDEX/TOTAL, with INDEX from 1 to TOTAL');
  const specs = projects.flatMap((project) => findTests(project, filters).map((file) => ({ file, project })));
  return specs.filter((_, at) => at % total === index - 1);
}

/** @param {Project} main @param {Finished[]} all */
function hasPassed({ test }, all) {
  if (test.coverage.enabled && test.coverage.thresholds) {
    console.error(
      'ERROR: The coverage thresholds cannot be checked here. To run only the tests, add --coverage.enabled=false.',
    );
    return false;
  }
  return all.every(
    ({ hasFailed, strayErrors }) => !hasFailed && (!strayErrors.length || test.dangerouslyIgnoreUnhandledErrors),
  );
}

/** Gives whether the run passed. @param {string[]} args @param {string} version */
async function runCommand(args, version) {
  const startedAt = new Date();
  const {
    filters,
    options: { root, config, mode = 'test', help, version: asksVersion, ...overrides },
  } = readArguments(args);
  if (help || asksVersion) return (process.stdout.write(help ? USAGE : `vitest/${version}\n`), true);
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  /** @type {Run} */
  const run = { major: parseInt(version), mode, overrides, notices: new Set() };
  const { main, projects } = await loadProjects({ root, config }, run);

  const reporters = [main.test.reporters ?? 'default'].flat().map((entry) => (Array.isArray(entry) ? entry[0] : entry));
  for (const name of reporters.filter((name) => !REPORTERS.includes(name))) {
    run.notices.add(
      `The reporter ${typeof name === 'string' ? `"${name}"` : 'of your own'} is not available: use default, verbose or json.`,
    );
  }
  for (const notice of run.notices) console.error(`Note: ${notice}`);
  /** @param {string} text */
  const print = (text) => reporters.some((name) => name !== 'json') && process.stdout.write(text);
  print(`\n RUN  v${version} ${main.root}\n\n`);

  const specs = chooseSpecs(projects, filters, main.test.shard);
  if (!specs.length) {
    const { passWithNoTests, include, exclude } = main.test;
    console.error(`No test files found, exiting with code ${passWithNoTests ? 0 : 1}\n`);
    for (const [name, list] of Object.entries({ filter: filters, include, exclude }))
      if (list.length) console.error(`${name}: ${list.join(', ')}`);
    return Boolean(passWithNoTests);
  }
  /** @type {Function[]} */
  const teardowns = [];
  try {
    for (const project of new Set([main, ...projects])) await runGlobalSetup(project, teardowns);
    for (const { test } of projects) test.provide = { ...main.test.provide, ...test.provide };
    const all = await runAll(specs, main, run, (finished) => print(showFile(finished, reporters.includes('verbose'))));
    process.stderr.write(showFailures(all));
    print(showSummary(all, startedAt));
    const success = hasPassed(main, all);
    if (reporters.includes('json')) writeJson(main, jsonReport(all, startedAt, success));
    return success;
  } finally {
    for (const teardown of teardowns) await teardown();
  }
}

/** @param {Project} main @param {string} json */
function writeJson({ root, test: { outputFile } }, json) {
  const name = typeof outputFile === 'string' ? outputFile : outputFile?.json;
  if (!name) return console.log(json);
  host.call('makeDirectory', dirname(resolve(root, name)), true);
  host.call('write', resolve(root, name), host.encode(json, 'utf8'));
}

/** @param {string[]} args Those after the script, which is the project's `vitest.mjs`. */
export async function main(args) {
  // Only a run that reaches its end may pass.
  process.exitCode = 1;
  if (args[0] === WORKER_FLAG) return host.builtin('internal/vitest-worker').work();
  const version = manifestIn(dirname(host.call('realPath', process.argv[1])))?.version ?? '4';
  console.error(
    `Deskhand's compatible runner stands in for Vitest ${version}, which needs native code. It runs once, and does not watch.`,
  );
  const isPassed = await runCommand(args, version).catch((error) => console.error(`\nStartup Error\n${error}`));
  process.exit(isPassed ? 0 : 1);
}
