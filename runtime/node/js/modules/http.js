import net from 'node:net';
import { oldStyleClass, tuning } from '../net/classes.js';
import { Agent, ClientRequest } from '../net/client.js';
import {
  IncomingMessage,
  OutgoingMessage,
  ServerResponse,
  validateHeaderName,
  validateHeaderValue,
} from '../net/messages.js';
import { METHODS, STATUS_CODES } from '../net/registry.js';

const Server = oldStyleClass(
  'Server',
  net.Server,
  function (...args) {
    net.Server.call(this);
    const handler = args.find((arg) => typeof arg === 'function');
    if (handler) this.on('request', handler);
  },
  tuning('setTimeout closeAllConnections closeIdleConnections'),
);

export default {
  METHODS,
  STATUS_CODES,
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  validateHeaderName,
  validateHeaderValue,
  createServer: (/** @type {unknown[]} */ ...args) => new Server(...args),
  request: (/** @type {unknown[]} */ ...args) => new ClientRequest(...args),
  get: (/** @type {unknown[]} */ ...args) => new ClientRequest(...args).end(),
  globalAgent: new Agent({ keepAlive: true }),
  maxHeaderSize: 16384,
};
