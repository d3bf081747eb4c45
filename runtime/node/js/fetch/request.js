import { AbortSignal } from '../internal/event-target.js';
import { URL } from '../internal/url.js';
import { expose } from '../web/interface.js';
import { Body, addBodyMethods, extract } from './body.js';
import { Headers, isToken } from './headers.js';

const DEFAULTS = {
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
};

/** @param {unknown} input */
export function absoluteUrl(input) {
  try {
    return new URL(input);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
}

/** @param {string} method */
function normalMethod(method) {
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(CONNECT|TRACE|TRACK)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(method) ? method.toUpperCase() : method;
}

export class Request {
  /** @type {Record<string, any>} */
  #fields;
  #body;

  static {
    for (const name of ['method', 'url', 'headers', ...Object.keys(DEFAULTS), 'signal']) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return this.#fields[name];
        },
        configurable: true,
      });
    }
    addBodyMethods(this, (request) => request.#body);
  }

  /** @param {unknown} input @param {Record<string, any> | null} [init] */
  constructor(input, init = undefined) {
    const original = input instanceof Request ? input : undefined;
    const choose = (/** @type {string} */ name) => init?.[name] ?? (original && original.#fields[name]);
    const url = absoluteUrl(original ? original.#fields.url : input);
    if (url.username || url.password)
      throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
    const method = normalMethod(`${choose('method') ?? 'GET'}`);
    const headers = new Headers(choose('headers'));
    const settings = Object.entries(DEFAULTS).map(([name, value]) => [name, choose(name) ?? value]);
    this.#fields = {
      ...Object.fromEntries(settings),
      method,
      url: url.href,
      headers,
      signal: choose('signal') ?? AbortSignal.any([]),
    };
    if (!/^(follow|manual|error)$/.test(this.#fields.redirect)) {
      throw new TypeError(
        `Request constructor: ${this.#fields.redirect} is not an accepted type. Expected one of follow, manual, error.`,
      );
    }

    const { source, type } = extract(init?.body);
    /** @type {Body} */
    this.#body = new Body(source ?? (original ? original.#body.take() : null));
    if (this.#body.source && /^(GET|HEAD)$/.test(method))
      throw new TypeError('Request with GET/HEAD method cannot have body.');
    if (source && !ArrayBuffer.isView(source) && !init?.duplex)
      throw new TypeError('RequestInit: duplex option is required when sending a body.');
    if (type && !headers.has('content-type')) headers.set('content-type', type);
  }

  get duplex() {
    return 'half';
  }

  clone() {
    return new Request(this.#fields.url, { ...this.#fields, body: this.#body.share(), duplex: 'half' });
  }
}
expose(Request, 'Request', ['method', 'url', 'headers', ...Object.keys(DEFAULTS), 'signal']);
