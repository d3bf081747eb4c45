// Gives errors the `stack` that V8 would, built from QuickJS's call sites when it is first read.
import host from '#host';

/** How many characters a wrapper has put before the first line of a file. @type {Map<string, number>} */
export const firstLineShifts = new Map();
/** The source map of a file: its JSON, or the URL in its comment. @type {Map<string, string>} */
export const sourceMaps = new Map();
/** Programs that are in no file, such as `[eval]`. @type {Map<string, string>} */
export const inlineSources = new Map();
/** Errors of Node's own, whose stack shows their code though it is no part of their name. */
export const showsCode = new WeakSet();

/** With a number, it ends the name of a module of `vm`, as several may have one identifier. */
export const VIRTUAL_MARK = '\u2063';

/** QuickJS lists frames that V8 leaves out, so it is asked for a few more. */
const SPARE_FRAMES = 6;
const ENGINE_ERRORS = /** @type {const} */ (['TypeError', 'RangeError', 'ReferenceError', 'SyntaxError', 'URIError']);
const { defineProperty, getOwnPropertyDescriptor, hasOwn } = Object;
const { toString } = Error.prototype;
const { isError } = /** @type {any} */ (Error);
const MainError = Error;

/** @param {any} error */
function headingOf(error) {
  try {
    return showsCode.has(error) ? `${error.name} [${error.code}]: ${error.message}` : toString.call(error);
  } catch {
    return 'Error';
  }
}

/** @param {object} target @param {string} key @param {unknown} value */
const defineHidden = (target, key, value) => defineProperty(target, key, { value, writable: true, configurable: true });

/** @param {JSON} json */
function rewordJsonErrors(json) {
  const parsePlainly = json.parse;
  json.parse = function parse(text, reviver) {
    try {
      return parsePlainly(text, reviver);
    } catch (error) {
      host.builtin('internal/messages').rewordJsonError(error, text);
      throw error;
    }
  };
}

/** @param {typeof globalThis} global */
export function installStackTraces(global) {
  rewordJsonErrors(global.JSON);
  const { Error } = global;
  const captureNatively = Error.captureStackTrace;
  const setLimit = getOwnPropertyDescriptor(Error, 'stackTraceLimit')?.set?.bind(Error);
  const enginePrototypes = ENGINE_ERRORS.map((name) => global[name].prototype);
  let limit = 10;
  let isCapturing = false;

  /** @param {object} error @param {NodeJS.CallSite[]} sites */
  function attach(error, sites) {
    const count = limit;
    /** @type {unknown} */
    let stack;
    /** @type {NodeJS.CallSite[] | undefined} */
    let unread = sites;
    defineProperty(error, 'stack', {
      configurable: true,
      enumerable: false,
      get() {
        if (!unread) return stack;
        const frames = host.builtin('internal/call-sites').callSites(error, unread, count);
        unread = undefined;
        stack = headingOf(error);
        const prepare = Error.prepareStackTrace ?? MainError.prepareStackTrace;
        if (typeof prepare === 'function') stack = prepare.call(Error, /** @type {Error} */ (error), frames);
        else for (const frame of frames) stack += `\n    at ${frame}`;
        return stack;
      },
      set(value) {
        if (this === error) [stack, unread] = [value, undefined];
        else defineHidden(this, 'stack', value);
      },
    });
  }

  // QuickJS calls this for a new error, but also for any value that is thrown.
  Error.prepareStackTrace = (error, sites) => {
    if (isCapturing) return sites;
    const needsStack = isError(error) || (error && typeof error === 'object' && host.classOf(error) === 'DOMException');
    if (!needsStack || hasOwn(error, 'stack')) return undefined;
    if (enginePrototypes.includes(Object.getPrototypeOf(error))) {
      host.builtin('internal/messages').rewordAsV8(error, sites[0]);
    }
    attach(error, sites);
    return undefined;
  };
  defineHidden(Error, 'prepareStackTrace', undefined);

  /** @param {object} target @param {Function} [above] */
  function captureStackTrace(target, above) {
    if (Object(target) !== target) throw new global.TypeError(`Invalid argument ${String(target)}`);
    const holder = { stack: [] };
    isCapturing = true;
    try {
      captureNatively(holder, typeof above === 'function' ? above : captureStackTrace);
    } finally {
      isCapturing = false;
    }
    attach(target, holder.stack ?? []);
  }
  defineHidden(Error, 'captureStackTrace', captureStackTrace);

  defineProperty(Error, 'stackTraceLimit', {
    enumerable: true,
    get: () => limit,
    set(value) {
      limit = value;
      setLimit?.(typeof value === 'number' && value > 0 ? value + SPARE_FRAMES : 0);
    },
  });
  Error.stackTraceLimit = limit;

  // When the stack has overflowed, there is no room to call the hook above.
  defineProperty(Error.prototype, 'stack', {
    get() {
      return isError(this) ? headingOf(this) : undefined;
    },
    set(value) {
      defineProperty(this, 'stack', { value, writable: true, configurable: true, enumerable: !isError(this) });
    },
  });
}
