// The error that says why a test failed.
import { inspect } from '../assert/message.js';

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];

export class TestFailure extends Error {
  /** @param {any} cause What was thrown, or a sentence. @param {string} failureType */
  constructor(cause, failureType) {
    const message = cause?.message ?? cause;
    super(typeof message === 'string' ? message : inspect(message));
    this.code = 'ERR_TEST_FAILURE';
    this.failureType = failureType;
    this.cause = cause;
  }
}

/** @param {unknown} thrown @param {string} failureType */
export const asFailure = (thrown, failureType) =>
  thrown instanceof TestFailure ? thrown : new TestFailure(thrown, failureType);

/** @param {{ failureType: string }} failure */
export const isCancellation = ({ failureType }) => CANCELLATIONS.includes(failureType);
