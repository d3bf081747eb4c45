// `fs.cp`. One walk serves both forms: it yields the filter's answer, which only the asynchronous form waits for.
import { dirname, join, resolve } from 'node:path';
import { nodeError } from './errors.js';
import { operations, pathText } from './fs-operations.js';
import { refusal } from './system-errors.js';

const { chmod, copyFile, mkdir, readdir, stat, utimes } = operations;

/** @param {string} from @param {string} to @param {any} source @param {any} target @param {boolean} isRecursive */
function checkPair(from, to, source, target, isRecursive) {
  /** @param {string} code @param {string} summary @param {string} cause @param {string} message */
  const refuse = (code, summary, cause, message) => refusal(code, summary, 'cp', cause, message, to);
  if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`)) {
    throw refuse('ERR_FS_CP_EINVAL', 'Invalid src or dest', 'EINVAL', `cannot copy ${from} into itself`);
  }
  if (target && source.isDirectory() !== target.isDirectory()) {
    const [code, cause] = source.isDirectory() ? ['DIR_TO_NON_DIR', 'EISDIR'] : ['NON_DIR_TO_DIR', 'ENOTDIR'];
    throw refuse(`ERR_FS_CP_${code}`, 'Cannot overwrite', cause, `only one of ${from} and ${to} is a directory`);
  }
  if (source.isDirectory() && !isRecursive) {
    throw refusal('ERR_FS_EISDIR', 'Path is a directory', 'cp', 'EISDIR', `${from} is a directory (not copied)`, from);
  }
}

/** @param {string} from @param {string} to @param {any} options @returns {Generator<unknown, void, unknown>} */
function* copy(from, to, options) {
  if (options.filter && !(yield options.filter(from, to))) return;
  const [source, target] = [stat(from), stat(to, { throwIfNoEntry: false })];
  checkPair(from, to, source, target, options.recursive);
  if (source.isDirectory()) {
    mkdir(to, { recursive: true });
    for (const name of readdir(from)) yield* copy(join(from, name), join(to, name), options);
    if (!target) chmod(to, source.mode);
  } else if (!target || options.force !== false) {
    if (!target) mkdir(dirname(to), { recursive: true });
    copyFile(from, to, options.mode);
    if (options.preserveTimestamps) utimes(to, source.atime, source.mtime);
  } else if (options.errorOnExist) {
    throw refusal('ERR_FS_CP_EEXIST', 'Target already exists', 'cp', 'EEXIST', `${to} already exists`, to);
  }
}

/** @param {unknown} from @param {unknown} to @param {object} [options] */
const walk = (from, to, options) => copy(pathText(from, 'src'), pathText(to, 'dest'), options ?? {});

/** @param {unknown} from @param {unknown} to @param {object} [options] */
export function copyNow(from, to, options) {
  const steps = walk(from, to, options);
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise) {
      throw nodeError(
        TypeError,
        'ERR_INVALID_RETURN_VALUE',
        'The filter of cpSync must return a boolean, not a promise',
      );
    }
  }
}

/** @param {unknown} from @param {unknown} to @param {object} [options] */
export async function copyLater(from, to, options) {
  const steps = walk(from, to, options);
  for (let step = steps.next(); !step.done;) step = steps.next(await step.value);
}
