// What the function of a test or a suite is given.
import host from '#host';
import { callSite } from '../assert/call-site.js';
import { invalidType, nodeError } from '../internal/errors.js';
import { MockTracker } from './mock.js';
import { ONLY_NEEDS_OPTION } from './options.js';

/** @typedef {import('./tree.js').Test} Test @typedef {import('./invoke.js').Limits} Limits */

/** Reads `[name][, options][, fn]`. @param {any[]} args @returns {import('./tree.js').Definition} */
export function define(args) {
  const fn = args.find((arg) => typeof arg === 'function');
  const options = args.find((arg) => typeof arg === 'object' && arg !== null) ?? {};
  return { name: args[0], fn, options, site: callSite() };
}

export class SuiteContext {
  #test;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
  }

  get signal() {
    const controller = (this.#test.controller ??= new AbortController());
    if (this.#test.state === 'ended') controller.abort();
    return controller.signal;
  }

  get name() {
    return this.#test.name;
  }

  get fullName() {
    return this.#test.lineage.map(({ name }) => name).join(' > ');
  }
}

export class TestContext extends SuiteContext {
  #test;
  /** @type {Record<string, Function> | undefined} */
  #assert;

  /** @param {Test} test */
  constructor(test) {
    super(test);
    this.#test = test;
  }

  get error() {
    return this.#test.failure ?? null;
  }

  get passed() {
    return !this.#test.failure;
  }

  get mock() {
    return (this.#test.mocks ??= new MockTracker());
  }

  /** The assertions, counted towards the plan. */
  get assert() {
    return (this.#assert ??= Object.fromEntries(
      Object.entries(host.builtin('assert'))
        .filter(([name]) => !['AssertionError', 'CallTracker', 'strict'].includes(name))
        .map(([name, assertion]) => [
          name,
          /** @param {unknown[]} args */
          (...args) => {
            this.#test.assertions++;
            return assertion(...args);
          },
        ]),
    ));
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#test.diagnostics.push(String(message));
  }

  /** @param {number} count */
  plan(count) {
    if (this.#test.plan !== undefined) throw nodeError(Error, 'ERR_TEST_FAILURE', 'cannot set plan more than once');
    if (!Number.isInteger(count) || count < 0) throw invalidType('count', 'number', count);
    this.#test.plan = count;
  }

  /** @param {unknown} isOn */
  runOnly(isOn) {
    this.#test.runsOnlyMarked = Boolean(isOn);
    if (isOn && !this.#test.harness.isOnly) this.diagnostic(ONLY_NEEDS_OPTION);
  }

  /** @param {string} [reason] */
  skip(reason) {
    this.#test.skip = reason || true;
  }

  /** @param {string} [reason] */
  todo(reason) {
    this.#test.todo = reason || true;
  }

  /** @param {unknown[]} args */
  test(...args) {
    this.#test.assertions++;
    return this.#test.add(define(args));
  }

  /** @param {Function} fn @param {Limits} [limits] */
  before(fn, limits) {
    this.#test.addHook('before', fn, limits);
  }

  /** @param {Function} fn @param {Limits} [limits] */
  after(fn, limits) {
    this.#test.addHook('after', fn, limits);
  }

  /** @param {Function} fn @param {Limits} [limits] */
  beforeEach(fn, limits) {
    this.#test.addHook('beforeEach', fn, limits);
  }

  /** @param {Function} fn @param {Limits} [limits] */
  afterEach(fn, limits) {
    this.#test.addHook('afterEach', fn, limits);
  }
}
