// `node --test` and `run()`: each file runs in a process of its own, one after another.
import host from '#host';
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { readLines } from '../runners/lines.js';
import { discover } from '../test/discover.js';
import { TestFailure } from '../test/failure.js';
import { watchLimits } from '../test/invoke.js';
import { optionsFromEnvironment, readOptions } from '../test/options.js';
import { decode } from '../test/wire.js';
import { openReport, Tally } from './test-report.js';

/** @typedef {import('./test-report.js').TestEvent} TestEvent
 * @typedef {import('../test/invoke.js').Limits & { inherited: string[] }} Settings */

/** Runs a file, and gives why its process failed, if it did.
 * @param {string} file @param {Settings} settings @param {(event: TestEvent) => void} emit
 * @returns {Promise<TestFailure | undefined>} */
function runProcess(file, settings, emit) {
  const env = { ...process.env, NODE_TEST_CONTEXT: 'child-v8' };
  const child = spawn(process.execPath, [...settings.inherited, file], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  readLines(child.stderr, (message) => emit({ type: 'test:stderr', data: { file, message } }));
  readLines(child.stdout, (line) => {
    const [message, event] = decode(line);
    if (message) emit({ type: 'test:stdout', data: { file, message } });
    if (event) emit(event);
  });
  return new Promise((resolve) => {
    /** @type {TestFailure | undefined} */
    let stopped;
    const unwatch = watchLimits(settings, (failure) => {
      stopped = failure;
      child.kill('SIGKILL');
    });
    child.on('error', (error) => resolve(new TestFailure(error, 'testCodeFailure')));
    child.on('close', (exitCode, signal) => {
      unwatch();
      const failure = Object.assign(new TestFailure('test failed', 'testCodeFailure'), { exitCode, signal });
      resolve(stopped ?? (exitCode === 0 ? undefined : failure));
    });
  });
}

/** Gives whether all passed. @param {string[]} files @param {Settings} settings @param {(event: TestEvent) => void} send */
async function runFiles(files, settings, send) {
  const tally = new Tally();
  for (const [index, file] of files.entries()) {
    const own = new Tally();
    const startedAt = host.now();
    /** @type {any[]} */
    const unended = [];
    /** @param {TestEvent} event */
    const emit = (event) => {
      own.count(event);
      tally.count(event);
      if (event.type === 'test:start') unended.push(event.data);
      if (event.data.details) unended.pop();
      if (event.data.details && event.data.nesting === 0) event.data.testNumber = tally.topLevel;
      send(event);
    };
    const error = await runProcess(file, settings, emit);
    const isExplained = own.hasFailed && !unended.length && error?.failureType === 'testCodeFailure';
    for (const data of unended.toReversed()) {
      const cutShort = new TestFailure('the process ended before the test finished', 'cancelledByParent');
      emit({ type: 'test:fail', data: { ...data, testNumber: 1, details: { duration_ms: 0, error: cutShort } } });
    }
    if (error ? isExplained : own.topLevel > 0) continue;

    // A file that has no tests, or whose failure no test explains, is a test itself.
    const data = { name: file, nesting: 0, file, line: 1, column: 1 };
    const details = { duration_ms: Number((host.now() - startedAt).toFixed(6)), error };
    const result = { type: error ? 'test:fail' : 'test:pass', data: { ...data, testNumber: index + 1, details } };
    tally.count(result);
    send({ type: 'test:start', data });
    send(result);
  }
  tally.summary().forEach(send);
  return !tally.hasFailed;
}

/** @param {string[]} files @param {{ index: number, total: number } | undefined} shard */
function shareOf(files, shard) {
  if (!shard) return files;
  const { index, total } = shard;
  if (!(index >= 1 && index <= total)) throw new RangeError('A shard is INDEX/TOTAL, with INDEX from 1 to TOTAL');
  return files.filter((_, at) => at % total === index - 1);
}

/** @param {string[]} args All the arguments of `node`. */
export async function runTests(args) {
  process.exitCode = 1;
  let options, files, report;
  try {
    options = readOptions([...optionsFromEnvironment(), ...args]);
    const [index, total] = options.shard?.split('/').map(Number) ?? [];
    files = shareOf(discover(options.paths), options.shard === undefined ? undefined : { index, total });
    report = openReport(options);
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    return;
  }
  const hasPassed = await runFiles(files, options, (event) => report.write([event]));
  report.end();
  if (hasPassed) process.exitCode = 0;
}

/** @param {import('node:test').RunOptions} [options] */
export function run({ files, only, testNamePatterns = [], timeout, signal, shard, setup, watch } = {}) {
  const flags = [
    ...(only ? ['--test-only'] : []),
    ...(watch ? ['--watch'] : []),
    ...[testNamePatterns].flat().map((pattern) => `--test-name-pattern=${pattern}`),
  ];
  const { inherited } = readOptions([...process.execArgv, ...flags]);
  const chosen = shareOf(files?.map((file) => resolve(file)) ?? discover([]), shard);
  const stream = new (host.builtin('stream').Readable)({ objectMode: true, read() {} });
  /** @param {TestEvent} event */
  const send = (event) => {
    stream.emit(event.type, event.data);
    stream.push(event);
  };
  Promise.resolve(setup?.(stream))
    .then(() => runFiles(chosen, { inherited, timeout, signal }, send))
    .then(
      () => stream.push(null),
      (error) => stream.destroy(error),
    );
  return stream;
}
