// Intl and the `toLocale…` methods, on the browser's own.
import { compareAscii } from '../web/collate.js';
import { borrow } from './borrow.js';

/** @typedef {[type: string, locales: string[], options: Record<string, unknown>]} Formatter */

const DEFAULT_LOCALE = 'en-US';

/** @param {string} method @param {unknown[]} args @param {Formatter} [formatter] */
function call(method, args, formatter) {
  const sent = args.map((arg) =>
    typeof arg === 'number' || typeof arg === 'bigint' ? { [typeof arg]: Object.is(arg, -0) ? '-0' : `${arg}` } : arg,
  );
  const { result, failure, isRangeError } = borrow('intl', { formatter, method, args: sent });
  if (failure) throw new (isRangeError ? RangeError : TypeError)(failure);
  return result;
}

/** @param {any} locales @returns {string[]} */
function localeList(locales = []) {
  return typeof locales === 'string' || locales instanceof Locale ? [`${locales}`] : Array.from(locales, String);
}

/** @param {any} options */
function plainOptions(options) {
  /** @type {Record<string, unknown>} */
  const plain = {};
  for (const key in options) {
    const value = options[key];
    if (value !== undefined) plain[key] = typeof value === 'number' && !Number.isFinite(value) ? `${value}` : value;
  }
  return plain;
}

/** @type {Map<string, boolean>} */
const knownZones = new Map();

/** The zone that `TZ` names, which is UTC if it names none, or `undefined` for the browser's. */
function defaultZone() {
  const timeZone = process.env.TZ?.replace(/^:/, '');
  if (timeZone === undefined) return undefined;
  if (!knownZones.has(timeZone)) {
    const request = { formatter: ['DateTimeFormat', [], { timeZone }], method: 'resolvedOptions', args: [] };
    knownZones.set(timeZone, !borrow('intl', request).failure);
  }
  return knownZones.get(timeZone) ? timeZone : 'UTC';
}

/** @param {string} type @param {unknown} locales @param {unknown} options @returns {Formatter} */
function formatterOf(type, locales, options) {
  const plain = plainOptions(options);
  if (type === 'DateTimeFormat') plain.timeZone ??= defaultZone();
  return [type, [...localeList(locales), DEFAULT_LOCALE], plain];
}

/** @type {Map<string, string>} */
const zoneNames = new Map();

/** Such as "Eastern Standard Time". @param {Date} date @param {string} text Ends in the date's offset. */
export function zoneName(date, text) {
  const key = `${process.env.TZ}${text.slice(-5)}`;
  if (!zoneNames.has(key)) {
    const parts = call('formatToParts', [Number(date)], formatterOf('DateTimeFormat', [], { timeZoneName: 'long' }));
    zoneNames.set(key, parts.at(-1).value);
  }
  return zoneNames.get(key);
}

/** @param {Formatter} collator @param {string} a @param {string} b */
function compare(collator, a, b) {
  const isEnglish = /^en(-US|-GB)?$/.test(collator[1][0]) && !Object.keys(collator[2]).length;
  return (isEnglish ? compareAscii(a, b) : undefined) ?? call('compare', [a, b], collator);
}

/** @param {Formatter} segmenter @param {string} input */
function segment(segmenter, input) {
  let end = 0;
  /** @type {{ segment: string, index: number }[]} */
  const segments = call('segment', [input], segmenter).map(
    (/** @type {[number, boolean | null]} */ [length, isWordLike]) => {
      const index = end;
      return { segment: input.slice(index, (end += length)), index, input, ...(isWordLike !== null && { isWordLike }) };
    },
  );
  return {
    containing: (at = 0) => (at < input.length ? segments.findLast(({ index }) => index <= at) : undefined),
    [Symbol.iterator]: () => segments.values(),
  };
}

const toTime = (/** @type {any} */ date) => (date === undefined ? Date.now() : Number(date));
const toAmount = (/** @type {any} */ value) =>
  typeof value === 'string' || typeof value === 'bigint' ? value : Number(value);
const RANGES = ['format', 'formatToParts', 'formatRange', 'formatRangeToParts'];

/** Each class's methods, and how they convert their two arguments. @type {Record<string, [string[], ...((value: any) => unknown)[]]>} */
const CLASSES = {
  Collator: [['compare'], String, String],
  DateTimeFormat: [RANGES, toTime, Number],
  NumberFormat: [RANGES, toAmount, toAmount],
  DisplayNames: [['of'], String],
  ListFormat: [['format', 'formatToParts'], (list = []) => [...list]],
  PluralRules: [['select', 'selectRange'], Number, Number],
  RelativeTimeFormat: [['format', 'formatToParts'], Number, String],
  Segmenter: [['segment'], String],
};

/** @param {object} target @param {Record<string, unknown>} members @param {string} [tag] */
function define(target, members, tag) {
  for (const name in members)
    Object.defineProperty(target, name, { value: members[name], writable: true, configurable: true });
  return tag ? Object.defineProperty(target, Symbol.toStringTag, { value: tag, configurable: true }) : target;
}

/** @param {string} type */
function makeClass(type) {
  const [methods, ...converters] = CLASSES[type];
  // The three oldest classes may be called without `new`, and their main method is bound.
  const isOld = /^(Collator|DateTimeFormat|NumberFormat)$/.test(type);
  /** @type {WeakMap<object, { formatter: Formatter, bound?: Function }>} */
  const states = new WeakMap();
  const stateOf = (/** @type {object} */ instance) => {
    const state = states.get(instance);
    if (!state) throw new TypeError(`A method of Intl.${type} was called on an incompatible receiver`);
    return state;
  };
  /** @param {unknown} [locales] @param {unknown} [options] */
  function Class(locales = undefined, options = undefined) {
    if (!new.target && !isOld) throw new TypeError(`Constructor Intl.${type} requires 'new'`);
    const instance = Object.create((new.target ?? Class).prototype);
    const formatter = formatterOf(type, locales, options);
    if (locales !== undefined || options !== undefined || type === 'DisplayNames')
      call('resolvedOptions', [], formatter);
    states.set(instance, { formatter });
    return instance;
  }
  for (const method of [...methods, 'resolvedOptions']) {
    /** @this {object} @param {unknown[]} given */
    const run = function (...given) {
      const { formatter } = stateOf(this);
      const args = /** @type {any[]} */ (converters.map((convert, at) => convert(given[at])));
      if (method === 'compare') return compare(formatter, args[0], args[1]);
      return method === 'segment' ? segment(formatter, args[0]) : call(method, args, formatter);
    };
    define(Class.prototype, { [method]: run });
    if (!isOld || method !== methods[0]) continue;
    Object.defineProperty(Class.prototype, method, {
      get() {
        return (stateOf(this).bound ??= run.bind(this));
      },
    });
  }
  define(Class.prototype, {}, `Intl.${type}`);
  const supportedLocalesOf = (/** @type {unknown} */ locales, /** @type {unknown} */ options) =>
    call('supportedLocalesOf', [type, localeList(locales), plainOptions(options)]);
  return define(Class, { name: type, supportedLocalesOf });
}

class Locale {
  #fields;

  /** @param {unknown} tag @param {object} [options] */
  constructor(tag, options = undefined) {
    this.#fields = call('Locale', [tag instanceof Locale ? `${tag}` : tag, plainOptions(options)]);
  }

  maximize() {
    return new Locale(this.#fields.maximal);
  }
  minimize() {
    return new Locale(this.#fields.minimal);
  }
  toString() {
    return this.#fields.tag;
  }

  static {
    const names = `baseName language script region calendar caseFirst collation hourCycle numberingSystem numeric
      calendars collations hourCycles numberingSystems textInfo timeZones weekInfo`.split(/\s+/);
    for (const name of names)
      Object.defineProperty(this.prototype, name, {
        get() {
          return this.#fields[name];
        },
        configurable: true,
      });
    define(this.prototype, {}, 'Intl.Locale');
  }
}

export const Intl = define(
  {},
  {
    getCanonicalLocales: (/** @type {unknown} */ locales) => call('getCanonicalLocales', [localeList(locales)]),
    supportedValuesOf: (/** @type {unknown} */ key) => call('supportedValuesOf', [`${key}`]),
    ...Object.fromEntries(Object.keys(CLASSES).map((type) => [type, makeClass(type)])),
    Locale,
  },
  'Intl',
);

const DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
const DATE_FIELDS = ['weekday', 'year', 'month', 'day', 'dateStyle'];
const TIME_FIELDS = ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits', 'timeStyle'];
const { getTime } = Date.prototype;

/** @param {string[]} fields The options, any of which turns the defaults off. @param {object} defaults @param {string} [refused] */
const dateMethod =
  (fields, defaults, refused = '') =>
  (/** @type {Date} */ date, /** @type {unknown[]} */ ...args) => {
    const time = getTime.call(date);
    if (Number.isNaN(time)) return 'Invalid Date';
    const formatter = formatterOf('DateTimeFormat', args[0], args[1]);
    if (refused in formatter[2]) throw new TypeError(`Invalid option : ${refused}`);
    if (!fields.some((field) => field in formatter[2])) Object.assign(formatter[2], defaults);
    return call('format', [time], formatter);
  };

/** @param {'toLowerCase' | 'toUpperCase'} plain @param {string} method */
const caseMethod = (plain, method) => (/** @type {unknown} */ text, /** @type {unknown} */ locales) =>
  locales === undefined ? `${text}`[plain]() : call(method, [`${text}`, localeList(locales)]);

/** @param {any} amount @param {unknown} locales @param {unknown} options */
const formatAmount = (amount, locales, options) =>
  call('format', [amount.valueOf()], formatterOf('NumberFormat', locales, options));

/** @param {ArrayLike<any>} list @param {unknown[]} args */
const formatList = (list, ...args) => Array.from(list, (item) => item?.toLocaleString(...args) ?? '').join();

/** Each takes its receiver first. @type {Record<string, Record<string, (receiver: any, ...args: any[]) => unknown>>} */
export const localeMethods = {
  Number: { toLocaleString: formatAmount },
  BigInt: { toLocaleString: formatAmount },
  Array: { toLocaleString: formatList },
  Date: {
    toLocaleString: dateMethod([...DATE_FIELDS, ...TIME_FIELDS], { ...DATE, ...TIME }),
    toLocaleDateString: dateMethod(DATE_FIELDS, DATE, 'timeStyle'),
    toLocaleTimeString: dateMethod(TIME_FIELDS, TIME, 'dateStyle'),
  },
  String: {
    localeCompare: (a, b, locales, options) =>
      (locales === undefined && options === undefined ? compareAscii(`${a}`, `${b}`) : undefined) ??
      compare(formatterOf('Collator', locales, options), `${a}`, `${b}`),
    toLocaleLowerCase: caseMethod('toLowerCase', 'toLocaleLowerCase'),
    toLocaleUpperCase: caseMethod('toUpperCase', 'toLocaleUpperCase'),
  },
};
