// The reports of a run, laid out as Vitest's are.
import { relative } from 'node:path';
import { showProblem } from './problems.js';

/**
 * @typedef {import('./run-file.js').Result} Result
 * @typedef {import('./run-file.js').Spec & import('./run-file.js').Outcome} Finished
 */

const SIGNS = { passed: '✓', failed: '×', skipped: '↓', todo: '□' };
const RULE = '⎯'.repeat(7);

/** @param {Finished} finished */
const labelOf = ({ file, project }) =>
  `${project.test.name ? `|${project.test.name}| ` : ''}${relative(project.root, file)}`;
/** @param {Finished} finished @returns {Result['state']} */
const stateOf = ({ hasFailed, tests }) =>
  hasFailed ? 'failed' : tests.length && !tests.some(({ state }) => state === 'passed') ? 'skipped' : 'passed';
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
/** @param {string[]} states @param {string[]} shown */
const tally = (states, shown) =>
  shown
    .map((state) => `${states.filter((other) => other === state).length} ${state}`)
    .filter((text) => text[0] !== '0');
/** @param {string[]} states */
const totals = (states) =>
  states.length
    ? `${tally(states, ['failed', 'passed', 'skipped', 'todo']).join(' | ')} (${states.length})`
    : 'no tests';

/** @param {Finished} finished @param {boolean} isVerbose */
export function showFile(finished, isVerbose) {
  const { tests, duration } = finished;
  /** @param {Result} test @param {string[]} prefix */
  const line = ({ state, names, duration }, prefix) =>
    ` ${SIGNS[state]} ${[...prefix, ...names].join(' > ')}${state === 'passed' || state === 'failed' ? ` ${Math.round(duration)}ms` : ''}\n`;
  if (isVerbose) return tests.map((test) => line(test, [labelOf(finished)])).join('');
  const state = stateOf(finished);
  const counts = [
    tests.length ? counted(tests.length, 'test') : '0 test',
    ...tally(
      tests.map((test) => test.state),
      ['failed', 'skipped', 'todo'],
    ),
  ];
  const time = tests.length && state !== 'skipped' ? ` ${Math.round(duration)}ms` : '';
  const failures = tests.filter((test) => test.state === 'failed').map((test) => `  ${line(test, [])}`);
  return ` ${state === 'failed' ? '❯' : SIGNS[state]} ${labelOf(finished)} (${counts.join(' | ')})${time}\n${failures.join('')}`;
}

/** @param {Finished[]} all */
export function showFailures(all) {
  /** @param {Finished} finished @param {Result} result */
  const entry = (finished, { names, errors }) => {
    const title = names.length
      ? names.map((name) => ` > ${name}`).join('')
      : ` [ ${relative(finished.project.root, finished.file)} ]`;
    return ` FAIL  ${labelOf(finished)}${title}\n${errors.map((error) => showProblem(error, finished.project)).join('\n\n')}\n`;
  };
  /** @type {[string, string[]][]} */
  const sections = [
    ['Failed Suites', all.flatMap((finished) => finished.failedSuites.map((suite) => entry(finished, suite)))],
    [
      'Failed Tests',
      all.flatMap((finished) =>
        finished.tests.filter(({ state }) => state === 'failed').map((test) => entry(finished, test)),
      ),
    ],
    [
      'Unhandled Errors',
      all.flatMap((finished) =>
        finished.strayErrors.map(
          (error) =>
            `${showProblem(error, finished.project)}\n\nThis error came while ${labelOf(finished)} ran, outside any assertion.\n`,
        ),
      ),
    ],
  ];
  const total = sections.flatMap(([, entries]) => entries).length;
  let shown = 0;
  return sections
    .filter(([, entries]) => entries.length)
    .map(
      ([title, entries]) =>
        `\n${RULE} ${title} ${entries.length} ${RULE}\n\n${entries.map((text) => `${text}\n${RULE.repeat(3)}[${++shown}/${total}]⎯\n\n`).join('')}`,
    )
    .join('');
}

/** @param {Finished[]} all @param {Date} startedAt */
export function showSummary(all, startedAt) {
  const snapshots = all.flatMap((finished) =>
    finished.snapshots ? [{ ...finished.snapshots, isUpdating: finished.project.test.update }] : [],
  );
  /** @type {Record<string, (result: (typeof snapshots)[0]) => number>} */
  const measures = {
    written: ({ added }) => added,
    failed: ({ unmatched }) => unmatched,
    updated: ({ updated }) => updated,
    removed: ({ unchecked, isUpdating }) => (isUpdating ? unchecked : 0),
    obsolete: ({ unchecked, isUpdating }) => (isUpdating ? 0 : unchecked),
  };
  const snapshotLines = Object.entries(measures)
    .map(([word, measure]) => `${snapshots.reduce((sum, result) => sum + measure(result), 0)} ${word}`)
    .filter((text) => text[0] !== '0');
  const errors = all.flatMap(({ strayErrors }) => strayErrors).length;
  const elapsed = Date.now() - startedAt.getTime();
  const rows = [
    ...snapshotLines.map((text, index) => [index ? '' : 'Snapshots', text]),
    ['Test Files', totals(all.map(stateOf))],
    ['Tests', totals(all.flatMap(({ tests }) => tests.map(({ state }) => state)))],
    ...(errors ? [['Errors', counted(errors, 'error')]] : []),
    ['Start at', startedAt.toTimeString().slice(0, 8)],
    ['Duration', elapsed > 1000 ? `${(elapsed / 1000).toFixed(2)}s` : `${elapsed}ms`],
  ];
  return `\n${rows.map(([title, text]) => `${title.padStart(11)}  ${text}\n`).join('')}\n`;
}

/** @param {Finished[]} all @param {Date} startedAt @param {boolean} success */
export function jsonReport(all, startedAt, success) {
  const tests = all.flatMap((finished) => finished.tests);
  /** @param {string} wanted */
  const count = (wanted) => tests.filter(({ state }) => state === wanted).length;
  const testResults = all.map(({ file, project, tests, failedSuites, hasFailed }) => ({
    assertionResults: tests.map(({ names, state, duration, errors }) => ({
      ancestorTitles: names.slice(0, -1),
      fullName: names.join(' '),
      status: state,
      title: names.at(-1),
      duration,
      failureMessages: errors.map((error) => showProblem(error, project)),
    })),
    status: hasFailed ? 'failed' : 'passed',
    message: failedSuites[0]?.errors[0].message ?? '',
    name: file,
  }));
  return JSON.stringify({
    ...{ numTotalTests: tests.length, numPassedTests: count('passed'), numFailedTests: count('failed') },
    ...{ numPendingTests: count('skipped'), numTodoTests: count('todo') },
    ...{ startTime: startedAt.getTime(), success, testResults },
  });
}
