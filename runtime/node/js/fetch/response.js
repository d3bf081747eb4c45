import { expose } from '../web/interface.js';
import { Body, addBodyMethods, extract } from './body.js';
import { Headers, lock } from './headers.js';
import { absoluteUrl } from './request.js';

/** @typedef {{ type: string, url: string, redirected: boolean, status: number, statusText: string, headers: Headers }} Fields */

export const hasNoBody = (/** @type {number} */ status) => [101, 204, 205, 304].includes(status);

/** A response that a script could not make, with locked headers. @type {(fields: Partial<Fields>, bytes?: Uint8Array) => Response} */
export let received;

export class Response {
  /** @type {Fields} */
  #fields;
  #body;

  static {
    for (const name of ['type', 'url', 'redirected', 'status', 'statusText', 'headers']) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return this.#fields[name];
        },
        configurable: true,
      });
    }
    addBodyMethods(this, (response) => response.#body);
    received = (fields, bytes) => {
      const response = new Response();
      response.#body = new Body(bytes ?? null);
      lock(Object.assign(response.#fields, fields).headers);
      return response;
    };
  }

  /** @param {unknown} [body] @param {{ status?: number, statusText?: string, headers?: unknown } | null} [init] */
  constructor(body = null, init = undefined) {
    const status = Math.trunc(init?.status ?? 200);
    if (!(status >= 200 && status <= 599))
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    const { source, type } = extract(body);
    if (source && hasNoBody(status))
      throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    const headers = new Headers(init?.headers);
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    this.#fields = {
      type: 'default',
      url: '',
      redirected: false,
      status,
      statusText: `${init?.statusText ?? ''}`,
      headers,
    };
    this.#body = new Body(source);
  }

  static error() {
    return received({ type: 'error', status: 0 });
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    if (![301, 302, 303, 307, 308].includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return received({ status, headers: new Headers({ location: absoluteUrl(url).href }) });
  }

  /** @param {unknown} data @param {ResponseInit} [init] */
  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  get ok() {
    return this.#fields.status >= 200 && this.#fields.status < 300;
  }

  clone() {
    const copy = new Response();
    copy.#body = new Body(this.#body.share());
    copy.#fields = { ...this.#fields, headers: new Headers(this.#fields.headers) };
    return copy;
  }
}
expose(Response, 'Response', [
  'status',
  'statusText',
  'headers',
  'body',
  'bodyUsed',
  'ok',
  'redirected',
  'type',
  'url',
]);
