// `inspect` and `format`. What an object looks like is in `describe`, which printing text and numbers never loads.
import host from '#host';
import { invalidType } from './errors.js';

/** @typedef {Record<string, any>} Options */

const defaults = Object.seal({
  showHidden: false, depth: 2, colors: false, customInspect: true, showProxy: false, maxArrayLength: 100,
  maxStringLength: 10000, breakLength: 80, compact: 3, sorted: false, getters: false, numericSeparator: false,
});

/** @param {unknown} value @param {any} [options] @param {any[]} positional The old form's depth and colours. */
export function inspect(value, options = undefined, ...positional) {
  /** @type {Options} */
  const settings = { ...defaults };
  if (positional[0] !== undefined) settings.depth = positional[0];
  if (positional[1] !== undefined) settings.colors = positional[1];
  if (typeof options === 'boolean') settings.showHidden = options;
  else Object.assign(settings, options);
  const isPlain = !settings.colors && !settings.stylize && !settings.numericSeparator;
  if (isPlain && typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
  if (isPlain && (value === undefined || value === null || typeof value === 'boolean')) return `${value}`;
  return /** @type {string} */ (host.builtin('internal/describe').describe(value, settings));
}

inspect.custom = Symbol.for('nodejs.util.inspect.custom');
inspect.defaultOptions = defaults;
Object.defineProperty(inspect, 'defaultOptions', {
  enumerable: false,
  get: () => defaults,
  set(options) {
    if (typeof options !== 'object' || options === null) throw invalidType('options', 'object', options);
    Object.assign(defaults, options);
  },
});

/** The codes that turn each style on and off. @type {Record<string, number[]>} */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27],
  hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24], framed: [51, 54], overlined: [53, 55],
});
['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'].forEach((hue, at) => {
  colors[hue.toLowerCase()] = [30 + at, 39];
  colors[`bg${hue}`] = [40 + at, 49];
  colors[at ? `${hue.toLowerCase()}Bright` : 'gray'] = [90 + at, 39];
  colors[at ? `bg${hue}Bright` : 'bgGray'] = [100 + at, 49];
});
const aliases = {
  grey: 'gray', blackBright: 'gray', bgGrey: 'bgGray', bgBlackBright: 'bgGray', faint: 'dim', conceal: 'hidden',
  crossedout: 'strikethrough', strikeThrough: 'strikethrough', crossedOut: 'strikethrough', swapColors: 'inverse',
  swapcolors: 'inverse', doubleUnderline: 'doubleunderline',
};
for (const [alias, name] of Object.entries(aliases)) {
  Object.defineProperty(colors, alias, { value: colors[name], writable: true, configurable: true });
}
inspect.colors = colors;
inspect.styles = /** @type {Record<string, string>} */ (Object.assign(Object.create(null), {
  special: 'cyan', number: 'yellow', bigint: 'yellow', boolean: 'yellow', undefined: 'grey', null: 'bold',
  string: 'green', symbol: 'green', date: 'magenta', regexp: 'red', module: 'underline',
}));

/** @param {any[]} args */
export const format = (...args) => interpolate(undefined, args);

/** @param {Options} options @param {any[]} args */
export function formatWithOptions(options, ...args) {
  if (typeof options !== 'object' || options === null) throw invalidType('inspectOptions', 'object', options);
  return interpolate(options, args);
}

/** @param {Options | undefined} options @param {any[]} args @returns {string} */
function interpolate(options, args) {
  let text = '';
  let next = 0;
  if (typeof args[0] === 'string') {
    if (args.length === 1) return args[0];
    next = 1;
    text = !args[0].includes('%') ? args[0] : args[0].replace(/%([sdifjoOc%])/g, (whole, letter) => {
      if (letter === '%') return '%';
      return next < args.length ? substitute(letter, args[next++], options) : whole;
    });
  }
  for (; next < args.length; next++) {
    text += (next ? ' ' : '') + (typeof args[next] === 'string' ? args[next] : inspect(args[next], options));
  }
  return text;
}

/** @param {string} letter @param {any} value @param {Options | undefined} options @returns {string} */
function substitute(letter, value, options) {
  if (letter === 'c') return '';
  if (letter === 'j') return toJson(value);
  if (letter === 'O') return inspect(value, options);
  if (letter === 'o') return inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
  if (letter === 's' && typeof value !== 'number' && typeof value !== 'bigint') {
    if (typeof value !== 'object' || value === null || hasOwnConversion(value)) return String(value);
    return inspect(value, { ...options, compact: 3, colors: false, depth: 0 });
  }
  let number = value;
  if (typeof value === 'symbol') number = NaN;
  else if (letter === 'f') number = parseFloat(value);
  else if (typeof value !== 'bigint' && letter !== 's') number = letter === 'i' ? parseInt(value) : Number(value);
  return inspect(number, { numericSeparator: options?.numericSeparator ?? defaults.numericSeparator });
}

/** Whether a script, not the language, decides how this object becomes a string. @param {any} value */
function hasOwnConversion(value) {
  let owner = host.proxyParts(value)?.[0] ?? value;
  if (typeof owner[Symbol.toPrimitive] === 'function' && host.classOf(owner) !== 'Date') return true;
  if (typeof owner.toString !== 'function') return false;
  if (Object.hasOwn(owner, 'toString')) return true;
  while (owner && !Object.hasOwn(owner, 'toString')) owner = Object.getPrototypeOf(owner);
  const constructor = owner && Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
  return typeof constructor !== 'function' || !isLanguageClass(constructor.name);
}

/** @param {string} name */
export const isLanguageClass = (name) =>
  /^(Object|Function|Number|Boolean|String|Symbol|BigInt|Date|Promise|RegExp|ArrayBuffer|DataView)$/.test(name) ||
  /^((Weak)?(Map|Set)|WeakRef|(Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error)$/.test(name) ||
  /^((Big)?(Int|Uint|Float)\d+(Clamped)?)?Array$/.test(name);

/** @param {unknown} value */
function toJson(value) {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && /circular/i.test(error.message)) return '[Circular]';
    throw error;
  }
}
