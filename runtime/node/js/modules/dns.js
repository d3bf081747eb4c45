import promises from 'node:dns/promises';

/** @param {Function} query */
const withCallback = (query) =>
  Object.assign(
    (/** @type {any[]} */ ...args) => {
      const callback = args.pop();
      query(...args).then(
        (/** @type {any} */ found) =>
          process.nextTick(callback, null, ...(found.address ? [found.address, found.family] : [found])),
        (/** @type {Error} */ error) => process.nextTick(callback, error),
      );
    },
    { [Symbol.for('nodejs.util.promisify.custom')]: query },
  );

const queries = Object.fromEntries(
  Object.entries(promises)
    .filter(([name]) => /^(lookup|resolve|reverse)/.test(name))
    .map(([name, query]) => [name, withCallback(/** @type {Function} */ (query))]),
);

class Resolver extends promises.Resolver {}
Object.assign(Resolver.prototype, queries);

export default { ...promises, ...queries, Resolver, promises, ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
