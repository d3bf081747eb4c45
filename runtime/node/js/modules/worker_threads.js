import EventEmitter from 'node:events';
import { untransferable } from '../internal/clone.js';
import { unsupported } from '../internal/errors.js';
import { BroadcastChannel, MessageChannel, MessagePort, receiveMessageOnPort } from '../internal/messaging.js';
import { refusing } from '../net/classes.js';

const ADVICE = 'A script has one thread. Turn off the parallel mode, or use child_process.';

class Worker extends EventEmitter {
  constructor() {
    super();
    throw unsupported('A worker thread', ADVICE);
  }
}

const environment = new Map();

export default {
  ...refusing('worker_threads', 'moveMessagePortToContext postMessageToThread', ADVICE),
  isMainThread: true, threadId: 0, parentPort: null, workerData: null, resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  Worker, BroadcastChannel, MessageChannel, MessagePort, receiveMessageOnPort,
  markAsUntransferable: (/** @type {object} */ object) => void untransferable.add(object),
  getEnvironmentData: (/** @type {unknown} */ key) => environment.get(key),
  setEnvironmentData: (/** @type {unknown} */ key, /** @type {unknown} */ value) => void environment.set(key, value),
};
