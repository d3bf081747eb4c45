// Carries the async context across promises. It slows every promise, so it loads with the first AsyncLocalStorage.
//
// QuickJS has no hook around a continuation, so a job that restores the context is queued just ahead of each. `await`
// gives two chances to do so: it reads the `constructor` of a promise, and makes a new promise of any other value.
import host from '#host';
import { context } from './loop.js';
import { inEveryRealm } from './realms.js';

const { then } = Promise.prototype;
const resolved = Promise.resolve();
/** Set while the code here uses promises, which must not count as an `await`. */
let isInside = false;

/** @param {Function} method @param {unknown} receiver @param {unknown[]} args */
function callQuietly(method, receiver, args) {
  const before = isInside;
  isInside = true;
  try {
    return Reflect.apply(method, receiver, args);
  } finally {
    isInside = before;
  }
}

/** @param {Promise<unknown>} promise */
function restoreWhenSettled(promise) {
  const saved = context.current;
  const restore = () => void (context.current = saved);
  callQuietly(then, promise, [restore, restore]);
}

/** @param {unknown} callback */
function inThisContext(callback) {
  if (typeof callback !== 'function') return callback;
  const saved = context.current;
  return (/** @type {unknown} */ value) => {
    context.current = saved;
    // If this wakes an `await` of a thenable, that goes on in the same context.
    restoreWhenSettled(resolved);
    return callback(value);
  };
}

host.watchPromises(() => isInside || restoreWhenSettled(resolved));

inEveryRealm(({ Promise }) => {
  const { prototype, resolve } = Promise;
  const ownThen = prototype.then;
  const methods = {
    /** @param {unknown} onFulfilled @param {unknown} onRejected */
    then(onFulfilled, onRejected) {
      return callQuietly(ownThen, this, [inThisContext(onFulfilled), inThisContext(onRejected)]);
    },
    /** @param {unknown} value */
    resolve(value) {
      // A thenable is asked for its value in a job, which needs the context too.
      if (Object(value) === value) restoreWhenSettled(resolved);
      return callQuietly(resolve, this, [value]);
    },
  };
  Object.defineProperty(prototype, 'then', { value: methods.then });
  Object.defineProperty(Promise, 'resolve', { value: methods.resolve });
  Object.defineProperty(prototype, 'constructor', {
    get() {
      if (!isInside && host.classOf(this) === 'Promise') restoreWhenSettled(this);
      return Promise;
    },
    set(value) {
      Object.defineProperty(this, 'constructor', { value, writable: true, enumerable: true, configurable: true });
    },
  });
});
