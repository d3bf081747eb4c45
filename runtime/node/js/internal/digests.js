// Hashes, and what is built from them, on plain bytes.
import host from '#host';
import { Buffer } from 'node:buffer';

/** @import { Hasher } from '#host' */

const NATIVE = { md5: 64, sha1: 64, sha224: 64, sha256: 64, sha384: 128, sha512: 128 };

/** The bytes in a block of each hash. @type {Record<string, number>} */
export const BLOCK_SIZES = {
  ...NATIVE,
  'sha512-224': 128,
  'sha512-256': 128,
  'sha3-224': 144,
  'sha3-256': 136,
  'sha3-384': 104,
  'sha3-512': 72,
  ripemd160: 64,
  blake2b512: 128,
  blake2s256: 64,
};

/** The usual name of a hash, which OpenSSL spells in several ways. @param {string} name */
export function findAlgorithm(name) {
  const usual = name
    .toLowerCase()
    .replace(/^rsa-/, '')
    .replace(/^sha2?-/, 'sha')
    .replace('/', '-');
  return Object.hasOwn(BLOCK_SIZES, usual) ? usual : undefined;
}

/** @param {string} algorithm @returns {Hasher} */
export const hasher = (algorithm) =>
  algorithm in NATIVE ? host.hasher(algorithm) : host.builtin('internal/rare-hashes').rareHasher(algorithm);

/** @param {Hasher} state @param {Uint8Array} bytes */
export function digestWith(state, bytes) {
  state.update(bytes);
  return state.digest();
}

/** @param {Hasher} inner @param {Hasher} outer @returns {Hasher} */
const nested = (inner, outer) => ({
  update: (bytes) => inner.update(bytes),
  digest: () => digestWith(outer.copy(), inner.digest()),
  copy: () => nested(inner.copy(), outer),
});

/** HMAC. @param {string} algorithm @param {Uint8Array} key */
export function keyedHasher(algorithm, key) {
  const block = new Uint8Array(BLOCK_SIZES[algorithm]);
  block.set(key.length > block.length ? digestWith(hasher(algorithm), key) : key);
  const [inner, outer] = [hasher(algorithm), hasher(algorithm)];
  inner.update(block.map((byte) => byte ^ 0x36));
  outer.update(block.map((byte) => byte ^ 0x5c));
  return nested(inner, outer);
}

/** Stretching a password is meant to be slow, and QuickJS would make it far slower. @param {object} job @param {Uint8Array} password @param {Uint8Array} salt */
export function stretch(job, password, salt) {
  const json = JSON.stringify({ ...job, passwordLength: password.length });
  return Buffer.from(host.call('borrow', 'stretch', json, Buffer.concat([password, salt])).bytes);
}

/** @param {string} algorithm @param {Uint8Array} password @param {Uint8Array} salt @param {number} iterations @param {number} length */
export function pbkdf2(algorithm, password, salt, iterations, length) {
  if (length && iterations > 1000 && /^sha(1|256|384|512)$/.test(algorithm)) {
    return stretch({ hash: algorithm.replace('sha', 'SHA-'), iterations, length }, password, salt);
  }
  const keyed = keyedHasher(algorithm, password);
  const key = Buffer.alloc(length);
  const counted = Buffer.concat([salt, new Uint8Array(4)]);
  for (let done = 0, block = 1; done < length; block++) {
    counted.writeUInt32BE(block, salt.length);
    /** @type {Uint8Array} */
    let round = counted;
    for (let count = 0; count < iterations; count++) {
      round = digestWith(keyed.copy(), round);
      for (let at = 0; at < round.length; at++) key[done + at] ^= round[at];
    }
    done += round.length;
  }
  return key;
}

/** @param {string} algorithm @param {Uint8Array} secret @param {Uint8Array} salt @param {Uint8Array} info @param {number} length */
export function hkdf(algorithm, secret, salt, info, length) {
  const extracted = digestWith(keyedHasher(algorithm, salt), secret);
  if (length > 255 * extracted.length)
    throw Object.assign(new RangeError('Invalid key length'), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  /** @type {Uint8Array[]} */
  const blocks = [new Uint8Array(0)];
  while ((blocks.length - 1) * extracted.length < length) {
    const input = Buffer.concat([blocks[blocks.length - 1], info, Uint8Array.of(blocks.length)]);
    blocks.push(digestWith(keyedHasher(algorithm, extracted), input));
  }
  return Buffer.concat(blocks, length).buffer;
}

/** Takes as long wherever the bytes differ. @param {Uint8Array} left @param {Uint8Array} right */
export function areSame(left, right) {
  let difference = left.length ^ right.length;
  for (let at = 0; at < left.length; at++) difference |= left[at] ^ right[at];
  return difference === 0;
}
