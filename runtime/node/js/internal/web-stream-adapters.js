// Conversions between Node's streams and the web's.
import { Duplex, Readable, Writable, finished } from 'node:stream';
import { AbortError, invalidType } from './errors.js';

/** @typedef {(error?: any) => void} Done */

/** Calls back outside the promise, so that what it throws is no rejection. @param {Promise<unknown>} promise @param {Done} done */
function whenSettled(promise, done, error = undefined) {
  promise.then(
    () => process.nextTick(done, error),
    (failure) => process.nextTick(done, error ?? failure),
  );
}

/** @param {ReadableStream} source */
function readingFrom(source) {
  if (typeof source?.getReader !== 'function') throw invalidType('readableStream', 'ReadableStream', source);
  const reader = source.getReader();
  return {
    /** @this {Readable} */
    read() {
      reader.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      );
    },
    /** @param {any} error @param {Done} done */
    destroy: (error, done) => whenSettled(reader.cancel(error), done, error),
  };
}

/** @param {WritableStream} sink */
function writingTo(sink) {
  if (typeof sink?.getWriter !== 'function') throw invalidType('writableStream', 'WritableStream', sink);
  const writer = sink.getWriter();
  let isClosed = false;
  return {
    /** @param {unknown} chunk @param {string} _encoding @param {Done} done */
    write: (chunk, _encoding, done) => whenSettled(writer.write(chunk), done),
    /** @param {Done} done */
    final(done) {
      isClosed = true;
      whenSettled(writer.close(), done);
    },
    /** @param {any} error @param {Done} done */
    destroy: (error, done) =>
      isClosed ? done(error) : whenSettled(error ? writer.abort(error) : writer.close(), done, error),
  };
}

/** @param {any} error */
const asWebError = (error) =>
  error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError(undefined, { cause: error }) : error;

export const fromWeb = {
  /** @param {ReadableStream} source @param {object} [options] */
  Readable: (source, options) => new Readable({ ...options, ...readingFrom(source) }),
  /** @param {WritableStream} sink @param {object} [options] */
  Writable: (sink, options) => new Writable({ ...options, ...writingTo(sink) }),
  /** @param {ReadableWritablePair} pair @param {object} [options] */
  Duplex(pair, options) {
    const [reading, writing] = [readingFrom(pair.readable), writingTo(pair.writable)];
    /** @param {any} error @param {Done} done */
    const destroy = (error, done) => writing.destroy(error, (failure) => reading.destroy(failure, done));
    return new Duplex({ allowHalfOpen: false, ...options, ...reading, ...writing, destroy });
  },
};

export const toWeb = {
  /** @param {Readable} stream @param {{ strategy?: QueuingStrategy }} [options] */
  Readable(stream, options) {
    if (typeof stream?.read !== 'function') throw invalidType('streamReadable', 'stream.Readable', stream);
    const { readableObjectMode: holdsObjects, readableHighWaterMark: highWaterMark } = stream;
    let isCancelled = false;
    /** @type {UnderlyingDefaultSource} */
    const source = {
      start(controller) {
        stream.pause().on('data', (chunk) => {
          if (isCancelled) return;
          controller.enqueue(holdsObjects || typeof chunk === 'string' ? chunk : new Uint8Array(chunk));
          if (Number(controller.desiredSize) <= 0) stream.pause();
        });
        finished(stream, { writable: false }, (error) => {
          if (isCancelled) return;
          if (error) controller.error(asWebError(error));
          else controller.close();
        });
      },
      pull: () => void stream.resume(),
      cancel(reason) {
        isCancelled = true;
        stream.destroy(reason);
      },
    };
    /** @param {any} chunk */
    const size = (chunk) => (holdsObjects ? 1 : chunk.length);
    return new ReadableStream(source, options?.strategy ?? { highWaterMark, size });
  },
  /** @param {Writable} stream */
  Writable(stream) {
    if (typeof stream?.write !== 'function') throw invalidType('streamWritable', 'stream.Writable', stream);
    /** @param {(done: Done) => void} act @returns {Promise<void>} */
    const step = (act) => new Promise((resolve, reject) => act((error) => (error ? reject(error) : resolve())));
    return new WritableStream({
      start: (controller) =>
        finished(stream, { readable: false }, (error) => error && controller.error(asWebError(error))),
      write: (chunk) => step((done) => stream.write(chunk, done)),
      close: () => step((done) => stream.end(done)),
      abort: (reason) => void stream.destroy(reason),
    });
  },
  /** @param {Duplex} stream */
  Duplex: (stream) => ({ readable: toWeb.Readable(stream), writable: toWeb.Writable(stream) }),
};
