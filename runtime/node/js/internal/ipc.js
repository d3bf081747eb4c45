// Messages between a process and the child that it forked: one line each, over a pipe that goes both ways.
import host from '#host';
import { StringDecoder } from 'node:string_decoder';
import { invalidType, nodeError, unsupported } from './errors.js';
import { request } from './loop.js';
import { streamError } from './system-errors.js';

/** @typedef {(bytes: Uint8Array, done: (error?: { code: string }) => void) => void} Writer */

/** @type {Pick<JSON, 'parse' | 'stringify'>} */
const ADVANCED = {
  stringify: (/** @type {unknown} */ message) => host.builtin('v8').serialize(message).toString('base64'),
  parse: (line) => host.builtin('v8').deserialize(Buffer.from(line, 'base64')),
};

/**
 * Gives `target` its `send`, `disconnect` and events.
 * @param {any} target @param {number} descriptor @param {unknown} serialization @param {Writer} write
 * @param {() => void} onClosed
 */
function openChannel(target, descriptor, serialization, write, onClosed) {
  const format = serialization === 'advanced' ? ADVANCED : JSON;
  const decoder = new StringDecoder();
  /** @type {unknown[]} */
  const unheard = [];
  /** @type {{ ref(): void, unref(): void }} */
  let reading;
  let partial = '';
  let unsent = 0;
  let isReferenced = true;
  let isClosed = false;

  function deliver() {
    if (target.listenerCount('message'))
      for (const message of unheard.splice(0)) target.emit('message', message, undefined);
  }

  function close() {
    if (isClosed) return;
    isClosed = true;
    target.connected = false;
    target.channel = null;
    reading.unref();
    host.call('closeStream', descriptor);
    process.nextTick(() => {
      target.emit('disconnect');
      onClosed();
    });
  }

  function read() {
    reading = request('readStream', [descriptor], (error, bytes) => {
      if (isClosed || error || !bytes.length) return close();
      read();
      const lines = decoder.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).split('\n');
      lines[0] = partial + lines[0];
      partial = String(lines.pop());
      for (const line of lines) unheard.push(format.parse(line));
      return deliver();
    });
    if (!isReferenced) reading.unref();
  }

  /** @param {boolean} keepsAlive */
  function keep(keepsAlive) {
    isReferenced = keepsAlive;
    if (keepsAlive && !isClosed) reading.ref();
    else reading.unref();
  }

  /** @param {unknown} message @param {any[]} rest */
  function send(message, ...rest) {
    if (message === undefined)
      throw nodeError(TypeError, 'ERR_MISSING_ARGS', 'The "message" argument must be specified');
    const line = format.stringify(message);
    if (line === undefined) throw invalidType('message', ['string', 'object', 'number', 'boolean'], message);
    if (rest[0] && typeof rest[0] === 'object') throw unsupported('Sending a socket or server to another process');
    const report =
      rest.find((value) => typeof value === 'function') ??
      ((/** @type {unknown} */ error) => error && target.emit('error', error));
    if (!target.connected) {
      process.nextTick(report, nodeError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
      return false;
    }
    unsent++;
    write(host.encode(`${line}\n`, 'utf8'), (error) => {
      process.nextTick(report, error ? streamError(error.code, 'write') : null);
      if (--unsent === 0 && !target.connected) close();
    });
    return true;
  }

  function disconnect() {
    if (!target.connected)
      target.emit('error', nodeError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
    target.connected = false;
    if (!unsent) close();
  }

  const channel = { ref: () => keep(true), unref: () => keep(false) };
  Object.assign(target, { connected: true, send, disconnect, channel });
  target.on('newListener', (/** @type {unknown} */ type) => type === 'message' && process.nextTick(deliver));
  read();
  return channel;
}

/**
 * The parent's end. It never blocks on a write, as the child may be blocked on one of its own.
 * @param {object} child @param {number} descriptor @param {unknown} serialization @param {() => void} onClosed
 */
export function attach(child, descriptor, serialization, onClosed) {
  let previous = Promise.resolve();
  /** @type {Writer} */
  const write = (bytes, done) => {
    previous = previous.then(
      () => new Promise((resolve) => request('writeStream', [descriptor, bytes], (error) => resolve(done(error)))),
    );
  };
  openChannel(child, descriptor, serialization, write, onClosed);
}

/** The child's end, whose writes block so that `process.exit` loses none. @param {any} process */
export function connect(process) {
  const descriptor = Number(process.env.NODE_CHANNEL_FD);
  const serialization = process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  /** @type {Writer} */
  const write = (bytes, done) => {
    try {
      host.call('writeStream', descriptor, bytes);
    } catch (error) {
      return done(/** @type {any} */ (error));
    }
    return done();
  };
  const channel = openChannel(process, descriptor, serialization, write, () => {});
  /** The channel keeps the child alive only while it listens. @param {unknown} type */
  const isOfChannel = (type) => type === 'message' || type === 'disconnect';
  channel.unref();
  process.on('newListener', (/** @type {unknown} */ type) => isOfChannel(type) && channel.ref());
  process.on('removeListener', (/** @type {unknown} */ type) => {
    if (isOfChannel(type) && !process.listenerCount('message') && !process.listenerCount('disconnect')) channel.unref();
  });
}
