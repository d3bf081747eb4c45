import host from '#host';
import { Buffer } from 'node:buffer';
import { checkString, isArrayBuffer, toBytes } from '../internal/arguments.js';
import { BLOCK_SIZES, digestWith, findAlgorithm, hasher, keyedHasher } from '../internal/digests.js';
import { findEncoding } from '../internal/encodings.js';
import { nodeError, unsupported } from '../internal/errors.js';

const STATE = Symbol('state');

export class KeyObject {
  #secret;

  /** @param {Uint8Array} secret */
  constructor(secret) {
    this.#secret = Buffer.from(secret);
  }

  get type() {
    return 'secret';
  }

  get symmetricKeySize() {
    return this.#secret.length;
  }

  get [Symbol.toStringTag]() {
    return 'KeyObject';
  }

  /** @param {{ format?: string }} [options] @returns {any} */
  export(options) {
    return options?.format === 'jwk'
      ? { kty: 'oct', k: this.#secret.toString('base64url') }
      : Buffer.from(this.#secret);
  }

  /** @param {KeyObject} other */
  equals(other) {
    return this.#secret.equals(other.#secret);
  }
}

/** @param {unknown} value @param {string} name @param {string} [encoding] @returns {Uint8Array} */
export function material(value, name, encoding) {
  if (value instanceof KeyObject) return value.export();
  return isArrayBuffer(value) ? new Uint8Array(value) : toBytes(value, name, encoding);
}

/** @param {unknown} name */
export function digestNamed(name) {
  const found = findAlgorithm(checkString(name, 'digest'));
  if (!found) throw nodeError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`);
  return found;
}

/** @param {unknown} name */
function hasherNamed(name) {
  const text = checkString(name, 'algorithm');
  const found = findAlgorithm(text);
  if (found) return hasher(found);
  if (/^(shake|sm3)/i.test(text))
    throw unsupported(`The hash ${text}`, `Use one of ${Object.keys(BLOCK_SIZES).join(', ')}.`);
  throw new Error('Digest method not supported');
}

/** @param {Uint8Array} bytes @param {unknown} encoding */
function encoded(bytes, encoding) {
  const name = encoding ? findEncoding(encoding) : undefined;
  return name ? host.decode(bytes, name) : Buffer.from(bytes);
}

/** @param {any} digester @returns {import('#host').Hasher} */
function unfinished(digester) {
  if (!digester[STATE]) throw nodeError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
  return digester[STATE];
}

/** A hash is also a stream, but is seldom used as one. It becomes one when it is asked for what it lacks. */
const transformOnDemand = new Proxy(
  {},
  {
    get(plain, key, receiver) {
      if (key in plain || typeof key === 'symbol' || key === 'then' || !Object.hasOwn(receiver, STATE))
        return Reflect.get(plain, key);
      const { Transform } = host.builtin('stream');
      if (!Object.hasOwn(receiver, '_readableState') && !starting.has(receiver)) {
        starting.add(receiver);
        Transform.call(receiver);
      }
      return Reflect.get(Transform.prototype, key, receiver);
    },
    getPrototypeOf: () => host.builtin('stream').Transform.prototype,
  },
);
const starting = new WeakSet();

class Digester {
  /** @param {import('#host').Hasher} state */
  constructor(state) {
    /** @type {any} */ (this)[STATE] = state;
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    unfinished(this).update(toBytes(data, 'data', encoding && findEncoding(encoding)));
    return this;
  }

  /** @param {unknown} [encoding] */
  digest(encoding) {
    const bytes = unfinished(this).digest();
    /** @type {any} */ (this)[STATE] = undefined;
    return encoded(bytes, encoding);
  }

  /** @param {Uint8Array} chunk @param {string} _encoding @param {() => void} done */
  _transform(chunk, _encoding, done) {
    this.update(chunk);
    done();
  }

  /** @param {(error: null, digest: Buffer) => void} done */
  _flush(done) {
    done(null, Buffer.from(unfinished(this).copy().digest()));
  }
}
Object.setPrototypeOf(Digester.prototype, transformOnDemand);

export class Hash extends Digester {
  /** @param {unknown} algorithm */
  constructor(algorithm) {
    super(
      typeof algorithm === 'object' && algorithm && Object.hasOwn(algorithm, STATE)
        ? unfinished(algorithm).copy()
        : hasherNamed(algorithm),
    );
  }

  copy() {
    return new Hash(this);
  }
}

export class Hmac extends Digester {
  /** @param {unknown} algorithm @param {unknown} key @param {{ encoding?: string }} [options] */
  constructor(algorithm, key, options) {
    super(keyedHasher(digestNamed(algorithm), material(key, 'key', options?.encoding)));
  }
}

/** @param {unknown} algorithm @param {unknown} data */
export const hash = (algorithm, data, encoding = 'hex') =>
  encoded(digestWith(hasherNamed(algorithm), toBytes(data, 'input')), encoding);
