// `expect`, put together from Vitest's matchers.
import * as matchers from '@vitest/expect';
import { getCurrentTest, onTestFinished } from '@vitest/runner';
import { addSerializer } from '@vitest/snapshot';
import { snapshotMatchers } from './snapshots.js';
import { retry } from './waiting.js';

const { chai, getState, setState } = matchers;
const { JestExtend, JestChaiExpect, ChaiStyleAssertions, JestAsymmetricMatchers } = matchers;
for (const plugin of [JestExtend, JestChaiExpect, ChaiStyleAssertions, snapshotMatchers, JestAsymmetricMatchers])
  chai.use(plugin);

/** The state in which each test starts. */
export const NO_ASSERTIONS = { assertionCalls: 0, isExpectingAssertions: false, expectedAssertionsNumber: null };

/** @param {any} expect @param {() => unknown} read @param {object} patience @param {string[]} [path] Such as `not`, `toBe`.
 * @returns {unknown} */
function poll(expect, read, patience, path = []) {
  return new Proxy(() => {}, {
    get: (_, name) => poll(expect, read, patience, [...path, String(name)]),
    apply(_, __, args) {
      const { assertionCalls } = getState(expect);
      const attempt = async () => {
        const value = await read();
        setState({ assertionCalls }, expect);
        const assertion = path.slice(0, -1).reduce((chain, name) => chain[name], expect(value));
        assertion[path[path.length - 1]](...args);
      };
      /** @type {Promise<unknown> | undefined} */
      let polling;
      onTestFinished(() => {
        if (!polling) throw new Error(`expect.poll(…).${path.join('.')}() was not awaited, so it checked nothing`);
      });
      return {
        then: (/** @type {any[]} */ ...handlers) =>
          (polling ??= retry(attempt, patience, 'expect.poll')).then(...handlers),
      };
    },
  });
}

/** @param {Record<string, any>} settings @param {import('@vitest/runner').Test} [test] The one that it is bound to. */
export function createExpect(settings, test) {
  /** @type {any} */
  const expect = (/** @type {unknown} */ value, /** @type {string} */ message) => {
    setState({ assertionCalls: getState(expect).assertionCalls + 1 }, expect);
    const assertion = /** @type {any} */ (chai.expect(value, message));
    const owner = test ?? getCurrentTest();
    return owner ? assertion.withTest(owner) : assertion;
  };
  const shared = Reflect.get(globalThis, matchers.GLOBAL_EXPECT);
  setState({ ...(shared && getState(shared)), ...NO_ASSERTIONS }, expect);
  Object.assign(expect, chai.expect, Reflect.get(globalThis, matchers.ASYMMETRIC_MATCHERS_OBJECT), {
    assert: chai.assert,
    getState: () => getState(expect),
    setState: (/** @type {object} */ state) => setState(state, expect),
    extend: (/** @type {object} */ added) => /** @type {any} */ (chai.expect).extend(expect, added),
    addEqualityTesters: matchers.addCustomEqualityTesters,
    addSnapshotSerializer: addSerializer,
    soft: (/** @type {unknown[]} */ ...args) => expect(...args).withContext({ soft: true }),
    poll: (/** @type {() => unknown} */ read, patience = {}) =>
      poll(expect, read, { ...settings.expect?.poll, ...patience }),
    unreachable: (message = '') => chai.assert.fail(`expected${message && ` "${message}"`} not to be reached`),
    assertions: (/** @type {number} */ count) => setState({ expectedAssertionsNumber: count }, expect),
    hasAssertions: () => setState({ isExpectingAssertions: true }, expect),
  });
  expect.extend(matchers.customMatchers);
  return expect;
}

/** Throws if a test made other than the assertions that it promised. @param {any[]} expects @param {boolean} needsOne */
export function checkAssertionCount(expects, needsOne) {
  const states = expects.map((expect) => getState(expect));
  for (const { assertionCalls: made, expectedAssertionsNumber: promised } of states) {
    if (promised !== null && made !== promised)
      throw new Error(`expected number of assertions to be ${promised}, but got ${made}`);
  }
  if (
    (needsOne || states.some((state) => state.isExpectingAssertions)) &&
    states.every((state) => !state.assertionCalls)
  ) {
    throw new Error('expected any number of assertion, but got none');
  }
}
