import { Buffer } from 'node:buffer';

/** @typedef {AsyncIterable<string | Uint8Array>} Source */

/** @param {Source} stream */
async function buffer(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk instanceof Uint8Array ? chunk : Buffer.from(chunk));
  return Buffer.concat(chunks);
}

/** @param {Source} stream */
const text = async (stream) => (await buffer(stream)).toString().replace(/^\uFEFF/, '');

export default {
  buffer,
  text,
  /** @param {Source} stream */
  json: async (stream) => JSON.parse(await text(stream)),
  /** @param {Source} stream */
  arrayBuffer: async (stream) => (await buffer(stream)).buffer,
  /** @param {Source} stream */
  blob: async (stream) => new Blob([await buffer(stream)]),
};
