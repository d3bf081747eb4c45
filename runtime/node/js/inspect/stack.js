// How `inspect` shows an error's stack.

/** @typedef {import('../internal/describe.js').Context} Context */

/** @param {any} error @returns {string} */
const stackOf = (error) => (error.stack ? String(error.stack) : Error.prototype.toString.call(error));

/** Names the error's class where the first line does not. @param {string} stack @param {string} name @param {string} title */
function withClassName(stack, name, title) {
  const isOrdinary = name.endsWith('Error') && stack.startsWith(name) && /^[:\n]?$/.test(stack.charAt(name.length));
  if (!isOrdinary || title === name) return stack;
  return (title.includes(name) ? title : `${title} [${name}]`) + stack.slice(name.length);
}

/** Folds a run of more than three frames that the cause shows too. @param {Context} context @param {string[]} frames @param {any} cause */
function withoutSharedFrames(context, frames, cause) {
  if (!(cause instanceof Error)) return frames;
  const theirs = stackOf(cause).split('\n');
  for (let start = 0; start < frames.length - 3; start++) {
    const offset = theirs.indexOf(frames[start]);
    let length = 0;
    while (offset >= 0 && start + length < frames.length && frames[start + length] === theirs[offset + length])
      length++;
    if (length <= 3) continue;
    const note = context.stylize(`    ... ${length - 2} lines matching cause stack trace ...`, 'undefined');
    return frames.toSpliced(start + 1, length - 2, note);
  }
  return frames;
}

/**
 * Also adjusts `keys`: drops those that the stack repeats, and adds the hidden ones that matter.
 * @param {Context} context @param {any} error @param {string} title @param {PropertyKey[]} keys
 */
export function showStack(context, error, title, keys) {
  let stack = stackOf(error);
  for (const key of context.showHidden ? [] : ['name', 'message', 'stack']) {
    if (keys.includes(key) && stack.includes(error[key])) keys.splice(keys.indexOf(key), 1);
  }
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Array.isArray(error.errors) && !keys.includes('errors')) keys.push('errors');

  stack = withClassName(stack, String(error.name ?? 'Error'), title);
  const messageAt = typeof error.message === 'string' ? stack.indexOf(error.message) : -1;
  const framesAt = stack.indexOf('\n    at', messageAt > 0 ? messageAt + error.message.length : 0);
  if (framesAt < 0) stack = `[${stack}]`;
  else {
    const frames = withoutSharedFrames(context, stack.slice(framesAt + 1).split('\n'), error.cause);
    const shown = frames.map((frame) => (/[ (]node:/.test(frame) ? context.stylize(frame, 'undefined') : frame));
    stack = `${stack.slice(0, framesAt)}\n${shown.join('\n')}`;
  }
  return stack.replaceAll('\n', `\n${' '.repeat(context.indent)}`);
}
