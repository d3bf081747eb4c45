import { invalidValue, nodeError } from '../internal/errors.js';

export const isIPv4 = (/** @type {unknown} */ text) => /^((25[0-5]|(2[0-4]|1\d|[1-9]|)\d)\.){4}$/.test(`${text}.`);

/** The eight groups of an IPv6 address, if it is one. @param {string} text */
function groupsOf(text) {
  const hex = text
    .replace(/%[\da-z.:-]+$/i, '')
    .replace(/(?<=:)[\d.]+$/, (last) =>
      isIPv4(last) ? numberOf(last).toString(16).slice(-8).replace(/^..../, '$&:') : last,
    );
  const [head, tail, extra] = hex.split('::').map((half) => (half ? half.split(':') : []));
  const missing = 8 - head.length - (tail?.length ?? 0);
  if (extra || (tail ? missing < 1 : missing)) return undefined;
  const groups = [...head, ...Array(missing).fill('0'), ...(tail ?? [])];
  return groups.every((group) => /^[\da-f]{1,4}$/i.test(group)) ? groups : undefined;
}

export const isIPv6 = (/** @type {unknown} */ text) => groupsOf(`${text}`) !== undefined;
export const isIP = (/** @type {unknown} */ text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0);

/** An IPv4 address counts as its mapping into IPv6. @param {string} address @returns {bigint} */
function numberOf(address) {
  if (isIPv4(address)) return address.split('.').reduce((number, part) => (number << 8n) + BigInt(part), 0xffffn);
  return (groupsOf(address) ?? []).reduce((number, group) => (number << 16n) + BigInt(`0x${group}`), 0n);
}

export class SocketAddress {
  /** @param {{ address?: string, family?: string, port?: number, flowlabel?: number }} [options] */
  constructor({ family = 'ipv4', address = /6/.test(family) ? '::' : '127.0.0.1', port = 0, flowlabel = 0 } = {}) {
    if (`ipv${isIP(address)}` !== family.toLowerCase())
      throw nodeError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    this.address = address;
    this.port = port;
    this.family = family.toLowerCase();
    this.flowlabel = flowlabel;
  }
}

/** @typedef {string | SocketAddress} Address */

/** @param {Address} address @param {string} [family] */
const socketAddress = (address, family) =>
  typeof address === 'string' ? new SocketAddress({ address, family }) : address;

export class BlockList {
  /** @type {{ rule: string, first: bigint, last: bigint }[]} */
  #ranges = [];

  get rules() {
    return this.#ranges.map(({ rule }) => rule);
  }

  /** @param {string} kind @param {SocketAddress} start @param {string} suffix @param {bigint} first @param {bigint} last */
  #add(kind, { family, address }, suffix, first, last) {
    this.#ranges.unshift({ rule: `${kind}: IPv${family.at(-1)} ${address}${suffix}`, first, last });
  }

  /** @param {Address} address @param {string} [family] */
  addAddress(address, family) {
    const only = socketAddress(address, family);
    this.#add('Address', only, '', numberOf(only.address), numberOf(only.address));
  }

  /** @param {Address} start @param {Address} end @param {string} [family] */
  addRange(start, end, family) {
    const [from, to] = [socketAddress(start, family), socketAddress(end, family)];
    if (numberOf(from.address) > numberOf(to.address)) throw invalidValue('start', start, 'must come before end');
    this.#add('Range', from, `-${to.address}`, numberOf(from.address), numberOf(to.address));
  }

  /** @param {Address} network @param {number} prefix @param {string} [family] */
  addSubnet(network, prefix, family) {
    const start = socketAddress(network, family);
    const hosts = (1n << BigInt((start.family === 'ipv4' ? 32 : 128) - prefix)) - 1n;
    this.#add('Subnet', start, `/${prefix}`, numberOf(start.address) & ~hosts, numberOf(start.address) | hosts);
  }

  /** @param {Address} address */
  check(address, family = 'ipv4') {
    if (typeof address === 'string' && `ipv${isIP(address)}` !== family.toLowerCase()) return false;
    const number = numberOf(socketAddress(address, family).address);
    return this.#ranges.some(({ first, last }) => first <= number && number <= last);
  }
}
