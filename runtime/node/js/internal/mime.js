// `util.MIMEType`.
import { isToken } from '../fetch/headers.js';
import { iterateAsPairs } from '../web/interface.js';
import { nodeError } from './errors.js';

/** @param {string} part @param {string} text @param {string} whole */
function token(part, text, whole = text) {
  if (!isToken(text))
    throw nodeError(TypeError, 'ERR_INVALID_MIME_SYNTAX', `The MIME syntax for a ${part} in "${whole}" is invalid`);
  return text.toLowerCase();
}

export class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  get(/** @type {string} */ name) {
    return this.#values.get(name) ?? null;
  }
  has(/** @type {string} */ name) {
    return this.#values.has(name);
  }
  set(/** @type {string} */ name, /** @type {string} */ value) {
    this.#values.set(token('parameter name', `${name}`), `${value}`);
  }
  delete(/** @type {string} */ name) {
    this.#values.delete(name);
  }
  entries() {
    return this.#values.entries();
  }
  toJSON() {
    return this.toString();
  }

  toString() {
    return Array.from(
      this.#values,
      ([name, value]) => `${name}=${isToken(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`}`,
    ).join(';');
  }
}
iterateAsPairs(MIMEParams);

export class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {string} input */
  constructor(input) {
    const [, type, subtype, rest] = /** @type {string[]} */ (/^([^/]*)\/?([^;]*)(.*)$/s.exec(`${input}`.trim()));
    this.#type = token('type', `${input}`.includes('/') ? type : '', input);
    this.#subtype = token('subtype', subtype.trimEnd(), input);
    for (const [, name, quoted, bare] of rest.matchAll(/;\s*([^;=]*)(?:=(?:"((?:\\.|[^"\\])*)"?[^;]*|([^;]*)))?/g)) {
      const value = quoted?.replace(/\\(.)/g, '$1') ?? (bare?.trimEnd() || undefined);
      if (value !== undefined && isToken(name) && !this.#params.has(name.toLowerCase())) this.#params.set(name, value);
    }
  }

  get type() {
    return this.#type;
  }
  set type(value) {
    this.#type = token('type', `${value}`);
  }
  get subtype() {
    return this.#subtype;
  }
  set subtype(value) {
    this.#subtype = token('subtype', `${value}`);
  }
  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }
  get params() {
    return this.#params;
  }
  toString() {
    return [this.essence, `${this.#params}`].filter(Boolean).join(';');
  }
  toJSON() {
    return this.toString();
  }
}
