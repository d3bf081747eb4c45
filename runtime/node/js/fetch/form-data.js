import host from '#host';
import { Blob, File, contentsOf } from '../internal/blob.js';
import { inspect } from '../internal/inspect.js';
import { expose, iterateAsPairs, toText, withPair } from '../web/interface.js';

/** @typedef {[name: string, value: string | File]} Entry */

/** @param {unknown} name @param {unknown} value @param {string} [filename] @returns {Entry} */
function entryOf(name, value, filename) {
  if (value instanceof File && filename === undefined) return [toText(name), value];
  if (value instanceof Blob) return [toText(name), new File([value], filename ?? 'blob', value)];
  if (filename !== undefined)
    throw new TypeError("Failed to execute 'append' on 'FormData': parameter 2 is not of type 'Blob'");
  return [toText(name), toText(value)];
}

export class FormData {
  /** @type {Entry[]} */
  #entries = [];

  /** @param {undefined} [form] */
  constructor(form = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  /** @param {unknown} name @param {unknown} value @param {string} [filename] */
  append(name, value, filename = undefined) {
    this.#entries.push(entryOf(name, value, filename));
  }

  /** @param {unknown} name @param {unknown} value @param {string} [filename] */
  set(name, value, filename = undefined) {
    this.#entries = withPair(this.#entries, entryOf(name, value, filename));
  }

  /** @param {unknown} name */
  delete(name) {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  /** @param {unknown} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  /** @param {unknown} name */
  has(name) {
    return this.getAll(name).length > 0;
  }

  /** @returns {Generator<Entry>} */
  *entries() {
    for (let at = 0; at < this.#entries.length; at++) yield [...this.#entries[at]];
  }

  /** @param {number} _depth @param {object} options */
  [inspect.custom](_depth, options) {
    const fields = this.#entries.map(([name, value]) => [
      name,
      this.getAll(name).length > 1 ? this.getAll(name) : value,
    ]);
    return `FormData ${inspect(Object.fromEntries(fields), options)}`;
  }
}
iterateAsPairs(FormData);
expose(FormData, 'FormData');

const withCrlf = (/** @type {string} */ text) => text.replace(/\r?\n|\r/g, '\r\n');
const quoted = (/** @type {string} */ text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** @param {Iterable<Entry>} form */
export function toMultipart(form) {
  const boundary = `----formdata-${host.decode(host.random(12), 'hex')}`;
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrlf(name))}`;
    if (typeof value === 'string') return [`${head}\r\n\r\n${withCrlf(value)}\r\n`];
    return [
      `${head}; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}\r\n\r\n`,
      value,
      '\r\n',
    ];
  });
  return {
    source: contentsOf(new Blob([...parts, `--${boundary}--\r\n`])),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}

/** @param {Uint8Array} bytes @param {string} type */
export function parseForm(bytes, type) {
  const form = new FormData();
  if (/^application\/x-www-form-urlencoded/i.test(type)) {
    for (const [name, value] of new (host.builtin('internal/url').URLSearchParams)(host.decode(bytes, 'utf8')))
      form.append(name, value);
    return form;
  }
  const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (!boundary)
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  const parts = `\r\n${host.decode(bytes, 'latin1')}`.split(`\r\n--${boundary}`).slice(1);
  const malformed = () => new TypeError('Failed to parse body as FormData.');
  if (!parts.pop()?.startsWith('--')) throw malformed();
  for (const part of parts) {
    const [rawHead] = part.split('\r\n\r\n', 1);
    const head = host.decode(host.encode(rawHead, 'latin1'), 'utf8');
    const [name, filename] = [/; *name="([^"]*)"/i, /; *filename="([^"]*)"/i].map((pattern) =>
      pattern.exec(head)?.[1].replace(/%(22|0D|0A)/g, decodeURIComponent),
    );
    if (name === undefined) throw malformed();
    const content = host.encode(part.slice(rawHead.length + 4), 'latin1');
    const fileType = /^content-type: *(.*)/im.exec(head)?.[1] ?? 'text/plain';
    form.append(
      name,
      filename === undefined ? host.decode(content, 'utf8') : new File([content], filename, { type: fileType }),
    );
  }
  return form;
}
