// What `inspect` shows for each kind of object, apart from its named properties.
import host from '#host';
import { plural, showPrimitive } from './primitives.js';
import { showStack } from './stack.js';

/**
 * @typedef {import('../internal/describe.js').Context} Context
 * @typedef {object} Shape
 * @property {string} open
 * @property {string} close
 * @property {PropertyKey[]} keys
 * @property {string} [label] All that is shown if there are no keys.
 * @property {unknown} [list] Set if the entries may go in columns.
 * @property {(level: number) => string[]} [items] Absent if there are none.
 * @typedef {{ value: any, kind: string, className: string | null, tag: string }} Subject
 */

const isIndex = (/** @type {PropertyKey} */ key) => typeof key === 'string' && /^(0|[1-9]\d{0,8})$/.test(key);
const more = (/** @type {number} */ count) => (count > 0 ? [`... ${plural(count, 'more item')}`] : []);

/** @param {Context} context @param {object} value */
function keysOf(context, value) {
  if (context.showHidden) return Reflect.ownKeys(value);
  const symbols = Object.getOwnPropertySymbols(value).filter((key) => ({}).propertyIsEnumerable.call(value, key));
  return [...Object.keys(value), ...symbols];
}

/** Indices come first among keys, so the rest are found from the end. @param {Context} context @param {any} list */
function namedKeysOf(context, list) {
  // Listing a million indices to find a rare named property would cost far more than the output.
  if (list.length > 100_000) return [];
  const keys = keysOf(context, list);
  return keys.slice(keys.findLastIndex(isIndex) + 1);
}

/** Such as `Map(2)`, `Foo [bar]` or `[Object: null prototype]`. @param {Subject} subject */
export function titleOf({ className, tag, kind }, size = '') {
  const name = className === null ? `[${kind}${size}: null prototype]` : className + size;
  return tag && tag !== (className ?? kind) ? `${name} [${tag}]` : name;
}

/** @param {Context} context @param {any[]} array @param {number} level */
function arrayItems(context, array, level) {
  const items = [];
  /** @type {number[] | undefined} */
  let present;
  let at = 0;
  while (at < array.length && items.length < context.maxArrayLength) {
    if (Object.hasOwn(array, at)) {
      items.push(context.showSlot(array, at++, level, 2));
      continue;
    }
    present ??= Object.keys(array).filter(isIndex).map(Number).reverse();
    while (present[present.length - 1] <= at) present.pop();
    const end = present.at(-1) ?? array.length;
    items.push(context.stylize(`<${plural(end - at, 'empty item')}>`, 'undefined'));
    at = end;
  }
  return items.concat(more(array.length - at));
}

/** @param {Context} context @param {Iterable<any>} values @param {number} size @param {(value: any) => string} show */
function firstItems(context, values, size, show) {
  const items = [];
  for (const value of values) {
    if (items.length >= context.maxArrayLength) break;
    items.push(show(value));
  }
  return items.concat(more(size - items.length));
}

/** @param {Context} context @param {Subject} subject */
function functionLabel(context, { value, kind, className, tag }) {
  const source = Function.prototype.toString.call(value);
  const tagged = tag && tag !== className ? ` [${tag}]` : '';
  if (/^class[\s{/]/.test(source) && !/^class\s*\(/.test(source)) {
    const name = (Object.hasOwn(value, 'name') && value.name) || '(anonymous)';
    const parent = className === null ? '[null prototype]' : Object.getPrototypeOf(value).name;
    const unusual = className !== null && className !== 'Function' ? ` [${className}]` : '';
    return context.stylize(
      `[class ${String(name)}${unusual}${tagged}${parent ? ` extends ${parent}` : ''}]`,
      'special',
    );
  }
  const type = kind.endsWith('Function') ? kind : 'Function';
  const name = value.name === '' ? ' (anonymous)' : `: ${String(value.name)}`;
  const unusual = className !== null && className !== type ? ` ${className}` : '';
  return context.stylize(
    `[${type}${className === null ? ' (null prototype)' : ''}${name}]${unusual}${tagged}`,
    'special',
  );
}

/** @param {Context} context @param {Subject} subject */
function boxLabel(context, { value, kind, className, tag }) {
  const primitive = /** @type {any} */ ({ Number, String, Boolean, Symbol, BigInt })[kind].prototype.valueOf.call(
    value,
  );
  const unusual = className === kind ? '' : ` (${className ?? 'null prototype'})`;
  const label = `[${kind}${unusual}: ${showPrimitive(context, primitive, (text) => text)}]`;
  return context.stylize(tag && tag !== className ? `${label} [${tag}]` : label, kind.toLowerCase());
}

/** @param {Context} context @param {ArrayBuffer} buffer */
function bufferContents(context, buffer) {
  if (/** @type {any} */ (buffer).detached) return context.stylize('(detached)', 'special');
  const bytes = new Uint8Array(buffer);
  const hex = host.decode(bytes.subarray(0, context.maxArrayLength), 'hex').replace(/..(?!$)/g, '$& ');
  const rest = bytes.length - context.maxArrayLength;
  return `${context.stylize('[Uint8Contents]', 'special')}: <${hex}${rest > 0 ? ` ... ${plural(rest, 'more byte')}` : ''}>`;
}

/** @param {Context} context @param {Subject} subject @returns {Shape} */
function listShape(context, subject) {
  const { value, kind, className, tag } = subject;
  const isPlain = className === 'Array' && !tag;
  const open = isPlain ? '[' : `${titleOf(subject, `(${value.length})`)} [`;
  const shape = { open, close: ']', keys: namedKeysOf(context, value), list: value };
  if (kind === 'Array') return value.length ? { ...shape, items: (level) => arrayItems(context, value, level) } : shape;
  if (!value.length && !context.showHidden) return shape;
  const hidden = context.showHidden ? ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'] : [];
  const items = (/** @type {number} */ level) => [
    ...firstItems(context, Uint8Array.prototype.values.call(value), value.length, (item) =>
      showPrimitive(context, item),
    ),
    ...hidden.map((key) => `[${key}]: ${context.showNested(value[key], level)}`),
  ];
  return { ...shape, items };
}

/** @param {Context} context @param {Subject} subject @param {Shape} shape @returns {Shape} */
function collectionShape(context, subject, shape) {
  const { value, kind } = subject;
  const prototype = /** @type {any} */ (kind === 'Map' ? Map : Set).prototype;
  const size = Reflect.get(prototype, 'size', value);
  const open = `${titleOf(subject, `(${size})`)} {`;
  if (!size) return { ...shape, open };
  const items = (/** @type {number} */ level) =>
    firstItems(context, prototype.entries.call(value), size, (entry) =>
      entry
        .slice(kind === 'Map' ? 0 : 1)
        .map((/** @type {any} */ part) => context.showNested(part, level))
        .join(' => '),
    );
  return { ...shape, open, items };
}

/** @param {Context} context @param {Subject} subject @returns {Shape} */
export function shapeOf(context, subject) {
  const { value, kind, className, tag } = subject;
  if (kind.endsWith('Array')) return listShape(context, subject);
  const keys = kind === 'String' ? namedKeysOf(context, value) : keysOf(context, value);
  const title = titleOf(subject);
  const shape = { open: title === 'Object' ? '{' : `${title} {`, close: '}', keys };
  const labelled = (/** @type {string} */ label) => ({ open: '{', close: '}', keys, label });
  const unusual = title === kind ? '' : `${title} `;
  if (typeof value === 'function') return labelled(functionLabel(context, subject));
  if (kind === 'Error' || value instanceof Error) return labelled(showStack(context, value, title, keys));
  switch (kind) {
    case 'Map':
    case 'Set':
      return collectionShape(context, subject, shape);
    case 'Number':
    case 'String':
    case 'Boolean':
    case 'Symbol':
    case 'BigInt':
      return labelled(boxLabel(context, subject));
    case 'RegExp':
      return labelled(context.stylize(unusual + String(new RegExp(value)), 'regexp'));
    case 'Date': {
      const date = new Date(Date.prototype.getTime.call(value));
      return labelled(context.stylize(unusual + (date.toJSON() ?? 'Invalid Date'), 'date'));
    }
    case 'Arguments':
      return { open: '[Arguments] {', close: '}', keys };
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
      return { ...shape, keys: ['byteLength', ...keys], items: () => [bufferContents(context, value)] };
    case 'DataView':
      return { ...shape, keys: ['byteLength', 'byteOffset', 'buffer', ...keys] };
    case 'WeakMap':
    case 'WeakSet':
      return { ...shape, items: () => [context.stylize('<items unknown>', 'special')] };
    case 'Map Iterator':
    case 'Set Iterator':
      return { ...shape, ...iteratorShape(context, value, kind) };
    case 'Promise':
      return { ...shape, items: (level) => [promiseContents(context, value, level)] };
    default:
      return className === null && tag === 'Module' ? { ...shape, open: '[Module: null prototype] {' } : shape;
  }
}

/** Reading the iterator itself would use it up. @param {Context} context @param {object} iterator @param {string} kind */
function iteratorShape(context, iterator, kind) {
  const parts = host.iteratorParts(iterator);
  if (!parts) return { open: `[${kind}] {`, items: () => [context.stylize('<items unknown>', 'special')] };
  const [collection, method] = parts;
  const { prototype } = kind === 'Map Iterator' ? Map : Set;
  const all = collection ? [.../** @type {Function} */ (prototype[method]).call(collection)] : [];
  const shown = all.slice(0, context.maxArrayLength);
  return {
    open: `[${method === 'entries' ? kind.replace('Iterator', 'Entries') : kind}] {`,
    items: (/** @type {number} */ level) => [
      ...shown.map((item) => context.showNested(item, method === 'entries' ? level - 1 : level)),
      ...more(all.length - shown.length),
    ],
  };
}

/** @param {Context} context @param {Promise<unknown>} promise @param {number} level */
function promiseContents(context, promise, level) {
  const [state, result] = host.promiseState(promise);
  if (state === 'pending') return context.stylize('<pending>', 'special');
  return (
    (state === 'rejected' ? `${context.stylize('<rejected>', 'special')} ` : '') + context.showNested(result, level)
  );
}
