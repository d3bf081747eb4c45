// A test file's process calls the main one by a marked line on its stdout, and reads the answer from its stdin.
import host from '#host';

export const MARK = '\u001e\u001evitest ';
export const WORKER_FLAG = '--stand-in-worker';

/** @param {string} method @param {unknown[]} args @returns {any} */
export function ask(method, ...args) {
  host.call('writeStream', 1, host.encode(`${MARK}${JSON.stringify([method, ...args])}\n`, 'utf8'));
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const chunk = host.call('readStream', 0);
    if (!chunk.length) host.exit(1);
    chunks.push(chunk);
  }
  const { result, error } = JSON.parse(Buffer.concat(chunks).toString());
  if (error !== undefined) throw new Error(error);
  return result;
}

/** The line that answers a call. @param {string} call @param {Record<string, Function>} methods */
export function answer(call, methods) {
  try {
    const [method, ...args] = JSON.parse(call);
    return `${JSON.stringify({ result: methods[method](...args) })}\n`;
  } catch (error) {
    return `${JSON.stringify({ error: /** @type {Error} */ (error).message })}\n`;
  }
}
