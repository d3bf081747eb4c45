// Hashes that the host lacks, in JavaScript.
import { blake2b, blake2s } from '@noble/hashes/blake2.js';
import { ripemd160 } from '@noble/hashes/legacy.js';
import { sha512_224, sha512_256 } from '@noble/hashes/sha2.js';
import { sha3_224, sha3_256, sha3_384, sha3_512 } from '@noble/hashes/sha3.js';

/** @type {Record<string, { create(): any }>} */
const HASHES = {
  blake2b512: blake2b,
  blake2s256: blake2s,
  ripemd160,
  'sha512-224': sha512_224,
  'sha512-256': sha512_256,
  'sha3-224': sha3_224,
  'sha3-256': sha3_256,
  'sha3-384': sha3_384,
  'sha3-512': sha3_512,
};

/** @param {any} state @returns {import('#host').Hasher} */
const hasherOf = (state) => ({
  update: (bytes) => state.update(bytes),
  digest: () => state.clone().digest(),
  copy: () => hasherOf(state.clone()),
});

/** @param {string} algorithm */
export const rareHasher = (algorithm) => hasherOf(HASHES[algorithm].create());
