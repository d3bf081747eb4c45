// The browser's Intl. A request names a class and one of its methods, from the lists below and no others.

const RANGES = 'format formatToParts formatRange formatRangeToParts';
/** @type {Map<string, [Class: any, methods: string]>} */
const CLASSES = new Map([
  ['Collator', [Intl.Collator, 'compare']],
  ['DateTimeFormat', [Intl.DateTimeFormat, RANGES]],
  ['NumberFormat', [Intl.NumberFormat, RANGES]],
  ['DisplayNames', [Intl.DisplayNames, 'of']],
  ['ListFormat', [Intl.ListFormat, 'format formatToParts']],
  ['PluralRules', [Intl.PluralRules, 'select selectRange']],
  ['RelativeTimeFormat', [Intl.RelativeTimeFormat, 'format formatToParts']],
  ['Segmenter', [Intl.Segmenter, 'segment']],
]);
const LOCALE_FIELDS = 'baseName language script region calendar caseFirst collation hourCycle numberingSystem numeric';
const LOCALE_DETAILS = 'calendars collations hourCycles numberingSystems textInfo timeZones weekInfo';
const MOST_CACHED = 200;
/** @type {Map<string, any>} */
const cache = new Map();

/** @param {any} locale */
function describeLocale(locale) {
  const fields = `${LOCALE_FIELDS} ${LOCALE_DETAILS}`
    .split(' ')
    .map((name) => [name, locale[name] ?? locale[`get${name[0].toUpperCase()}${name.slice(1)}`]?.()]);
  return {
    ...Object.fromEntries(fields),
    tag: `${locale}`,
    maximal: `${locale.maximize()}`,
    minimal: `${locale.minimize()}`,
  };
}

/** @type {Map<string, (...args: any[]) => unknown>} */
const FUNCTIONS = new Map(
  /** @type {[string, (...args: any[]) => unknown][]} */ ([
    ['getCanonicalLocales', (locales) => Intl.getCanonicalLocales(locales)],
    ['supportedValuesOf', (key) => Intl.supportedValuesOf(key)],
    ['supportedLocalesOf', (type, locales, options) => CLASSES.get(type)?.[0].supportedLocalesOf(locales, options)],
    ['Locale', (tag, options) => describeLocale(new Intl.Locale(tag, options))],
    ['toLocaleLowerCase', (text, locales) => `${text}`.toLocaleLowerCase(locales)],
    ['toLocaleUpperCase', (text, locales) => `${text}`.toLocaleUpperCase(locales)],
  ]),
);

/** JSON has no NaN, -0 or BigInt, so numbers come as text. @param {any} arg */
const revive = (arg) => (arg?.bigint ? BigInt(arg.bigint) : arg?.number ? Number(arg.number) : (arg ?? undefined));

/** Node shows a plain space before AM and PM when it formats a whole date. @param {string} method @param {any} result */
const asInNode = (method, result) => (method === 'format' ? result.replaceAll('\u202f', ' ') : result);

/** @param {{ formatter?: [type: string, locales: string[], options: object], method: string, args: any[] }} request */
function run({ formatter, method, args }) {
  if (!formatter) return FUNCTIONS.get(method)?.(...args.map(revive));
  const [type, locales, options] = formatter;
  const [Class, methods = ''] = CLASSES.get(type) ?? [];
  if (!`${methods} resolvedOptions`.split(' ').includes(method)) throw new TypeError(`Intl.${type} has no ${method}`);
  const key = JSON.stringify(formatter);
  if (!cache.has(key)) {
    if (cache.size === MOST_CACHED) cache.clear();
    cache.set(key, new Class(locales, options));
  }
  const result = cache.get(key)[method](...args.map(revive));
  if (method === 'segment') return Array.from(result, ({ segment, isWordLike }) => [segment.length, isWordLike]);
  return type === 'DateTimeFormat' ? asInNode(method, result) : result;
}

/** @param {Parameters<typeof run>[0]} request */
export default async function intl(request) {
  try {
    return { value: { result: run(request) } };
  } catch (error) {
    return { value: { failure: /** @type {Error} */ (error).message, isRangeError: error instanceof RangeError } };
  }
}
