import host from '#host';
import { Headers } from '../fetch/headers.js';
import { Request } from '../fetch/request.js';
import { Response, hasNoBody, received } from '../fetch/response.js';
import { contentsOf } from './blob.js';
import { request as start } from './loop.js';
import { objectUrls } from './url.js';

export { FormData } from '../fetch/form-data.js';
export { Headers, Request, Response };

/** @typedef {ReturnType<import('#host').Operations['fetch']>} Reply */

/** What a `data:` or `blob:` address holds. @param {string} url @returns {Reply} */
function readLocally(url) {
  const reply = (/** @type {string} */ type, /** @type {Uint8Array} */ body) =>
    /** @type {Reply} */ ({ status: 200, reason: 'OK', url, headers: [['content-type', type]], body });
  const blob = /** @type {any} */ (objectUrls.get(url));
  if (blob) return reply(blob.type, contentsOf(blob));
  const [, type, base64, data] = /^data:([^,]*?)(; *base64)?,(.*)/i.exec(url) ?? [];
  if (data === undefined) throw new Error('unknown scheme');
  const binary = data.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return reply(type || 'text/plain;charset=US-ASCII', host.encode(binary, base64 ? 'base64' : 'latin1'));
}

/** @param {any} request @param {string} url @returns {Promise<Reply>} */
async function send(request, url) {
  const { method, headers, redirect, signal } = request;
  const body = await request.bytes();
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const operation = start('fetch', [method, url, [...headers], body, redirect === 'follow'], (error, reply) => {
      signal.removeEventListener('abort', giveUp);
      if (error) reject(error);
      else resolve(reply);
    });
    function giveUp() {
      operation.unref();
      reject(signal.reason);
    }
    signal.addEventListener('abort', giveUp);
  });
}

/** @param {Uint8Array} body @param {string} integrity */
function checkIntegrity(body, integrity) {
  const hashes = [...integrity.matchAll(/(sha(?:256|384|512))-([\w+/=-]+)/g)];
  const matches = hashes.some(([, algorithm, digest]) => {
    const hasher = host.hasher(algorithm);
    hasher.update(body);
    return host.decode(hasher.digest(), 'hex') === host.decode(host.encode(digest, 'base64'), 'hex');
  });
  if (hashes.length && !matches) throw new Error('integrity mismatch');
}

/** @param {unknown} input @param {Record<string, any>} [init] */
export async function fetch(input, init = undefined) {
  /** @type {any} */
  const request = new Request(input, init);
  request.signal.throwIfAborted();
  const [url] = request.url.split('#', 1);
  try {
    const reply = /^https?:/.test(url) ? await send(request, url) : readLocally(url);
    const { status, reason: statusText, body } = reply;
    const headers = new Headers(reply.headers);
    if (request.redirect === 'error' && status >= 300 && status < 400 && headers.has('location'))
      throw new Error('unexpected redirect');
    checkIntegrity(body, request.integrity);
    const fields = { type: 'basic', url: reply.url, redirected: reply.url !== url, status, statusText, headers };
    return received(fields, request.method === 'HEAD' || hasNoBody(status) ? undefined : body);
  } catch (cause) {
    request.signal.throwIfAborted();
    throw new TypeError('fetch failed', { cause });
  }
}
