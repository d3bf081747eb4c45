import host from '#host';
import { define } from '../test/context.js';
import { Harness } from '../test/harness.js';
import { MockTracker } from '../test/mock.js';
import { activeTest } from '../test/tree.js';

/** Made by the first test or hook, so that a script which only mocks prints no report. @type {Harness | undefined} */
let harness;
const parent = () => activeTest.getStore() ?? (harness ??= new Harness()).root;

/** @param {boolean} isSuite */
function definer(isSuite) {
  /** @param {import('../test/tree.js').Options} forced */
  const withOptions = (forced) => (/** @type {unknown[]} */ ...args) => {
    const definition = define(args);
    return parent().add({ ...definition, isSuite, options: { ...definition.options, ...forced } });
  };
  const [skip, todo, only] = ['skip', 'todo', 'only'].map((option) => withOptions({ [option]: true }));
  return Object.assign(withOptions({}), { skip, todo, only });
}

/** @param {import('../test/tree.js').HookKind} kind
 * @returns {(fn: Function, limits?: import('../test/invoke.js').Limits) => void} */
const hook = (kind) => (fn, limits) => parent().addHook(kind, fn, limits);

const test = definer(false);
const suite = definer(true);

export default Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  it: test,
  run: (/** @type {object} */ options) => host.builtin('internal/test-cli').run(options),
  suite,
  test,
  mock: new MockTracker(),
});
