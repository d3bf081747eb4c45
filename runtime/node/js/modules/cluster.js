import EventEmitter from 'node:events';
import { NO_SERVER, refusing } from '../net/classes.js';

const settings = {};
const setupPrimary = (/** @type {object} */ changes) => void Object.assign(settings, changes);

export default Object.assign(new EventEmitter(), refusing('cluster', 'fork', NO_SERVER), {
  isPrimary: true, isMaster: true, isWorker: false, workers: {}, SCHED_NONE: 1, SCHED_RR: 2, schedulingPolicy: 2,
  settings, setupPrimary, setupMaster: setupPrimary,
  Worker: class Worker extends EventEmitter {},
  disconnect: (/** @type {Function=} */ callback) => callback && process.nextTick(callback),
});
