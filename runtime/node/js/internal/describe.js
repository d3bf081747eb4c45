// The walk through a value that `inspect` makes.
import host from '#host';
import { arrange } from '../inspect/layout.js';
import { escapeControls, quote, showPrimitive } from '../inspect/primitives.js';
import { shapeOf, titleOf } from '../inspect/shapes.js';
import { inspect, isLanguageClass } from './inspect.js';

/** @param {string} text @param {string} style */
function colorize(text, style) {
  const codes = inspect.colors[inspect.styles[style]];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

/** The name of the nearest class that the value is an instance of, or null with no prototype. @param {object} value @returns {string | null} */
function classNameOf(value) {
  for (let owner = value; owner; owner = Object.getPrototypeOf(owner)) {
    // AsyncLocalStorage turns a promise's `constructor` into a getter.
    const constructor =
      owner === Promise.prototype ? Promise : Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
    if (typeof constructor !== 'function' || constructor.name === '') continue;
    if ({}.isPrototypeOf.call(constructor.prototype ?? {}, value)) return String(constructor.name);
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return null;
  return `${host.classOf(value)} <${classNameOf(prototype) ?? inspect(prototype, { depth: -1, customInspect: false })}>`;
}

export class Context {
  indent = 0;
  /** The level of the object that was opened last, which tells how deep the current one's contents go. */
  lastLevel = 0;
  /** @type {Set<object>} */
  #ancestors = new Set();
  /** @type {Map<object, number>} */
  #cycles = new Map();

  /** @param {Record<string, any>} options */
  constructor(options) {
    /** @type {(text: string, style: string) => string} */
    this.stylize = options.colors ? colorize : (options.stylize ?? ((text) => text));
    this.options = options;
    this.depth = options.depth ?? Infinity;
    this.maxArrayLength = Math.max(0, options.maxArrayLength ?? Infinity);
    this.maxStringLength = options.maxStringLength ?? Infinity;
    this.breakLength = options.breakLength;
    this.compact = options.compact;
    this.colors = options.colors;
    this.showHidden = options.showHidden;
    this.numericSeparator = options.numericSeparator;
  }

  /** @param {any} shown @param {number} level @returns {string} */
  show(shown, level) {
    if (Object(shown) !== shown) return showPrimitive(this, shown);
    const proxy = host.proxyParts(shown);
    if (proxy && !proxy[0]) return this.stylize('<Revoked Proxy>', 'special');
    if (proxy && this.options.showProxy) {
      if (level > this.depth) return this.stylize('Proxy [Array]', 'special');
      const parts = proxy.map((part) => this.showNested(part, level + 1));
      return arrange(this, parts, { open: 'Proxy [', close: ']' }, level + 1);
    }
    const value = proxy?.[0] ?? shown;
    const custom = this.options.customInspect && value[inspect.custom];
    if (typeof custom === 'function' && custom !== inspect && value.constructor?.prototype !== value) {
      const depth = this.options.depth === null ? null : this.depth - level;
      const result = custom.call(shown, depth, { stylize: this.stylize, ...this.options, depth }, inspect);
      if (result !== shown) {
        if (typeof result !== 'string') return this.show(result, level);
        return result.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
      }
    }
    if (!this.#ancestors.has(value)) return this.#showObject(value, level);
    if (!this.#cycles.has(value)) this.#cycles.set(value, this.#cycles.size + 1);
    return this.stylize(`[Circular *${this.#cycles.get(value)}]`, 'special');
  }

  /** @param {unknown} value @param {number} level */
  showNested(value, level, indent = 2) {
    this.indent += indent;
    const text = this.show(value, level);
    this.indent -= indent;
    return text;
  }

  /** @param {any} value @param {number} level */
  #showObject(value, level) {
    const className = classNameOf(value);
    let tag = value[Symbol.toStringTag];
    const isTagListed = (this.showHidden ? {}.hasOwnProperty : {}.propertyIsEnumerable).call(value, Symbol.toStringTag);
    if (typeof tag !== 'string' || isTagListed) tag = '';
    const subject = { value, className, tag, kind: Array.isArray(value) ? 'Array' : host.classOf(value) };
    const shape = shapeOf(this, subject);
    const inherited = this.showHidden && level <= this.depth ? inheritedFields(value) : [];
    if (!shape.items && !shape.keys.length && !inherited.length) return shape.label ?? shape.open + shape.close;
    if (level > this.depth) {
      if (subject.kind === 'RegExp') return /** @type {string} */ (shape.label);
      return this.stylize(className === null ? titleOf(subject) : `[${titleOf(subject)}]`, 'special');
    }

    this.#ancestors.add(value);
    this.lastLevel = level;
    const items = shape.items?.(level + 1) ?? [];
    const fields = shape.keys.map((key) => this.#showField(value, key, level + 1, !shape.list));
    for (const [owner, key] of inherited) fields.push(this.#showField(owner, key, level + 1, true, value));
    this.#ancestors.delete(value);

    if (this.#cycles.has(value)) {
      const mark = this.stylize(`<ref *${this.#cycles.get(value)}>`, 'special');
      if (this.compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.label = shape.label ? `${mark} ${shape.label}` : mark;
    }
    const { sorted } = this.options;
    const sort = (/** @type {string[]} */ texts) => (sorted ? texts.sort(sorted === true ? undefined : sorted) : texts);
    return arrange(this, shape.list ? items.concat(sort(fields)) : sort(items.concat(fields)), shape, level);
  }

  /** @param {any} owner @param {PropertyKey} key @param {number} level @param {boolean} isOfRecord */
  #showField(owner, key, level, isOfRecord, receiver = owner) {
    const hangs = this.compact === true && isOfRecord;
    const text = this.showSlot(owner, key, level, hangs ? 3 : 2, receiver);
    const gap = hangs && text.length > this.breakLength ? `\n${' '.repeat(this.indent + 3)}` : ' ';
    const name = String(key);
    if (typeof key === 'symbol') return `[${this.stylize(escapeControls(name), 'symbol')}]:${gap}${text}`;
    if (key === '__proto__') return `['__proto__']:${gap}${text}`;
    if (Object.getOwnPropertyDescriptor(owner, key)?.enumerable === false)
      return `[${escapeControls(name)}]:${gap}${text}`;
    return `${/^[a-z_]\w*$/i.test(name) ? this.stylize(name, 'name') : this.stylize(quote(name), 'string')}:${gap}${text}`;
  }

  /** A property's value, without running its getter unless asked. @param {any} owner @param {PropertyKey} key @param {number} level @param {number} indent */
  showSlot(owner, key, level, indent, receiver = owner) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key) ?? { value: owner[key] };
    if (!get) return set ? this.stylize('[Setter]', 'special') : this.showNested(value, level, indent);
    const special = (/** @type {string} */ text) => this.stylize(text, 'special');
    const label = set ? '[Getter/Setter' : '[Getter';
    if (this.options.getters !== true && this.options.getters !== (set ? 'set' : 'get')) return special(`${label}]`);
    try {
      const got = get.call(receiver);
      const text = this.showNested(got, level);
      return Object(got) === got ? `${special(`${label}]`)} ${text}` : `${special(`${label}:`)} ${text}${special(']')}`;
    } catch (error) {
      return `${special(`${label}:`)} <Inspection threw (${/** @type {Error} */ (error).message})>${special(']')}`;
    }
  }
}

/** What the nearest prototypes of a script's own hold, methods apart. @param {object} value */
function inheritedFields(value) {
  /** @type {[object, PropertyKey][]} */
  const fields = [];
  const seen = new Set(['constructor', ...Reflect.ownKeys(value)]);
  let owner = Object.getPrototypeOf(value);
  for (let step = 0; owner && step < 3 && typeof value !== 'function'; step++, owner = Object.getPrototypeOf(owner)) {
    if (isLanguageClass(Object.getOwnPropertyDescriptor(owner, 'constructor')?.value?.name)) break;
    for (const key of Reflect.ownKeys(owner)) {
      if (!seen.has(key) && typeof Object.getOwnPropertyDescriptor(owner, key)?.value !== 'function')
        fields.push([owner, key]);
      seen.add(key);
    }
  }
  return fields;
}

/** @param {unknown} value @param {Record<string, any>} options */
export const describe = (value, options) => new Context(options).show(value, 0);
