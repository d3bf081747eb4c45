// Rewords QuickJS's commonest errors as V8 has them, since tests match on the words.
import { borrow } from './borrow.js';
import { inlineSources } from './stack.js';

/** Only messages that a script is unlikely to have written itself. @type {[RegExp, string][]} */
const WORDINGS = [
  [/^cannot read property 'Symbol.iterator' of (null|undefined)$/, '$1 is not iterable'],
  [/^cannot read property '(.*)' of (null|undefined)$/s, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot read property of (null|undefined)$/, 'Cannot read properties of $1'],
  [/^cannot set property '(.*)' of (null|undefined)$/s, "Cannot set properties of $2 (setting '$1')"],
  [
    /^this is not initialized$/,
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
  ],
  [/^([\w$]+) is not initialized$/, "Cannot access '$1' before initialization"],
  [/^cannot convert BigInt to number$/, 'Cannot mix BigInt and other types, use explicit conversions'],
  [/^class constructors must be invoked with 'new'$/, "Class constructor cannot be invoked without 'new'"],
  [
    /^private class field '(.*)' does not exist$/,
    'Cannot read private member $1 from an object whose class did not declare it',
  ],
  [
    /^Could not find export '(.*)' in module '(.*)'$/s,
    "The requested module '$2' does not provide an export named '$1'",
  ],
  [/^invalid BigInt literal$/, 'Cannot convert the text to a BigInt'],
  [/^BigInt division by zero$/, 'Division by zero'],
  [/^cannot convert symbol to (string|number)$/, 'Cannot convert a Symbol value to a $1'],
  [/^toPrimitive$/, 'Cannot convert object to primitive value'],
  [/^invalid 'in' operand$/, "Cannot use 'in' operator to search in what is not an object"],
  [/^invalid 'instanceof' right operand$/, "Right-hand side of 'instanceof' is not callable"],
  [/^invalid value used as Weak(?:Map|Set) key$/, 'Invalid value used as weak map key'],
  [/^WebAssembly is not defined$/, "$&: Deskhand's Node cannot run it. Use a package that is written in JavaScript"],
  [/^too many arguments in function call .*/, '$&. Use a loop or reduce in place of spreading the array'],
];
/**
 * A script might well use these words, so they count only if the function that threw does not hold them.
 * @type {[RegExp, string][]}
 */
const COMMON_WORDINGS = [
  [/^not a function$/, 'The value called is not a function'],
  [/^object is not extensible$/, 'Cannot add property, object is not extensible'],
  [/^could not delete property$/, 'Cannot delete property'],
  [/^circular reference$/, 'Converting circular structure to JSON'],
  [/^BigInt are forbidden in JSON.stringify$/, 'Do not know how to serialize a BigInt'],
  [
    /^cannot convert to BigInt: not an integer$/,
    'The number cannot be converted to a BigInt because it is not an integer',
  ],
  [/^empty array$/, 'Reduce of empty array with no initial value'],
  [/^invalid array length$/, 'Invalid array length'],
  [/^invalid repeat count$/, 'Invalid count value'],
  [/^Date value is NaN$/, 'Invalid time value'],
  [/^(?:expecting hex digit|expecting %|malformed UTF-8|expecting surrogate pair)$/, 'URI malformed'],
];
const READ_ONLY = /^'(.*)' is read-only$/s;

const { toString } = Function.prototype;

/** @param {NodeJS.CallSite} site */
function sourceAround(site) {
  if (site.getFunctionName() === '<eval>') return inlineSources.get(site.getFileName() ?? '') ?? '';
  const running = site.getFunction();
  return typeof running === 'function' ? toString.call(running) : '';
}

/** QuickJS has the same words for a constant and a property. @param {string} name @param {string} source */
function assignmentFailure(name, source) {
  const isVariable =
    /^\w+$/.test(name) && new RegExp(`(?<![\\w$.])${name}\\s*(?:[-+*/]?=(?!=)|\\+\\+|--)`).test(source);
  if (isVariable && !new RegExp(`\\.${name}\\b`).test(source)) return 'Assignment to constant variable.';
  return `Cannot assign to read only property '${name}' of object '#<Object>'`;
}

/** @param {Error} error @param {NodeJS.CallSite} [site] Where it was made. */
export function rewordAsV8(error, site) {
  const { message } = error;
  const matches = (/** @type {[RegExp, string]} */ [pattern]) => pattern.test(message);
  const source = () => (site ? sourceAround(site) : '');
  const [sure, common] = [WORDINGS.find(matches), COMMON_WORDINGS.find(matches)];
  const found = sure ?? (common && !source().includes(message) ? common : undefined);
  const readOnly = READ_ONLY.exec(message);
  const isBadPattern = error.name === 'SyntaxError' && site?.isNative() && site.getFunctionName() === 'RegExp';
  if (found) error.message = message.replace(...found);
  else if (isBadPattern) error.message = `Invalid regular expression: ${message}`;
  else if (readOnly) error.message = assignmentFailure(readOnly[1], source());
}

/** @param {any} error What `JSON.parse` threw. @param {unknown} text */
export function rewordJsonError(error, text) {
  if (error?.name !== 'SyntaxError' || typeof text === 'function') return;
  try {
    error.message = borrow('json-error', `${text}`) ?? error.message;
  } catch {
    // QuickJS's own words are true as well.
  }
}
