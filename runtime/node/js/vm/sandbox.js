// Makes an object serve as the globals of a context. QuickJS cannot intercept its global object, so that inherits from
// the object and forwards to it. What a script declares or deletes is carried over before and after each run.

const { defineProperty, getOwnPropertyDescriptor, hasOwn } = Object;

/** The object that each context's global inherits from. @type {WeakMap<object, object>} */
const objectOfGlobal = new WeakMap();

// jsdom gives a context's global a prototype, which would cut it off from its object. The object takes it instead.
Object.setPrototypeOf = new Proxy(Object.setPrototypeOf, {
  apply(setPrototypeOf, _, [target, prototype]) {
    setPrototypeOf(objectOfGlobal.get(target) ?? target, prototype);
    return target;
  },
});

/** How to forward a name of each object. @type {WeakMap<object, (key: string | symbol) => void>} */
const forwarders = new WeakMap();

// jsdom marks the object between runs, and then asks whether the mark is the global's own.
Object.defineProperty = new Proxy(defineProperty, {
  apply(_, __, [target, key, descriptor]) {
    defineProperty(target, key, descriptor);
    if (typeof key === 'symbol') forwarders.get(target)?.(key);
    return target;
  },
});

export class Sandbox {
  #object;
  /** The getter that forwards each name. @type {Map<string | symbol, () => unknown>} */
  #forwarded = new Map();
  /** The last value of each `var` and function, which cannot become accessors. @type {Map<string | symbol, unknown>} */
  #declared = new Map();
  /** The language's own globals, which stay out of the object until a script replaces them. */
  #intrinsics;

  /** @param {any} object @param {any} global */
  constructor(object, global) {
    this.#object = object;
    this.global = global;
    this.#intrinsics = new Map(
      Reflect.ownKeys(global).map((key) => [key, getOwnPropertyDescriptor(global, key)?.value]),
    );
    Object.setPrototypeOf(global, object);
    objectOfGlobal.set(global, object);
    forwarders.set(object, (key) => this.#forward(key));
    this.sync();
  }

  /** @param {string | symbol} key */
  #forward(key) {
    const object = this.#object;
    const get = () => (object[key] === object ? this.global : object[key]);
    const set = (/** @type {unknown} */ value) => void Reflect.set(object, key, value);
    const { enumerable } = getOwnPropertyDescriptor(object, key) ?? {};
    if (Reflect.defineProperty(this.global, key, { get, set, enumerable, configurable: true }))
      this.#forwarded.set(key, get);
  }

  /** @param {string | symbol} key @param {PropertyDescriptor} own */
  #syncDeclared(key, own) {
    const isUnchanged = this.#declared.has(key) && Object.is(this.#declared.get(key), own.value);
    if (isUnchanged || (own.value === undefined && !this.#declared.has(key)))
      Reflect.set(this.global, key, this.#object[key]);
    else Reflect.set(this.#object, key, own.value);
    this.#declared.set(key, this.global[key]);
  }

  sync() {
    const { global } = this;
    const object = this.#object;
    for (const key of this.#forwarded.keys()) {
      if (hasOwn(global, key) && hasOwn(object, key)) continue;
      if (getOwnPropertyDescriptor(global, key)?.get === this.#forwarded.get(key)) Reflect.deleteProperty(global, key);
      else if (!hasOwn(global, key)) Reflect.deleteProperty(object, key);
      this.#forwarded.delete(key);
    }
    for (const key of Reflect.ownKeys(global)) {
      const own = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(global, key));
      if (own.get && own.get === this.#forwarded.get(key)) continue;
      if (this.#intrinsics.has(key) && Object.is(this.#intrinsics.get(key), own.value)) continue;
      if (own.configurable && Reflect.defineProperty(object, key, own)) this.#forward(key);
      else if (own.writable) this.#syncDeclared(key, own);
      else if (!hasOwn(object, key)) defineProperty(object, key, own);
    }
    for (const key of Reflect.ownKeys(object))
      if (!this.#forwarded.has(key) && !this.#declared.has(key)) this.#forward(key);
  }
}
