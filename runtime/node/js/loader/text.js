import host from '#host';

/** A file's text, without its byte order mark. @param {string} path */
export function readText(path) {
  let bytes;
  try {
    bytes = host.call('read', path);
  } catch (error) {
    const failure = /** @type {Error} */ (error);
    throw Object.assign(failure, { message: `${failure.message}, open '${path}'`, path });
  }
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return host.decode(hasMark ? bytes.subarray(3) : bytes, 'utf8');
}
