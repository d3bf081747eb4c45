// The snapshot matchers, on Vitest's own snapshot library.
import { chai, equals, iterableEquality, recordAsyncExpect, subsetEquality, wrapAssertion } from '@vitest/expect';
import { getCurrentTest } from '@vitest/runner';
import { getNames } from '@vitest/runner/utils';
import { SnapshotClient, stripSnapshotIndentation } from '@vitest/snapshot';
import { NodeSnapshotEnvironment } from '@vitest/snapshot/environment';
import { readText } from '../../loader/text.js';
import { ask } from '../channel.js';

export const snapshots = new SnapshotClient({ isEqual: (a, b) => equals(a, b, [iterableEquality, subsetEquality]) });

export class SnapshotFiles extends NodeSnapshotEnvironment {
  getHeader() {
    return `// Vitest Snapshot v${this.getVersion()}, https://vitest.dev/guide/snapshot.html`;
  }
}

/** @param {import('@vitest/runner').Task} task */
export const fullName = (task) => getNames(task).slice(1).join(' > ');

/** The library writes an inline snapshot where a stack says that its matcher is named. This engine's stacks point
 * elsewhere in the statement, so this makes one that points at the name.
 * @param {Error} error @param {string} matcher @param {boolean} isAhead Whether the name comes after that place. */
function pointAtMatcher({ stack }, matcher, isAhead) {
  const [, file, ...numbers] = /(?:at |\()(\/.*):(\d+):(\d+)\)?$/m.exec(String(stack)) ?? [];
  if (!file) throw new Error(`Cannot tell from where ${matcher} was called`);
  const place = ask('originalPlace', file, ...numbers.map(Number));
  const source = readText(file);
  const offset = source.split('\n', place.line - 1).reduce((sum, { length }) => sum + length + 1, place.column);
  const at = isAhead ? source.indexOf(matcher, offset) : source.lastIndexOf(matcher, offset);
  if (at < 0) throw new Error(`Cannot find the call of ${matcher} in ${file}`);
  const lines = source.slice(0, at + 1).split('\n');
  const frames = [`__INLINE_SNAPSHOT_OFFSET_1__ (${file}:1:1)`, `${file}:${lines.length}:${lines.at(-1)?.length}`];
  return Object.assign(new Error(), { stack: `Error\n${frames.map((frame) => `    at ${frame}`).join('\n')}` });
}

/** @param {object} assertion */
function thrownBy(assertion) {
  const subject = chai.util.flag(assertion, 'object');
  if (typeof subject !== 'function') {
    if (chai.util.flag(assertion, 'promise')) return subject;
    throw new Error(`expected must be a function, received ${typeof subject}`);
  }
  try {
    subject();
  } catch (error) {
    return error;
  }
  throw new Error("snapshot function didn't throw");
}

/** @param {object} assertion @param {string} matcher */
function subjectOf(assertion, matcher) {
  if (chai.util.flag(assertion, 'negate')) throw new Error(`${matcher} cannot be used with "not"`);
  const test = chai.util.flag(assertion, 'vitest-test') ?? getCurrentTest();
  if (!test) throw new Error(`${matcher} cannot be used outside a test`);
  const received = matcher.startsWith('toThrow') ? thrownBy(assertion) : chai.util.flag(assertion, 'object');
  const errorMessage = chai.util.flag(assertion, 'message');
  return {
    test,
    received,
    errorMessage,
    filepath: test.file.filepath,
    name: fullName(test),
    testId: test.id,
    assertionName: matcher,
  };
}

/** @type {Chai.ChaiPlugin} */
export function snapshotMatchers({ Assertion }, utils) {
  const matchers = [
    'matchSnapshot',
    'toMatchSnapshot',
    'toMatchInlineSnapshot',
    'toThrowErrorMatchingSnapshot',
    'toThrowErrorMatchingInlineSnapshot',
  ];
  for (const matcher of matchers) {
    /** @this {object} @param {any[]} args `[properties][, inline snapshot][, hint]` */
    function match(...args) {
      const properties = typeof args[0] === 'object' ? args.shift() : undefined;
      const subject = { ...subjectOf(this, matcher), properties };
      if (!matcher.includes('Inline')) return snapshots.assert({ ...subject, message: args[0] });
      const isAwaited = Boolean(utils.flag(this, 'promise'));
      const error = pointAtMatcher(isAwaited ? utils.flag(this, 'error') : new Error(), matcher, isAwaited);
      const inlineSnapshot = args[0] && stripSnapshotIndentation(args[0]);
      snapshots.assert({ ...subject, isInline: true, inlineSnapshot, message: args[1], error });
    }
    utils.addMethod(Assertion.prototype, matcher, wrapAssertion(utils, matcher, match));
  }

  /** @this {object} @param {string} file @param {string} [message] */
  function toMatchFileSnapshot(file, message) {
    const subject = subjectOf(this, 'toMatchFileSnapshot');
    const checked = snapshots.assertRaw({ ...subject, message, rawSnapshot: { file } });
    return recordAsyncExpect(subject.test, checked, 'expect(actual).toMatchFileSnapshot(path)', new Error('resolves'));
  }
  utils.addMethod(Assertion.prototype, 'toMatchFileSnapshot', toMatchFileSnapshot);
}
