// Rewords QuickJS's commonest TypeErrors as V8 has them, since tests match on the words.

/** @type {[RegExp, string][]} */
const WORDINGS = [
  [/^cannot read property '(.*)' of (null|undefined)$/s, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot read property of (null|undefined)$/, 'Cannot read properties of $1'],
  [/^cannot set property '(.*)' of (null|undefined)$/s, "Cannot set properties of $2 (setting '$1')"],
];

/** @param {Error} error */
export function rewordAsV8(error) {
  const { message } = error;
  const found = WORDINGS.find(([pattern]) => pattern.test(message));
  if (found) error.message = message.replace(...found);
}
