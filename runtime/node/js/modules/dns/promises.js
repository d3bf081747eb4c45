import { unsupported } from '../../internal/errors.js';
import { isIP } from '../../net/addresses.js';

const ADVICE = 'A tab cannot ask a name server. Give the name to fetch.';
const RECORDS = ',4,6,Any,Caa,Cname,Mx,Naptr,Ns,Ptr,Soa,Srv,Txt'.split(',');
const failing = (/** @type {string} */ name) => () => Promise.reject(unsupported(`dns.${name}`, ADVICE));
const queries = Object.fromEntries(
  ['reverse', ...RECORDS.map((record) => `resolve${record}`)].map((name) => [name, failing(name)]),
);

/** Knows only what needs no server. @param {string} name @param {number | { family?: number, all?: boolean }} [options] */
async function lookup(name, options = {}) {
  const { family, all = false } = typeof options === 'number' ? { family: options } : options;
  const address = name === 'localhost' ? (family === 6 ? '::1' : '127.0.0.1') : name;
  if (!isIP(address)) throw unsupported(`Looking up ${name}`, ADVICE);
  const found = { address, family: isIP(address) };
  return all ? [found] : found;
}

class Resolver {
  /** @type {string[]} */
  #servers = [];

  getServers() {
    return [...this.#servers];
  }
  setServers(/** @type {string[]} */ servers) {
    this.#servers = [...servers];
  }
  /** Every query has failed already. */
  cancel() {}
}
Object.assign(Resolver.prototype, queries);

const resolver = new Resolver();
let order = 'verbatim';
const CODES =
  'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT CANCELLED';

export default {
  ...queries,
  ...Object.fromEntries(CODES.split(' ').map((code) => [code, `E${code}`])),
  lookup,
  lookupService: failing('lookupService'),
  Resolver,
  getServers: () => resolver.getServers(),
  setServers: (/** @type {string[]} */ servers) => resolver.setServers(servers),
  getDefaultResultOrder: () => order,
  setDefaultResultOrder: (/** @type {string} */ wanted) => void (order = wanted),
};
