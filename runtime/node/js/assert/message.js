// The message of a failed comparison.
import host from '#host';

/** @type {Record<string, string>} */
const HEADINGS = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  sameReference: 'Expected "actual" to be reference-equal to "expected":',
  deepEqual: 'Expected values to be loosely deep-equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  otherReference: 'Expected "actual" not to be reference-equal to "expected":',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};
const MOST_LINES = 50;
const FULL_VIEW = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  showHidden: false,
  showProxy: false,
  sorted: true,
  getters: true,
};

/** @param {unknown} value @param {object} [options] @returns {string} */
export const inspect = (value, options) => host.builtin('internal/inspect').inspect(value, options);

/** @param {unknown} value */
const show = (value) => inspect(value, FULL_VIEW);
/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;
/** @param {string[]} lines */
const abridge = (lines) => (lines.length > MOST_LINES ? [...lines.slice(0, 46), '...'] : lines).join('\n');
/** @param {string} text @param {number} most */
const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 3)}...` : text);

/** Two stacks always differ, so errors are shown without theirs. @param {Error} error */
function withoutStack(error) {
  const copy = Object.create(Object.getPrototypeOf(error));
  for (const key of Object.keys(error)) {
    Object.defineProperty(copy, key, { value: Reflect.get(error, key), enumerable: true, configurable: true });
  }
  return Object.defineProperties(copy, { message: { value: error.message }, stack: { value: undefined } });
}

/** Pairs lines by their number, as Node 20 does, and folds long runs that agree.
 * @param {string[]} actual @param {string[]} expected */
function compareLines(actual, expected) {
  const lines = [];
  const length = Math.max(actual.length, expected.length);
  let removed = [];
  let agreeing = [];
  let printed = 0;
  let isFolded = false;
  for (let index = 0; index < length; index++) {
    const [got, wanted] = [actual.at(index), expected.at(index)];
    const isPaired = got !== undefined && wanted !== undefined;
    if (isPaired && (got === wanted || got === `${wanted},` || `${got},` === wanted)) {
      lines.push(...removed);
      removed = [];
      const line = `  ${got.length > wanted.length ? got : wanted}`;
      if (agreeing.length < 2) {
        lines.push(line);
        printed++;
      }
      agreeing.push(index);
    } else {
      const source = isPaired || got !== undefined ? actual : expected;
      const isLong = agreeing.length > 5;
      const context = agreeing.slice(isLong ? -2 : 2).map((at) => `  ${source[at]}`);
      if (isLong) lines.push('...');
      isFolded ||= isLong;
      lines.push(...context);
      agreeing = [];
      if (got !== undefined) lines.push(`+ ${got}`);
      if (wanted !== undefined) removed.push(`- ${wanted}`);
      printed += context.length + (isPaired ? 2 : 1);
    }
    if (printed > MOST_LINES && index < length - 2) {
      return { lines: [...lines, '...', ...removed, '...'], isFolded: true, isCut: true };
    }
  }
  return { lines: [...lines, ...removed], isFolded, isCut: false };
}

/** @param {unknown} actual @param {unknown} expected @param {string} operator @param {string} title */
function difference(actual, expected, operator, title) {
  const [got, wanted] = [show(actual), show(expected)];
  const [gotLines, wantedLines] = [got.split('\n'), wanted.split('\n')];
  if (got === wanted) return `Values have same structure but are not reference-equal:\n\n${abridge(gotLines)}\n`;
  const areReferences = [actual, expected].every(isObject) || [actual, expected].every((v) => typeof v === 'function');
  const isByReference = operator === 'strictEqual' && areReferences;
  const heading = title || HEADINGS[isByReference ? 'sameReference' : operator];

  let pointer = '';
  if (gotLines.length === 1 && wantedLines.length === 1) {
    const width = got.length + wanted.length;
    const arePlain = !isObject(actual) && !isObject(expected) && (actual !== 0 || expected !== 0);
    if (width <= 12 && arePlain) return `${heading}\n\n${got} !== ${wanted}\n`;
    let column = 0;
    while (got[column] === wanted[column]) column++;
    if (width > 12 && width < 80 && column > 2 && !isByReference) pointer = `\n  ${' '.repeat(column)}^`;
  }

  const shared = [];
  while (gotLines.length && gotLines.at(-1) === wantedLines.at(-1)) {
    shared.push(`  ${gotLines.pop()}`);
    wantedLines.pop();
  }
  shared.reverse();
  const ending = shared.length > 4 ? [shared[0], '...', ...shared.slice(-3)] : shared;
  const { lines, isFolded, isCut } = compareLines(gotLines, wantedLines);
  const note = isFolded || shared.length > 4 ? ' ... Lines skipped' : '';
  return `${heading}\n+ actual - expected${note}\n\n${(isCut ? lines : [...lines, ...ending]).join('\n')}${pointer}`;
}

/** @param {unknown} actual @param {unknown} expected @param {string} operator @param {string} [message] The caller's. */
export function describeFailure(actual, expected, operator, message) {
  const hasDiff = operator === 'deepStrictEqual' || operator === 'strictEqual';
  if (message !== undefined && !hasDiff) return message;
  if (actual instanceof Error && expected instanceof Error) [actual, expected] = [actual, expected].map(withoutStack);
  if (hasDiff) return difference(actual, expected, operator, message ?? '');
  const got = show(actual);
  if (operator === 'notDeepStrictEqual' || operator === 'notStrictEqual') {
    const isByReference = operator === 'notStrictEqual' && (isObject(actual) || typeof actual === 'function');
    const heading = HEADINGS[isByReference ? 'otherReference' : operator];
    if (got.includes('\n')) return `${heading}\n\n${abridge(got.split('\n'))}\n`;
    return `${heading}${got.length > 5 ? '\n\n' : ' '}${got}`;
  }
  const wanted = show(expected);
  if (operator === 'notDeepEqual' && got === wanted) return clip(`${HEADINGS[operator]}\n\n${got}`, 1024);
  const [left, right] = [clip(got, 512), clip(wanted, 512)];
  if (operator === 'deepEqual') return `${HEADINGS[operator]}\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
  if (operator !== 'notDeepEqual') return `${left} ${operator} ${right}`;
  return `Expected values not to be loosely deep-equal:\n\n${left}\n\nshould not loosely deep-equal\n\n${right}`;
}
