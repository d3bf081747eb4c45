// The standard streams. Most scripts only write, so the stream library is loaded when one does more.
import host from '#host';
import EventEmitter from 'node:events';

/** @type {any[]} */
const streams = [];

/** @param {number} descriptor @param {string | Uint8Array} data */
function send(descriptor, data) {
  host.call('writeStream', descriptor, typeof data === 'string' ? host.encode(data, 'utf8') : data);
}

/** @param {any} error */
const writeError = (error) => host.builtin('internal/system-errors').streamError(error.code, 'write');

/** An output that is only an emitter until something asks for more, when it turns into a `Writable`. @param {number} fd */
function lazyOutput(fd) {
  const isTerminal = host.terminals[fd];
  /** @type {Function | undefined} */
  let writeAsStream;

  function becomeStream() {
    const { Writable } = host.builtin('stream');
    Object.setPrototypeOf(prototype, Writable.prototype);
    delete prototype.writable;
    Writable.call(output, { decodeStrings: false });
    writeAsStream = Writable.prototype.write;
    return Writable.prototype;
  }

  const rest = new Proxy(Object.create(EventEmitter.prototype), {
    get: (emitter, key, receiver) => (key in emitter ? emitter[key] : (becomeStream(), receiver[key])),
    has: (emitter, key) => key in emitter || (becomeStream(), key in output),
    getPrototypeOf: becomeStream,
  });

  /** @type {any} */
  const prototype = {
    __proto__: rest,
    writable: true,
    isTTY: isTerminal || undefined,
    columns: isTerminal ? 80 : undefined,
    rows: isTerminal ? 24 : undefined,
    _handle: undefined,
    /** @param {any} data @param {any} [encoding] @param {any} [callback] */
    write(data, encoding, callback) {
      const isPlain = typeof encoding !== 'string' || encoding === 'utf8';
      if (!writeAsStream && isPlain && (typeof data === 'string' || data instanceof Uint8Array)) {
        try {
          send(fd, data);
          const done = typeof encoding === 'function' ? encoding : callback;
          if (typeof done === 'function') process.nextTick(done, null);
          return true;
        } catch {
          // The stream meets the same failure below, and reports it as an event.
        }
      }
      if (!writeAsStream) becomeStream();
      return writeAsStream?.call(output, data, encoding, callback);
    },
    /** @param {string | Uint8Array} data @param {string} encoding @param {(error?: Error) => void} done */
    _write(data, encoding, done) {
      try {
        send(fd, host.builtin('internal/arguments').toBytes(data, 'chunk', encoding));
      } catch (error) {
        return done(writeError(error));
      }
      return done();
    },
    /** The descriptor outlives the stream, which is usable again. @param {Error | null} error @param {Function} done */
    _destroy(error, done) {
      done(error);
      output._undestroy();
    },
    ref: () => output,
    unref: () => output,
  };

  if (isTerminal) Object.assign(prototype, host.builtin('tty').WriteStream.prototype);
  const output = Object.assign(Object.create(prototype), { fd, _isStdio: true, _events: Object.create(null) });
  return output;
}

export const stdin = () => (streams[0] ??= host.builtin('internal/pipes').standardInput());
export const stdout = () => (streams[1] ??= lazyOutput(1));
export const stderr = () => (streams[2] ??= lazyOutput(2));

/**
 * Writes as `console` does: through `process.stdout.write` if a script has replaced it, and ignoring a closed pipe.
 * @param {number} descriptor @param {string | Uint8Array} data
 */
export function write(descriptor, data) {
  const stream = streams[descriptor];
  if (stream && (stream.write !== Object.getPrototypeOf(stream).write || isCorked(stream))) {
    stream.write(data);
    return;
  }
  try {
    send(descriptor, data);
  } catch (error) {
    if (/** @type {any} */ (error).code !== 'EPIPE') throw error;
  }
}

/** @param {any} stream */
const isCorked = (stream) => Object.hasOwn(stream, '_writableState') && stream.writableCorked > 0;
