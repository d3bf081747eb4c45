import EventEmitter from 'node:events';
import stream from 'node:stream';
import { nodeError, unsupported } from '../internal/errors.js';
import { BlockList, SocketAddress, isIP, isIPv4, isIPv6 } from '../net/addresses.js';
import { NO_SERVER, NO_SOCKET, oldStyleClass, refusing, tuning } from '../net/classes.js';

const Socket = oldStyleClass(
  'Socket',
  stream.Duplex,
  function (options) {
    if (options?.fd !== undefined)
      throw unsupported('A socket on a descriptor', 'Use fs.createReadStream or fs.createWriteStream.');
    stream.Duplex.call(this, { allowHalfOpen: false, ...options });
    this.connecting = false;
  },
  {
    ...tuning('setTimeout setNoDelay setKeepAlive ref unref _read'),
    pending: true,
    address: () => ({}),
    connect() {
      return this.destroy(unsupported('A network connection', NO_SOCKET));
    },
    destroySoon() {
      this.end(() => this.destroy());
    },
    /** @param {unknown} _chunk @param {string} _encoding @param {Function} done */
    _write(_chunk, _encoding, done) {
      done(nodeError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
    },
  },
);

const Server = oldStyleClass(
  'Server',
  EventEmitter,
  function (...args) {
    EventEmitter.call(this);
    if (typeof args.at(-1) === 'function') this.on('connection', args.at(-1));
  },
  {
    ...tuning('ref unref'),
    ...refusing('server', 'listen', NO_SERVER),
    listening: false,
    address: () => null,
    /** @param {Function} callback */
    getConnections(callback) {
      process.nextTick(callback, null, 0);
    },
    /** @param {Function} [callback] */
    close(callback) {
      if (callback)
        this.once('close', () => callback(nodeError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')));
      process.nextTick(() => this.emit('close'));
      return this;
    },
  },
);

const connect = () => new Socket().connect();
const autoSelection = { isOn: true, timeout: 250 };

export default {
  BlockList,
  SocketAddress,
  Server,
  Socket,
  Stream: Socket,
  connect,
  createConnection: connect,
  isIP,
  isIPv4,
  isIPv6,
  createServer: (/** @type {unknown[]} */ ...args) => new Server(...args),
  getDefaultAutoSelectFamily: () => autoSelection.isOn,
  setDefaultAutoSelectFamily: (/** @type {boolean} */ isOn) => void (autoSelection.isOn = isOn),
  getDefaultAutoSelectFamilyAttemptTimeout: () => autoSelection.timeout,
  setDefaultAutoSelectFamilyAttemptTimeout: (/** @type {number} */ ms) => void (autoSelection.timeout = ms),
};
