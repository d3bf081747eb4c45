// Derives a key from a password, by PBKDF2 or scrypt (RFC 7914). The bytes are the password, then the salt.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {string} hash @param {Bytes} password @param {Bytes} salt @param {number} iterations @param {number} length */
async function pbkdf2(hash, password, salt, iterations, length) {
  const key = await crypto.subtle.importKey('raw', password, 'PBKDF2', false, ['deriveBits']);
  return new Uint8Array(await crypto.subtle.deriveBits({ name: 'PBKDF2', hash, salt, iterations }, key, length * 8));
}

const words = new Int32Array(16);

/** @param {number} value @param {number} bits */
const rotate = (value, bits) => (value << bits) | (value >>> (32 - bits));

/** @param {number} a @param {number} b @param {number} c @param {number} d */
function quarterRound(a, b, c, d) {
  words[b] ^= rotate(words[a] + words[d], 7);
  words[c] ^= rotate(words[b] + words[a], 9);
  words[d] ^= rotate(words[c] + words[b], 13);
  words[a] ^= rotate(words[d] + words[c], 18);
}

/** Salsa20/8, in place. @param {Int32Array} state */
function salsa(state) {
  words.set(state);
  for (let round = 0; round < 8; round += 2) {
    quarterRound(0, 4, 8, 12);
    quarterRound(5, 9, 13, 1);
    quarterRound(10, 14, 2, 6);
    quarterRound(15, 3, 7, 11);
    quarterRound(0, 1, 2, 3);
    quarterRound(5, 6, 7, 4);
    quarterRound(10, 11, 8, 9);
    quarterRound(15, 12, 13, 14);
  }
  for (let at = 0; at < 16; at++) state[at] += words[at];
}

/** @param {Int32Array} input @param {Int32Array} output */
function mixBlock(input, output) {
  const state = input.slice(-16);
  for (let part = 0; part < input.length / 16; part++) {
    for (let at = 0; at < 16; at++) state[at] ^= input[part * 16 + at];
    salsa(state);
    output.set(state, (part >> 1) * 16 + (part & 1) * (input.length / 2));
  }
}

/** @param {Int32Array} block @param {number} cost */
function mixThroughMemory(block, cost) {
  const { length } = block;
  const table = new Int32Array(length * cost);
  for (let row = 0; row < cost; row++) {
    table.set(block, row * length);
    mixBlock(table.subarray(row * length, (row + 1) * length), block);
  }
  const mixed = new Int32Array(length);
  for (let step = 0; step < cost; step++) {
    const start = (block[length - 16] & (cost - 1)) * length;
    for (let at = 0; at < length; at++) mixed[at] = block[at] ^ table[start + at];
    mixBlock(mixed, block);
  }
}

/**
 * @param {{ passwordLength: number, length: number } & ({ hash: string, iterations: number } | { N: number, r: number, p: number })} job
 * @param {Bytes} bytes
 */
export default async function stretch(job, bytes) {
  const [password, salt] = [bytes.slice(0, job.passwordLength), bytes.slice(job.passwordLength)];
  if ('hash' in job) return { value: null, bytes: await pbkdf2(job.hash, password, salt, job.iterations, job.length) };
  const size = 128 * job.r;
  const blocks = await pbkdf2('SHA-256', password, salt, 1, size * job.p);
  for (let at = 0; at < blocks.length; at += size) mixThroughMemory(new Int32Array(blocks.buffer, at, size / 4), job.N);
  return { value: null, bytes: await pbkdf2('SHA-256', password, blocks, 1, job.length) };
}
