import host from '#host';

const classOf = (/** @type {any} */ value) =>
  Object(value) === value && !host.proxyParts(value) ? host.classOf(value) : '';

/** The classes that each test accepts. */
const CLASSES = {
  ArgumentsObject: ['Arguments'],
  NativeError: ['Error'],
  AnyArrayBuffer: ['ArrayBuffer', 'SharedArrayBuffer'],
  AsyncFunction: ['AsyncFunction', 'AsyncGeneratorFunction'],
  GeneratorFunction: ['GeneratorFunction', 'AsyncGeneratorFunction'],
  GeneratorObject: ['Generator', 'AsyncGenerator'],
  MapIterator: ['Map Iterator'],
  SetIterator: ['Set Iterator'],
  BoxedPrimitive: ['Number', 'String', 'Boolean', 'BigInt', 'Symbol'],
};
const SAME_NAME = `Date RegExp Promise Map Set WeakMap WeakSet ArrayBuffer SharedArrayBuffer DataView Uint8Array
  Uint8ClampedArray Uint16Array Uint32Array Int8Array Int16Array Int32Array Float32Array Float64Array BigInt64Array
  BigUint64Array`.split(/\s+/);

/** @type {Record<string, (value: any) => boolean>} */
const types = {
  isProxy: (value) => host.proxyParts(value) !== undefined,
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value) => ArrayBuffer.isView(value) && classOf(value) !== 'DataView',
  isModuleNamespaceObject: (value) =>
    classOf(value) !== '' &&
    !Object.getPrototypeOf(value) &&
    !Object.isExtensible(value) &&
    value[Symbol.toStringTag] === 'Module',
  // Only a native addon makes these.
  isExternal: () => false,
  isKeyObject: (value) => classOf(value) !== '' && value[Symbol.toStringTag] === 'KeyObject',
  isCryptoKey: (value) => classOf(value) !== '' && value[Symbol.toStringTag] === 'CryptoKey',
};
for (const [name, classes] of Object.entries(CLASSES)) types[`is${name}`] = (value) => classes.includes(classOf(value));
for (const name of SAME_NAME) types[`is${name}`] = (value) => classOf(value) === name;
for (const name of CLASSES.BoxedPrimitive) types[`is${name}Object`] = (value) => classOf(value) === name;

export default types;
