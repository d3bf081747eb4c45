// `http.request`, sent whole through the `fetch` operation once it has been ended.
import host from '#host';
import EventEmitter from 'node:events';
import net from 'node:net';
import timers from 'node:timers';
import { AbortError, nodeError, unsupported } from '../internal/errors.js';
import { isUrl } from '../internal/file-url.js';
import { request as start } from '../internal/loop.js';
import { concatenate } from '../web/interface.js';
import { NO_SOCKET, oldStyleClass, tuning } from './classes.js';
import {
  IncomingMessage,
  OutgoingMessage,
  addHeaders,
  headerPairs,
  storeHead,
  validateHeaderName,
} from './messages.js';

/** The browser pools connections itself, so an agent only holds its settings. */
export const Agent = oldStyleClass(
  'Agent',
  EventEmitter,
  function (options = {}) {
    EventEmitter.call(this);
    const { keepAlive = false, maxSockets = Infinity, maxFreeSockets = 256 } = options;
    Object.assign(this, {
      options: { ...options },
      keepAlive,
      maxSockets,
      maxFreeSockets,
      requests: {},
      sockets: {},
      freeSockets: {},
    });
    Object.assign(this, { defaultPort: 80, protocol: 'http:' });
  },
  {
    ...tuning('destroy'),
    createConnection: net.createConnection,
    getName: ({ host: name = 'localhost', port = '', localAddress = '' } = {}) => `${name}:${port}:${localAddress}`,
    addRequest() {
      throw unsupported('agent.addRequest', NO_SOCKET);
    },
  },
);
Agent.defaultMaxSockets = Infinity;

/** Reads `(url, options, callback)`, any of which may be left out. @param {any[]} args @returns {[any, Function | undefined]} */
function readArguments(args) {
  const { urlToHttpOptions } = host.builtin('url');
  const parts = args.map((arg) => (typeof arg === 'string' || isUrl(arg) ? urlToHttpOptions(new URL(arg)) : arg));
  return [
    Object.assign({}, ...parts.filter((part) => typeof part === 'object')),
    parts.find((part) => typeof part === 'function'),
  ];
}

/** What the request asks for that only a real socket could give. @param {any} request @param {any} options */
function socketFeature(request, options) {
  const all = { ...options.agent?.options, ...options };
  const option = ['socketPath', 'createConnection', 'localAddress', 'ca', 'cert', 'pfx'].find((name) => all[name]);
  if (option) return `The request option "${option}"`;
  if (options.agent && options.agent.addRequest !== Agent.prototype.addRequest)
    return 'An agent that makes its own connections';
  return request.method === 'CONNECT' || request.hasHeader('upgrade') ? 'A tunnel or WebSocket' : undefined;
}

/** @param {any} request @param {ReturnType<import('#host').Operations['fetch']>} reply */
function toResponse(request, { status, reason, headers, body }) {
  const response = Object.assign(new IncomingMessage(request.socket), {
    statusCode: status,
    statusMessage: reason,
    req: request,
    complete: true,
  });
  // The browser has already unpacked the body.
  const wasPacked = headers.some(([name]) => /^content-encoding$/i.test(name));
  for (const [name, value] of headers) {
    const key = name.toLowerCase();
    if (wasPacked && /^content-(encoding|length)$/.test(key)) continue;
    const earlier = Object.hasOwn(response.headers, key) ? [response.headers[key]].flat() : [];
    response.headers[key] = key === 'set-cookie' ? [...earlier, value] : [...earlier, value].join(', ');
    response.rawHeaders.push(name, value);
  }
  response.push(body);
  response.push(null);
  return response.on('close', () => request.destroy());
}

const STATE = Symbol('state');

export const ClientRequest = oldStyleClass(
  'ClientRequest',
  OutgoingMessage,
  function (...args) {
    OutgoingMessage.call(this);
    const [options, callback] = readArguments(args);
    const expected = options._defaultAgent?.protocol ?? 'http:';
    const protocol = options.protocol || expected;
    if (protocol !== expected)
      throw nodeError(
        TypeError,
        'ERR_INVALID_PROTOCOL',
        `Protocol "${protocol}" not supported. Expected "${expected}"`,
      );
    const [method, path, name] = [
      options.method || 'GET',
      options.path || '/',
      options.hostname || options.host || 'localhost',
    ];
    validateHeaderName(method, 'Method');
    if (/[^!-\xff]/.test(path))
      throw nodeError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
    const origin = `${protocol}//${net.isIPv6(name) ? `[${name}]` : name}${options.port ? `:${options.port}` : ''}`;
    Object.assign(this, {
      method: method.toUpperCase(),
      path,
      host: name,
      protocol,
      agent: options.agent,
      aborted: false,
      res: null,
    });
    this.socket = new net.Socket();
    this[STATE] = { origin, options, chunks: [] };
    addHeaders(this, options.headers);
    if (options.auth && !this.hasHeader('authorization')) {
      this.setHeader('Authorization', `Basic ${host.decode(host.encode(options.auth, 'utf8'), 'base64')}`);
    }
    if (callback) this.once('response', callback);
    if (options.timeout) this.setTimeout(options.timeout);
    const abort = () => this.destroy(new AbortError(undefined, { cause: options.signal.reason }));
    if (options.signal?.aborted) abort();
    else options.signal?.addEventListener('abort', abort, { once: true });
    process.nextTick(() => this.emit('socket', this.socket));
  },
  {
    ...tuning('setNoDelay setSocketKeepAlive'),
    _implicitHeader() {
      storeHead(this, `${this.method} ${this.path} HTTP/1.1`);
    },
    /** @param {number} ms @param {Function} [callback] */
    setTimeout(ms, callback) {
      if (callback) this.once('timeout', callback);
      timers.clearTimeout(this[STATE].timer);
      if (ms) this[STATE].timer = timers.setTimeout(() => this.emit('timeout'), ms).unref();
      return this;
    },
    abort() {
      this.aborted = true;
      process.nextTick(() => this.emit('abort'));
      this.destroy();
    },
    /** @param {Uint8Array} chunk @param {string} _encoding @param {Function} done */
    _write(chunk, _encoding, done) {
      this[STATE].chunks.push(chunk);
      done();
    },
    /** @param {Function} done */
    _final(done) {
      const { origin, options, chunks } = this[STATE];
      const feature = this.path.startsWith('/') ? socketFeature(this, options) : 'A request through a proxy';
      if (feature) return void this.destroy(unsupported(feature, NO_SOCKET));
      const headers = headerPairs(this).filter(
        ([name]) => !/^(host|connection|content-length|transfer-encoding)$/i.test(name),
      );
      this[STATE].operation = start(
        'fetch',
        [this.method, origin + this.path, headers, concatenate(chunks), false],
        (error, reply) => {
          timers.clearTimeout(this[STATE].timer);
          if (error || this.destroyed) return void this.destroy(error);
          this.res = toResponse(this, reply);
          return this.emit('response', this.res) || this.res.resume();
        },
      );
      return done();
    },
    /** @param {Error | null} error @param {Function} done */
    _destroy(error, done) {
      timers.clearTimeout(this[STATE].timer);
      this[STATE].operation?.unref();
      done(error ?? (this.res ? null : nodeError(Error, 'ECONNRESET', 'socket hang up')));
    },
  },
);
