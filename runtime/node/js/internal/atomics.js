// `Atomics` for one thread, where every step is atomic already. Scripts use `wait` as a blocking sleep.
import host from '#host';
import { unsupported } from './errors.js';
import { blockOn } from './loop.js';

/** @param {any} array @param {number} index */
function load(array, index) {
  if (!/^(?:Big)?(?:Ui|I)nt\d+Array$/.test(host.classOf(Object(array)))) {
    throw new TypeError(`${Object.prototype.toString.call(array)} is not an integer typed array.`);
  }
  if (array[index] === undefined) throw new RangeError('Invalid atomic access index');
  return array[index];
}

/** @param {(old: any, ...operands: any[]) => unknown} change @returns {(array: any, index: number, ...operands: any[]) => any} */
const updating =
  (change) =>
  (array, index, ...operands) => {
    const old = load(array, index);
    // As the array would hold them.
    array[index] = change(old, ...array.constructor.from(operands));
    return old;
  };

const exchange = updating((_, value) => value);

/** @param {any} array @param {number} index @param {unknown} expected */
function wait(array, index, expected, ms = Infinity) {
  if (load(array, index) !== array.constructor.of(expected)[0]) return 'not-equal';
  if (!(ms < Infinity)) throw unsupported('Atomics.wait without a time limit', 'No other thread could end it.');
  for (const until = host.now() + Number(ms); host.now() < until;) blockOn([], until - host.now());
  return 'timed-out';
}

export const Atomics = {
  load,
  exchange,
  wait,
  /** @param {any} array @param {number} index @param {unknown} value */
  store: (array, index, value) => (exchange(array, index, value), value),
  add: updating((old, value) => old + value),
  sub: updating((old, value) => old - value),
  and: updating((old, value) => old & value),
  or: updating((old, value) => old | value),
  xor: updating((old, value) => old ^ value),
  compareExchange: updating((old, expected, value) => (old === expected ? value : old)),
  /** @param {any} array @param {number} index */
  notify: (array, index) => (load(array, index), 0),
  isLockFree: (/** @type {number} */ bytes) => [1, 2, 4, 8].includes(bytes),
  [Symbol.toStringTag]: 'Atomics',
};
