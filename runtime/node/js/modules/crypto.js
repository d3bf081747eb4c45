import host from '#host';
import { Buffer } from 'node:buffer';
import { setImmediate } from 'node:timers';
import { Hash, Hmac, KeyObject, digestNamed, hash, material } from '../crypto/hash.js';
import { checkFunction, checkInteger, isArrayBuffer } from '../internal/arguments.js';
import { BLOCK_SIZES, areSame, hkdf, pbkdf2, stretch } from '../internal/digests.js';
import { invalidType, nodeError, outOfRange, unsupported } from '../internal/errors.js';
import { fillRandomly, getRandomValues, randomUUID } from '../internal/random.js';

const MOST_BYTES = 2 ** 31 - 1;
const RANDOM_RANGE = 2 ** 48;

/** @param {unknown} value @param {string} name */
function binary(value, name) {
  if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return material(value, name);
  throw invalidType(name, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const blocking = {
  randomBytes: (size) => blocking.randomFill(Buffer.alloc(size)),
  randomFill(buffer, offset = 0, size = undefined) {
    const bytes = binary(buffer, 'buf');
    const unit = buffer.BYTES_PER_ELEMENT ?? 1;
    const start = checkInteger(offset, 'offset', 0, bytes.length / unit) * unit;
    const length =
      size === undefined ? bytes.length : checkInteger(size, 'size', 0, (bytes.length - start) / unit) * unit;
    fillRandomly(bytes.subarray(start, start + length));
    return buffer;
  },
  randomInt(first, second) {
    const [min, max] = second === undefined ? [0, first] : [first, second];
    if (!Number.isSafeInteger(min)) throw invalidType('min', 'a safe integer', min);
    if (!Number.isSafeInteger(max)) throw invalidType('max', 'a safe integer', max);
    const range = max - min;
    if (range <= 0) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
    if (range >= RANDOM_RANGE) throw outOfRange('max - min', `<= ${RANDOM_RANGE - 1}`, range);
    for (;;) {
      // Draws from the last, partial round of the range would favour low numbers.
      const drawn = Buffer.from(host.random(6)).readUIntBE(0, 6);
      if (drawn < RANDOM_RANGE - (RANDOM_RANGE % range)) return min + (drawn % range);
    }
  },
  pbkdf2: (password, salt, iterations, length, digest) =>
    pbkdf2(
      digestNamed(digest),
      material(password, 'password'),
      material(salt, 'salt'),
      checkInteger(iterations, 'iterations', 1, MOST_BYTES),
      checkInteger(length, 'keylen', 0, MOST_BYTES),
    ),
  hkdf: (digest, secret, salt, info, length) =>
    hkdf(
      digestNamed(digest),
      material(secret, 'ikm'),
      material(salt, 'salt'),
      material(info, 'info'),
      checkInteger(length, 'length'),
    ),
  scrypt(password, salt, length, options = {}) {
    const N = checkInteger(options.N ?? options.cost ?? 16384, 'N');
    const r = checkInteger(options.r ?? options.blockSize ?? 8, 'r', 1);
    const p = checkInteger(options.p ?? options.parallelization ?? 1, 'p', 1);
    if (
      N < 2 ||
      !Number.isInteger(Math.log2(N)) ||
      128 * r * (N + p + 2) > Math.min(options.maxmem ?? 2 ** 25, 2 ** 29)
    ) {
      throw nodeError(RangeError, 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS', 'Invalid scrypt params');
    }
    if (checkInteger(length, 'keylen', 0, MOST_BYTES) === 0) return Buffer.alloc(0);
    return stretch({ N, r, p, length }, material(password, 'password'), material(salt, 'salt'));
  },
};

/** @param {string} name */
const calledBack =
  (name) =>
  (/** @type {unknown[]} */ ...args) => {
    const callback = checkFunction(args.pop(), 'callback');
    setImmediate(callback, null, blocking[name](...args));
  };

/** @param {string} name */
const eitherWay =
  (name) =>
  (/** @type {unknown[]} */ ...args) =>
    (typeof args.at(-1) === 'function' ? calledBack(name) : blocking[name])(...args);

const webcrypto = {
  getRandomValues,
  randomUUID,
  get subtle() {
    return host.builtin('internal/subtle').subtle;
  },
  get CryptoKey() {
    return host.builtin('internal/subtle').CryptoKey;
  },
  [Symbol.toStringTag]: 'Crypto',
};

/** @type {Record<string, unknown>} */
const crypto = {
  Hash,
  Hmac,
  KeyObject,
  hash,
  /** @param {unknown} algorithm */
  createHash: (algorithm) => new Hash(algorithm),
  /** @param {unknown} algorithm @param {unknown} key @param {object} [options] */
  createHmac: (algorithm, key, options) => new Hmac(algorithm, key, options),
  /** @param {unknown} key @param {string} [encoding] */
  createSecretKey: (key, encoding) => new KeyObject(material(key, 'key', encoding)),
  getHashes: () => Object.keys(BLOCK_SIZES).sort(),
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  getRandomValues,
  randomUUID,
  randomBytes: eitherWay('randomBytes'),
  pseudoRandomBytes: eitherWay('randomBytes'),
  randomInt: eitherWay('randomInt'),
  /** @param {unknown} first @param {unknown} second */
  timingSafeEqual(first, second) {
    const [left, right] = [binary(first, 'buf1'), binary(second, 'buf2')];
    if (left.length === right.length) return areSame(left, right);
    throw nodeError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  },
  constants: { RSA_PKCS1_PADDING: 1, RSA_NO_PADDING: 3, RSA_PKCS1_OAEP_PADDING: 4, RSA_PKCS1_PSS_PADDING: 6 },
  webcrypto,
  get subtle() {
    return webcrypto.subtle;
  },
};

for (const name of ['randomFill', 'pbkdf2', 'hkdf', 'scrypt']) {
  crypto[name] = calledBack(name);
  crypto[`${name}Sync`] = blocking[name];
}

const ABSENT = `createCipheriv createDecipheriv createSign createVerify sign verify createPrivateKey createPublicKey
  generateKey generateKeySync generateKeyPair generateKeyPairSync publicEncrypt publicDecrypt privateEncrypt
  privateDecrypt createECDH createDiffieHellman getDiffieHellman diffieHellman generatePrime generatePrimeSync
  checkPrime checkPrimeSync X509Certificate`.split(/\s+/);

for (const name of ABSENT) {
  crypto[name] = function () {
    throw unsupported(
      `crypto.${name}`,
      'Ciphers and public keys need a package in plain JavaScript, such as node-forge.',
    );
  };
}

export default crypto;
