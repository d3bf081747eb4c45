// The part of `crypto.subtle` that rests on hashes: digests, HMAC, PBKDF2 and HKDF.
import host from '#host';
import { bytesOfView, isArrayBuffer } from './arguments.js';
import { BLOCK_SIZES, areSame, digestWith, hasher, hkdf, keyedHasher, pbkdf2 } from './digests.js';
import { invalidType, unsupported } from './errors.js';

/** @type {WeakMap<object, Uint8Array>} */
const secrets = new WeakMap();

export class CryptoKey {
  type = 'secret';

  /** @param {any} algorithm @param {boolean} extractable @param {string[]} usages */
  constructor(algorithm, extractable, usages) {
    this.algorithm = algorithm;
    this.extractable = extractable;
    this.usages = [...usages];
  }

  get [Symbol.toStringTag]() {
    return 'CryptoKey';
  }
}

/** @param {any} algorithm */
const nameOf = (algorithm) => String(algorithm?.name ?? algorithm).toUpperCase();

/** @param {string} what */
const lacking = (what) => unsupported(`${what} in crypto.subtle`, 'Only digests, HMAC, PBKDF2 and HKDF are.');

/** @param {unknown} algorithm */
function hashOf(algorithm) {
  const bits = /^SHA-(1|256|384|512)$/.exec(nameOf(algorithm))?.[1];
  if (!bits) throw new DOMException('Unrecognized algorithm name', 'NotSupportedError');
  return `sha${bits}`;
}

/** @param {unknown} data */
function binary(data) {
  if (isArrayBuffer(data)) return new Uint8Array(data);
  if (!ArrayBuffer.isView(data)) throw invalidType('data', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], data);
  return bytesOfView(data);
}

/** @param {CryptoKey} key @param {unknown} algorithm @param {string} usage */
function secretFor(key, algorithm, usage) {
  const secret = secrets.get(key);
  if (!secret) throw invalidType('key', 'CryptoKey', key);
  if (key.algorithm.name !== nameOf(algorithm) || !key.usages.includes(usage)) {
    throw new DOMException(`Unable to use this key to ${usage}`, 'InvalidAccessError');
  }
  return secret;
}

/** @param {CryptoKey} key @param {unknown} algorithm @param {string} usage @param {unknown} data */
function signature(key, algorithm, usage, data) {
  const secret = secretFor(key, algorithm, usage);
  return digestWith(keyedHasher(hashOf(key.algorithm.hash), secret), binary(data));
}

/** @param {Uint8Array} bytes */
const asArrayBuffer = (bytes) => new Uint8Array(bytes).buffer;

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
export const subtle = {
  digest: async (algorithm, data) => asArrayBuffer(digestWith(hasher(hashOf(algorithm)), binary(data))),
  sign: async (algorithm, key, data) => asArrayBuffer(signature(key, algorithm, 'sign', data)),
  verify: async (algorithm, key, given, data) => areSame(signature(key, algorithm, 'verify', data), binary(given)),
  async importKey(format, data, algorithm, extractable, usages) {
    const name = nameOf(algorithm);
    if (!['HMAC', 'PBKDF2', 'HKDF'].includes(name)) throw lacking(name);
    if (format !== 'raw' && format !== 'jwk') throw lacking(`The format ${format}`);
    const secret = format === 'raw' ? new Uint8Array(binary(data)) : host.encode(data.k, 'base64url');
    if (name === 'HMAC') hashOf(algorithm.hash);
    const described =
      name === 'HMAC' ? { name, hash: { name: nameOf(algorithm.hash) }, length: secret.length * 8 } : { name };
    const key = new CryptoKey(described, extractable, usages);
    secrets.set(key, secret);
    return key;
  },
  async exportKey(format, key) {
    if (!key.extractable) throw new DOMException('key is not extractable', 'InvalidAccessException');
    const secret = secretFor(key, key.algorithm, key.usages[0]);
    if (format === 'raw') return asArrayBuffer(secret);
    if (format !== 'jwk') throw lacking(`The format ${format}`);
    const alg = key.algorithm.hash.name.replace('SHA-', 'HS');
    return { key_ops: key.usages, ext: true, kty: 'oct', k: host.decode(secret, 'base64url'), alg };
  },
  async generateKey(algorithm, extractable, usages) {
    if (nameOf(algorithm) !== 'HMAC') throw lacking(nameOf(algorithm));
    const secret = host.random(algorithm.length ? algorithm.length >> 3 : BLOCK_SIZES[hashOf(algorithm.hash)]);
    return subtle.importKey('raw', secret, algorithm, extractable, usages);
  },
  async deriveBits(algorithm, key, bits) {
    const secret = secretFor(key, algorithm, 'deriveBits');
    const { hash, salt, iterations, info } = algorithm;
    if (!Number.isInteger(bits / 8) || (nameOf(algorithm) === 'PBKDF2' && !(iterations > 0))) {
      throw new DOMException('The length must be a multiple of 8, and there must be iterations', 'OperationError');
    }
    if (nameOf(algorithm) === 'HKDF') return hkdf(hashOf(hash), secret, binary(salt), binary(info), bits / 8);
    return asArrayBuffer(pbkdf2(hashOf(hash), secret, binary(salt), iterations, bits / 8));
  },
};

for (const name of ['encrypt', 'decrypt', 'deriveKey', 'wrapKey', 'unwrapKey']) {
  subtle[name] = () => Promise.reject(lacking(name));
}
