import EventEmitter from 'node:events';
import { NO_SOCKET, oldStyleClass, refusing, tuning } from '../net/classes.js';

const Socket = oldStyleClass('Socket', EventEmitter, function (options) {
  EventEmitter.call(this);
  this.type = options?.type ?? options;
}, {
  ...tuning('ref unref'),
  ...refusing('socket', 'bind connect send address addMembership setBroadcast', NO_SOCKET),
  /** @param {Function} [callback] */
  close(callback) {
    if (callback) this.once('close', callback);
    process.nextTick(() => this.emit('close'));
    return this;
  },
});

export default { Socket, createSocket: (/** @type {unknown} */ options) => new Socket(options) };
