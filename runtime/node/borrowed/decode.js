// The browser's decoders, for the encodings that the engine lacks. One in the middle of a stream is kept by its id.

/** @type {Map<number, TextDecoder>} */
const streaming = new Map();

/**
 * Gives null for an unknown label, and no `text` for bytes that a fatal decoder refuses.
 * @param {{ id: number, label: string, fatal: boolean, stream: boolean }} request @param {Uint8Array} [bytes]
 */
export default async function decode({ id, label, fatal, stream }, bytes) {
  let decoder = streaming.get(id);
  streaming.delete(id);
  try {
    decoder ??= new TextDecoder(label, { fatal, ignoreBOM: true });
    const text = decoder.decode(bytes, { stream });
    if (stream) streaming.set(id, decoder);
    return { value: { encoding: decoder.encoding, text } };
  } catch {
    return { value: decoder ? { encoding: decoder.encoding } : null };
  }
}
