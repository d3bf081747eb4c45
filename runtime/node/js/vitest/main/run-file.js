// Runs one test file in a process of its own, and serves it modules.
import { spawn } from 'node:child_process';
import { relative } from 'node:path';
import { readLines } from '../../runners/lines.js';
import { readText } from '../../loader/text.js';
import { answer, MARK, WORKER_FLAG } from '../channel.js';
import { loadEnv } from './config-api.js';
import { matcherOf } from './files.js';

/**
 * @typedef {{ name?: string, message?: string, stack?: string, diff?: string, cause?: Problem }} Problem
 * @typedef {{ names: string[], state: 'passed' | 'failed' | 'skipped' | 'todo', duration: number, errors: Problem[] }} Result
 * @typedef {{ tests: Result[], failedSuites: Result[], strayErrors: Problem[], duration: number, hasFailed: boolean,
 *   snapshots?: import('@vitest/snapshot').SnapshotResult }} Outcome
 * @typedef {{ file: string, project: import('./config.js').Project }} Spec
 * @typedef {{ file: string, root: string, major: number, bin: string, test: Record<string, any> }} Job
 */

/** @param {Spec} spec */
function environmentOf({ file, project: { root, test } }) {
  const source = readText(file);
  /** @type {[string, string][]} */
  const byPath = test.environmentMatchGlobs ?? [];
  const options = /@(?:vitest|jest)-environment-options\s+(\{.*\})/.exec(source)?.[1];
  const environment =
    /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(source)?.[1] ??
    byPath.find(([pattern]) => matcherOf(root, [pattern])(relative(root, file)))?.[1] ??
    test.environment ??
    'node';
  const key = environment === 'happy-dom' ? 'happyDOM' : environment;
  return { environment, environmentOptions: options ? JSON.parse(options) : test.environmentOptions?.[key] };
}

/** @param {Spec} spec @param {import('./config.js').Run} run @returns {Promise<Outcome>} */
export function runFile(spec, { major, mode }) {
  const {
    file,
    project: { root, config, test, sources },
  } = spec;
  const [, bin] = process.argv;
  const { testNamePattern: pattern } = test;
  const settings = {
    ...test,
    ...environmentOf(spec),
    testNamePattern: pattern instanceof RegExp ? [pattern.source, pattern.flags] : pattern && [pattern],
  };
  const env = {
    ...loadEnv(mode, config.envDir || root, config.envPrefix),
    ...process.env,
    ...{
      MODE: mode,
      BASE_URL: config.base ?? '/',
      DEV: '1',
      PROD: '',
      SSR: settings.environment === 'node' ? '1' : '',
    },
    ...{ VITEST_POOL_ID: '1', VITEST_WORKER_ID: '1' },
    ...test.env,
  };
  /** @type {Outcome | undefined} */
  let outcome;
  const methods = {
    /** @returns {Job} */
    job: () => ({
      file,
      root,
      major,
      bin,
      test: { ...settings, projects: undefined, workspace: undefined, reporters: undefined },
    }),
    resolve: sources.resolve.bind(sources),
    load: sources.load.bind(sources),
    originalPlace: sources.originalPlace.bind(sources),
    /** @param {'stdout' | 'stderr'} stream @param {string[]} names @param {string} text */
    log(stream, names, text) {
      if (test.silent !== true)
        process[stream].write(`${stream} | ${[relative(root, file), ...names].join(' > ')}\n${text}\n`);
    },
    finish: (/** @type {Outcome} */ result) => void (outcome = result),
  };

  const child = spawn(process.execPath, [...process.execArgv, bin, WORKER_FLAG], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  // A process that died cannot be answered, and is reported when it closes.
  child.stdin.on('error', () => {});
  readLines(child.stdout, (line) => {
    const at = line.indexOf(MARK);
    if (at !== 0) process.stdout.write(at < 0 ? line : line.slice(0, at));
    if (at >= 0) child.stdin.write(answer(line.slice(at + MARK.length), methods));
  });
  return new Promise((resolve) => {
    /** @param {string} message */
    const end = (message) => {
      /** @type {Result} */
      const failure = { names: [], state: 'failed', duration: 0, errors: [{ name: 'Error', message }] };
      resolve(outcome ?? { tests: [], failedSuites: [failure], strayErrors: [], duration: 0, hasFailed: true });
    };
    child.on('error', ({ message }) => end(message));
    child.on('close', (status, signal) =>
      end(
        `The file's process ended (${signal ?? `status ${status}`}) before its tests did: it crashed, or awaited a promise that nothing settles.`,
      ),
    );
  });
}
