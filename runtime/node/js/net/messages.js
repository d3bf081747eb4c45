// HTTP's messages. A response can be written to any stream, which is how tools call a handler without a server.
import stream from 'node:stream';
import { isToken } from '../fetch/headers.js';
import { nodeError } from '../internal/errors.js';
import { oldStyleClass, tuning } from './classes.js';
import { STATUS_CODES } from './registry.js';

/** @param {unknown} name */
export function validateHeaderName(name, label = 'Header name') {
  if (typeof name === 'string' && isToken(name)) return;
  throw nodeError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`);
}

/** @param {string} name @param {unknown} value */
export function validateHeaderValue(name, value) {
  if (value === undefined)
    throw nodeError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`);
  if (/[^\t -~\x80-\xff]/.test(`${value}`))
    throw nodeError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
}

const HEADERS = Symbol('headers');
const HEAD_WRITTEN = Symbol('head written');
const connection = {
  get() {
    return Reflect.get(this, 'socket');
  },
  set(/** @type {unknown} */ socket) {
    Reflect.set(this, 'socket', socket);
  },
};

export const IncomingMessage = oldStyleClass(
  'IncomingMessage',
  stream.Readable,
  function (socket) {
    stream.Readable.call(this);
    Object.assign(this, {
      socket,
      httpVersionMajor: 1,
      httpVersionMinor: 1,
      httpVersion: '1.1',
      complete: false,
      aborted: false,
      headers: {},
      rawHeaders: [],
      trailers: {},
      rawTrailers: [],
      url: '',
      method: null,
      statusCode: null,
      statusMessage: null,
    });
  },
  tuning('_read setTimeout'),
);

/** @param {any} message @param {string} action */
function requireUnsent(message, action) {
  if (message._header)
    throw nodeError(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);
}

/** A pair for each value, with the name as it was given. @param {any} message @returns {[string, string][]} */
export const headerPairs = (message) =>
  [...message[HEADERS].values()].flatMap(([name, value]) => [value].flat().map((one) => [name, `${one}`]));

/** @param {any} message @param {string} firstLine */
export function storeHead(message, firstLine) {
  message._header = [firstLine, ...headerPairs(message).map((pair) => pair.join(': ')), '', ''].join('\r\n');
}

/** Takes an object, a list of pairs, or names and values in turn. @param {any} message @param {any} headers */
export function addHeaders(message, headers) {
  if (!Array.isArray(headers))
    for (const [name, value] of Object.entries(headers ?? {})) message.setHeader(name, value);
  else {
    const flat = Array.isArray(headers[0]) ? headers.flat() : headers;
    for (let at = 0; at < flat.length; at += 2) message.removeHeader(flat[at]);
    for (let at = 0; at < flat.length; at += 2) message.appendHeader(flat[at], flat[at + 1]);
  }
}

export const OutgoingMessage = oldStyleClass(
  'OutgoingMessage',
  stream.Writable,
  function () {
    stream.Writable.call(this, { autoDestroy: false });
    Object.assign(this, { [HEADERS]: new Map(), _header: null, socket: null, finished: false });
  },
  {
    ...tuning('setTimeout'),
    get headersSent() {
      return Boolean(this._header);
    },
    /** @param {string} name @param {unknown} value */
    setHeader(name, value) {
      requireUnsent(this, 'set');
      validateHeaderName(name);
      validateHeaderValue(name, value);
      this[HEADERS].set(name.toLowerCase(), [name, value]);
      return this;
    },
    /** @param {Iterable<[string, unknown]>} headers */
    setHeaders(headers) {
      addHeaders(this, [...headers]);
      return this;
    },
    /** @param {string} name @param {unknown} value */
    appendHeader(name, value) {
      return this.setHeader(name, this.hasHeader(name) ? [this.getHeader(name), value].flat() : value);
    },
    /** @param {string} name */
    removeHeader(name) {
      requireUnsent(this, 'remove');
      this[HEADERS].delete(name.toLowerCase());
    },
    getHeader(/** @type {string} */ name) {
      return this[HEADERS].get(name.toLowerCase())?.[1];
    },
    hasHeader(/** @type {string} */ name) {
      return this[HEADERS].has(name.toLowerCase());
    },
    getHeaderNames() {
      return [...this[HEADERS].keys()];
    },
    getRawHeaderNames() {
      return Array.from(this[HEADERS].values(), ([name]) => name);
    },
    getHeaders() {
      return { __proto__: null, ...Object.fromEntries(Array.from(this[HEADERS], ([key, [, value]]) => [key, value])) };
    },
    flushHeaders() {
      if (!this._header) this._implicitHeader();
    },
    /** @param {unknown[]} args */
    write(...args) {
      if (!this._header) this._implicitHeader();
      return Reflect.apply(stream.Writable.prototype.write, this, args);
    },
    /** @param {unknown[]} args */
    end(...args) {
      if (!this._header) this._implicitHeader();
      this.finished = true;
      return Reflect.apply(stream.Writable.prototype.end, this, args);
    },
  },
);
for (const Class of [IncomingMessage, OutgoingMessage])
  Object.defineProperty(Class.prototype, 'connection', { ...connection, configurable: true });

/** Waits, as Node does, until the response has somewhere to go. @param {any} response @param {Uint8Array | undefined} chunk @param {() => void} done */
function sendToSocket(response, chunk, done) {
  if (!response.socket) return void response.once('socket', () => sendToSocket(response, chunk, done));
  if (!response[HEAD_WRITTEN]) response.socket.write(response._header, 'latin1');
  response[HEAD_WRITTEN] = true;
  const hasBody = response.req?.method !== 'HEAD' && response.statusCode !== 204 && response.statusCode !== 304;
  if (chunk && hasBody) response.socket.write(chunk);
  return done();
}

export const ServerResponse = oldStyleClass(
  'ServerResponse',
  OutgoingMessage,
  function (req) {
    OutgoingMessage.call(this);
    this.req = req;
  },
  {
    statusCode: 200,
    statusMessage: undefined,
    /** @param {number} status @param {unknown} [reason] @param {unknown} [headers] */
    writeHead(status, reason, headers) {
      requireUnsent(this, 'write');
      if (!(status >= 100 && status <= 999))
        throw nodeError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`);
      this.statusCode = status | 0;
      this.statusMessage =
        typeof reason === 'string' ? reason : this.statusMessage || STATUS_CODES[status] || 'unknown';
      addHeaders(this, typeof reason === 'string' ? headers : (headers ?? reason));
      storeHead(this, `HTTP/1.1 ${this.statusCode} ${this.statusMessage}`);
      return this;
    },
    _implicitHeader() {
      this.writeHead(this.statusCode);
    },
    /** @param {unknown} socket */
    assignSocket(socket) {
      this.emit('socket', (this.socket = socket));
    },
    detachSocket() {
      this.socket = null;
    },
    /** @param {Uint8Array} chunk @param {string} _encoding @param {() => void} done */
    _write(chunk, _encoding, done) {
      sendToSocket(this, chunk, done);
    },
    /** @param {() => void} done */
    _final(done) {
      sendToSocket(this, undefined, done);
    },
  },
);
