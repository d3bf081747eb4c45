// Tests and suites: when each runs, and how it ends.
import host from '#host';
import { AsyncLocalStorage } from 'node:async_hooks';
import { invalidType } from '../internal/errors.js';
import { SuiteContext, TestContext } from './context.js';
import { asFailure, TestFailure } from './failure.js';
import { checkLimits, Hook, invoke, watchLimits } from './invoke.js';
import { ONLY_NEEDS_OPTION } from './options.js';

/**
 * @typedef {import('./invoke.js').Limits & { skip?: boolean | string, todo?: boolean | string, only?: boolean,
 *   concurrency?: number | boolean, plan?: number }} Options
 * @typedef {{ name?: unknown, fn?: Function, options: Options, isSuite?: boolean,
 *   site?: import('../assert/call-site.js').Site }} Definition
 * @typedef {{ isOnly: boolean, patterns: RegExp[], onEnd(test: Test): void }} Harness
 * @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind
 */

/** The test whose code is running. @type {AsyncLocalStorage<Test>} */
export const activeTest = new AsyncLocalStorage();

const LEFT_BEHIND = 'test did not finish before its parent and was cancelled';
/** Enough promise jobs for a subtest that waits for nothing to end, though its parent did not await it. */
const GRACE_JOBS = 12;

export class Test {
  /** @type {'waiting' | 'running' | 'ended'} */
  state = 'waiting';
  /** @type {Test[]} */
  children = [];
  /** @type {Record<HookKind, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {TestFailure | undefined} */
  failure;
  /** @type {AbortController | undefined} */
  controller;
  /** @type {import('./mock.js').MockTracker | undefined} */
  mocks;
  assertions = 0;
  duration = 0;
  unfinished = 0;
  #startedAt = 0;
  concurrency = 1;
  /** @type {import('./invoke.js').Limits} */
  limits = {};
  #running = 0;
  #next = 0;
  #isOpen = false;
  /** @type {unknown} */
  #built;
  /** Ends the wait for the code that is running now. */
  #interrupt = () => {};
  /** @type {(value: undefined) => void} */
  #resolve = () => {};

  /** @param {Harness} harness @param {Test | undefined} parent @param {Definition} definition */
  constructor(harness, parent, { name, fn, options, isSuite = false, site }) {
    checkLimits(options);
    const { concurrency } = options;
    if (
      concurrency !== undefined &&
      typeof concurrency !== 'boolean' &&
      !(Number.isInteger(concurrency) && concurrency > 0)
    ) {
      throw invalidType('options.concurrency', ['boolean', 'number'], concurrency);
    }
    this.harness = harness;
    this.parent = parent;
    this.fn = fn ?? (() => {});
    this.name = typeof name === 'string' && name ? name : fn?.name || '<anonymous>';
    this.site = site;
    this.isSuite = isSuite;
    this.concurrency = concurrency === true ? Infinity : Number(concurrency ?? parent?.concurrency) || 1;
    this.limits = { timeout: options.timeout ?? parent?.limits.timeout, signal: options.signal };
    this.plan = options.plan;
    this.todo = options.todo || undefined;
    /** @type {boolean} */
    this.runsOnlyMarked = harness.isOnly && (isSuite || !parent);
    this.skip = this.#filterReason(options) ?? (options.skip || undefined);
    if (options.only && !harness.isOnly) this.diagnostics.push(ONLY_NEEDS_OPTION);
    /** @type {object} */
    this.context = isSuite ? new SuiteContext(this) : new TestContext(this);
    /** @type {Promise<undefined>} */
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
  }

  /** From the outermost suite down to this. @returns {Test[]} */
  get lineage() {
    return this.parent ? [...this.parent.lineage, this] : [];
  }

  /** @param {Options} options */
  #filterReason({ only }) {
    const { isOnly, patterns } = this.harness;
    if (isOnly && this.parent?.runsOnlyMarked && !only) return "'only' option not set";
    if (!patterns.length || this.isSuite || !this.parent) return undefined;
    const isNamed = this.lineage.some(({ name }) => patterns.some((pattern) => name.search(pattern) >= 0));
    return isNamed ? undefined : 'test name does not match pattern';
  }

  /** @param {Definition} definition @returns {Promise<undefined>} */
  add(definition) {
    const isLate = this.state === 'ended' && this.parent !== undefined;
    const parent = (isLate && this.lineage[0].parent) || this;
    const child = new Test(this.harness, parent, definition);
    parent.children.push(child);
    parent.unfinished++;
    if (isLate)
      child.cancel(new TestFailure('test could not be started because its parent finished', 'parentAlreadyFinished'));
    else if (child.isSuite && !child.skip) child.#build();
    parent.#startChildren();
    // A suite's tests wait for its function to end, so that function must not wait for them.
    return parent.isSuite ? Promise.resolve(undefined) : child.ended;
  }

  /** @param {HookKind} kind @param {Function} fn @param {import('./invoke.js').Limits} [limits] */
  addHook(kind, fn, limits) {
    const hook = new Hook(fn, limits);
    this.hooks[kind].push(hook);
    if (kind === 'before' && this.#isUnderway) hook.runOnce(this.context).catch((thrown) => this.fail(thrown));
  }

  get #isUnderway() {
    return !this.parent || this.state === 'running';
  }

  #build() {
    try {
      const result = activeTest.run(this, () => this.fn.call(this.context, this.context));
      this.#built = Promise.resolve(result).catch((thrown) => this.fail(thrown));
    } catch (thrown) {
      this.fail(thrown);
    }
  }

  /** Lets the children run. */
  open() {
    this.#isOpen = true;
    this.#startChildren();
  }

  #startChildren() {
    while (this.#isOpen && this.#running < this.concurrency && this.#next < this.children.length) {
      const child = this.children[this.#next++];
      if (child.state !== 'waiting') continue;
      this.#running++;
      activeTest
        .run(child, () => child.#run())
        .then(() => {
          this.#running--;
          this.#startChildren();
        });
    }
  }

  /** The first failure stands. @param {unknown} thrown */
  fail(thrown, failureType = 'testCodeFailure') {
    this.failure ??= asFailure(thrown, failureType);
  }

  /** Fails without waiting for the running code, but still runs the hooks that clean up. @param {TestFailure} failure */
  stop(failure) {
    this.fail(failure);
    this.controller?.abort();
    this.#interrupt();
  }

  /** Fails and ends at once, with all below it. @param {TestFailure} failure */
  cancel(failure) {
    if (this.state === 'ended') return;
    this.stop(failure);
    this.#isOpen = false;
    for (const child of this.children) child.cancel(failure);
    this.#end();
  }

  /** @param {() => unknown} step @returns {Promise<void>} */
  #attempt(step) {
    return new Promise((resolve) => {
      this.#interrupt = resolve;
      /** @param {unknown} thrown */
      const fail = (thrown) => resolve(this.fail(thrown));
      try {
        Promise.resolve(step()).then(() => resolve(), fail);
      } catch (thrown) {
        fail(thrown);
      }
    });
  }

  async #run() {
    this.state = 'running';
    this.#startedAt = host.now();
    if (this.skip) return this.#end();
    const { context, isSuite } = this;
    const ancestors = this.lineage.flatMap(({ parent }) => parent ?? []);
    const around = isSuite ? [] : ancestors;
    const setUp = [
      ...(isSuite ? [() => this.#built] : []),
      ...ancestors.slice(-1).flatMap((parent) => parent.hooks.before.map((hook) => () => hook.runOnce(parent.context))),
      ...around.flatMap(({ hooks }) => hooks.beforeEach).map((hook) => () => hook.run(context)),
    ];
    for (const step of setUp) if (!this.failure) await this.#attempt(step);

    const unwatch = watchLimits(this.limits, (failure) => this.stop(failure));
    if (!this.failure) await this.#attempt(() => (isSuite ? this.#runSuite() : this.#runBody()));
    unwatch();
    this.#isOpen = false;
    for (let job = 0; job < GRACE_JOBS && this.#running; job++) await undefined;
    if (this.plan !== undefined && this.plan !== this.assertions) {
      this.fail(`plan expected ${this.plan} assertions but received ${this.assertions}`);
    }

    const tearDown = [...around.reverse().flatMap(({ hooks }) => hooks.afterEach), ...this.hooks.after];
    for (const hook of tearDown) await this.#attempt(() => hook.run(context));
    this.#end();
  }

  #runBody() {
    this.open();
    return invoke(this.fn, this.context);
  }

  async #runSuite() {
    for (const hook of this.hooks.before) await hook.runOnce(this.context);
    if (this.failure) return;
    this.open();
    for (const child of this.children) await child.ended;
  }

  #end() {
    if (this.state === 'ended') return;
    if (this.state === 'running') this.duration = host.now() - this.#startedAt;
    for (const child of this.children) {
      if (child.state !== 'ended') child.cancel(new TestFailure(LEFT_BEHIND, 'cancelledByParent'));
    }
    const failed = this.children.filter(({ failure, todo }) => failure && !todo).length;
    if (failed) this.fail(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed');
    this.state = 'ended';
    this.mocks?.reset();
    this.controller?.abort();
    if (this.parent) this.parent.unfinished--;
    this.harness.onEnd(this);
    this.#resolve(undefined);
  }
}
