// Rewords QuickJS's commonest errors as V8 has them, since tests match on the words.

/** Only messages that a script is unlikely to have written itself. @type {[RegExp, string][]} */
const WORDINGS = [
  [/^cannot read property '(.*)' of (null|undefined)$/s, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot read property of (null|undefined)$/, 'Cannot read properties of $1'],
  [/^cannot set property '(.*)' of (null|undefined)$/s, "Cannot set properties of $2 (setting '$1')"],
  [/^([\w$]+) is not initialized$/, "Cannot access '$1' before initialization"],
  [/^cannot convert BigInt to number$/, 'Cannot mix BigInt and other types, use explicit conversions'],
  [/^class constructors must be invoked with 'new'$/, "Class constructor cannot be invoked without 'new'"],
  [/^'(.*)' is read-only$/s, "Cannot assign to read only property '$1'"],
];
/**
 * A script might well use these words, so they count only from a function of the language.
 * @type {[RegExp, string][]}
 */
const NATIVE_WORDINGS = [
  [/^circular reference$/, 'Converting circular structure to JSON'],
  [/^BigInt are forbidden in JSON.stringify$/, 'Do not know how to serialize a BigInt'],
  [/^empty array$/, 'Reduce of empty array with no initial value'],
  [/^invalid array length$/, 'Invalid array length'],
  [/^Date value is NaN$/, 'Invalid time value'],
];

/** @param {Error} error @param {boolean} isFromNative */
export function rewordAsV8(error, isFromNative) {
  const { message } = error;
  const found = (isFromNative ? [...WORDINGS, ...NATIVE_WORDINGS] : WORDINGS).find(([pattern]) =>
    pattern.test(message),
  );
  if (found) error.message = message.replace(...found);
}
