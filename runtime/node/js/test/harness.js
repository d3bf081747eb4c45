// The root of this process's tests: it reports them in order, and decides the exit status.
import { relative } from 'node:path';
import { setImmediate } from 'node:timers';
import { inspect } from '../assert/message.js';
import { openReport, Tally } from '../internal/test-report.js';
import { asFailure, TestFailure } from './failure.js';
import { optionsFromEnvironment, readOptions } from './options.js';
import { activeTest, Test } from './tree.js';
import { reportToParent } from './wire.js';

const defer = setImmediate;
const NEVER_SETTLED = 'Promise resolution is still pending but the event loop has already resolved';
const EXITED_EARLY = 'the process exited before the test finished';

export class Harness {
  #options = readOptions([...optionsFromEnvironment(), ...process.execArgv]);
  isOnly = this.#options.isOnly;
  patterns = this.#options.patterns;
  root = new Test(this, undefined, { name: '<root>', options: {} });
  #report = process.env.NODE_TEST_CONTEXT ? reportToParent() : openReport(this.#options);
  #tally = new Tally();
  /** For each test whose report has begun, how many of its children are reported. @type {Map<Test, number>} */
  #reported = new Map([[this.root, 0]]);
  /** @type {import('../internal/test-report.js').TestEvent[]} */
  #unsent = [];
  #hasStrayError = false;
  #isCleaningUp = false;
  #isClosed = false;

  constructor() {
    process.on('uncaughtException', (error) => this.#onStrayError(error, 'uncaughtException'));
    process.on('unhandledRejection', (error) => this.#onStrayError(error, 'unhandledRejection'));
    process.on('beforeExit', () => this.#onIdle());
    process.on('exit', (status) => {
      this.#close(EXITED_EARLY);
      if (!status && (this.#hasStrayError || this.#tally.hasFailed)) process.exitCode = 1;
    });
    Promise.resolve().then(() => this.root.open());
  }

  /** @param {string} type @param {object} data */
  #emit(type, data) {
    const event = { type: `test:${type}`, data };
    this.#tally.count(event);
    if (this.#unsent.push(event) === 1) defer(() => this.#flush());
  }

  #flush() {
    this.#report.write(this.#unsent.splice(0));
  }

  /** @param {Test} test */
  onEnd(test) {
    this.#reportChildren(this.root, 0);
    if (test.parent === this.root) process.nextTick(() => this.root.unfinished || this.#cleanUp());
  }

  /** Reports as far as the tests have ended, in the order of their definition.
   * @param {Test} parent @param {number} nesting */
  #reportChildren(parent, nesting) {
    for (let index = this.#reported.get(parent) ?? 0; index < parent.children.length; index++) {
      const test = parent.children[index];
      if (test.state === 'waiting' && !test.children.some(({ state }) => state === 'ended')) return;
      const { name, site, skip, todo, failure, children } = test;
      if (!this.#reported.has(test)) {
        this.#reported.set(test, 0);
        this.#emit('start', { name, nesting, ...site });
      }
      this.#reportChildren(test, nesting + 1);
      if (test.state !== 'ended') return;
      if (children.length) this.#emit('plan', { nesting: nesting + 1, count: children.length, ...site });
      const details = {
        duration_ms: Number(test.duration.toFixed(6)),
        type: test.isSuite ? 'suite' : undefined,
        error: failure,
      };
      const directive = skip ? { skip } : todo && { todo };
      this.#emit(failure ? 'fail' : 'pass', { name, nesting, testNumber: index + 1, details, ...site, ...directive });
      for (const message of test.diagnostics) this.#emit('diagnostic', { nesting, message, ...site });
      this.#reported.set(parent, index + 1);
    }
  }

  /** @param {unknown} error @param {string} event */
  #onStrayError(error, event) {
    const test = activeTest.getStore();
    if (test && test.state !== 'ended') return test.stop(asFailure(error, event));
    const place = test?.site ? ` at ${relative('', test.site.file)}:${test.site.line}:${test.site.column}` : '';
    const text = error instanceof Error ? `"${error}"` : inspect(error);
    const message = test
      ? `Error: Test "${test.name}"${place} generated asynchronous activity after the test ended. This activity created the error ${text} and would have caused the test to fail, but instead triggered an ${event} event.`
      : `Error: An ${event} event came from outside any test: ${inspect(error)}`;
    this.#hasStrayError = true;
    if (this.#isClosed) process.stderr.write(`${message}\n`);
    else this.root.diagnostics.push(message);
  }

  async #cleanUp() {
    const { hooks, context } = this.root;
    if (this.#isCleaningUp) return;
    this.#isCleaningUp = true;
    for (let hook; (hook = hooks.after.shift());) {
      await hook.run(context).catch((thrown) => this.root.fail(thrown));
    }
    this.#isCleaningUp = false;
    if (this.#options.forcesExit) defer(() => this.root.unfinished || process.exit());
  }

  #onIdle() {
    this.#cancelAll(NEVER_SETTLED);
    if (this.#isCleaningUp || !this.root.hooks.after.length) return this.#close(NEVER_SETTLED);
    defer(() => this.#cleanUp());
  }

  /** @param {string} reason */
  #cancelAll(reason) {
    const failure = new TestFailure(reason, reason === EXITED_EARLY ? 'testCodeFailure' : 'cancelledByParent');
    for (const test of this.root.children) test.cancel(failure);
  }

  /** @param {string} reason Why what has not ended never will. */
  #close(reason) {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#cancelAll(reason);
    const { root } = this;
    if (this.#isCleaningUp) root.fail(reason, 'hookFailed');
    if (root.failure) {
      this.#hasStrayError = true;
      root.diagnostics.push(`Error: A hook outside any suite failed: ${inspect(root.failure.cause)}`);
    }
    for (const message of root.diagnostics) this.#emit('diagnostic', { nesting: 0, message });
    if (!process.env.NODE_TEST_CONTEXT) this.#unsent.push(...this.#tally.summary());
    this.#flush();
    this.#report.end();
  }
}
