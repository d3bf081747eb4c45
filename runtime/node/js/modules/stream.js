import host from '#host';
// @ts-expect-error The port has no types, and is Node's `stream` in all but the adapters below.
import port from 'readable-stream/lib/stream.js';

/** @type {any} */
const Stream = port;

for (const kind of ['Readable', 'Writable', 'Duplex']) {
  for (const direction of ['fromWeb', 'toWeb']) {
    Stream[kind][direction] = (/** @type {unknown[]} */ ...args) =>
      host.builtin('internal/web-stream-adapters')[direction][kind](...args);
  }
}

export default Stream;
