// What `fs.read` took from a pipe beyond what was asked for, kept for whoever reads next.

/** @type {Map<number, Uint8Array>} */
const unread = new Map();

/** @param {number} descriptor @param {Uint8Array} bytes */
export function keepUnread(descriptor, bytes) {
  if (bytes.length) unread.set(descriptor, bytes);
}

/** @param {number} descriptor */
export function takeUnread(descriptor) {
  const bytes = unread.get(descriptor);
  unread.delete(descriptor);
  return bytes;
}
