import host from '#host';
import { nodeError } from '../internal/errors.js';
import { format, formatWithOptions, inspect } from '../internal/inspect.js';
import { wantsColor } from '../web/color.js';

/**
 * @typedef {object} State
 * @property {(descriptor: 1 | 2, text: string) => void} write
 * @property {(descriptor: 1 | 2) => Record<string, any>} options How values are shown on that stream.
 * @property {string} step One group's indentation.
 * @property {string} indent
 * @property {Map<string, number>} counts
 * @property {Map<string, number>} timers
 * @typedef {{ [STATE]: State } & Record<string, any>} Self
 */

const STATE = Symbol('state');
const stdio = () => host.builtin('internal/stdio');
const warn = (/** @type {string} */ text) => process.emitWarning(text);

/** @param {Self} self @param {1 | 2} descriptor @param {string} text */
function printLine({ [STATE]: { write, indent } }, descriptor, text) {
  write(descriptor, `${indent ? indent + text.replaceAll('\n', `\n${indent}`) : text}\n`);
}

/** @param {Self} self @param {1 | 2} descriptor @param {any[]} args */
function print(self, descriptor, args) {
  const isText = args.length === 1 && typeof args[0] === 'string';
  printLine(self, descriptor, isText ? args[0] : formatWithOptions(self[STATE].options(descriptor), ...args));
}

/** @param {number} ms */
function duration(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const clock = new Date(ms).toISOString().slice(14, 23);
  return ms < 3.6e6 ? `${clock.replace(/^0/, '')} (m:ss.mmm)` : `${Math.floor(ms / 3.6e6)}:${clock} (h:mm:ss.mmm)`;
}

/** @param {Self} self @param {string} method @param {string} label @param {any[]} data */
function printTimer(self, method, label, data) {
  const start = self[STATE].timers.get(label);
  if (start === undefined) warn(`No such label '${label}' for console.${method}()`);
  else self.log('%s: %s', label, duration(host.now() - start), ...data);
}

/** @type {Record<string, (this: Self, ...args: any[]) => void>} */
const methods = {
  log(...args) {
    print(this, 1, args);
  },
  info(...args) {
    print(this, 1, args);
  },
  debug(...args) {
    print(this, 1, args);
  },
  dirxml(...args) {
    print(this, 1, args);
  },
  warn(...args) {
    print(this, 2, args);
  },
  error(...args) {
    print(this, 2, args);
  },
  dir(value, options) {
    printLine(this, 1, inspect(value, { customInspect: false, ...this[STATE].options(1), ...options }));
  },
  time(label = 'default') {
    if (this[STATE].timers.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
    else this[STATE].timers.set(`${label}`, host.now());
  },
  timeEnd(label = 'default') {
    printTimer(this, 'timeEnd', `${label}`, []);
    this[STATE].timers.delete(`${label}`);
  },
  timeLog(label = 'default', ...data) {
    printTimer(this, 'timeLog', `${label}`, data);
  },
  trace(...args) {
    const frames = String(new Error().stack)
      .split('\n')
      .filter((line) => /^ {4}at (?!.*(node:|\(native\)))/.test(line));
    this.error([args.length ? `Trace: ${format(...args)}` : 'Trace', ...frames].join('\n'));
  },
  assert(holds, ...args) {
    if (!holds) this.warn(args.length ? `Assertion failed: ${args[0]}` : 'Assertion failed', ...args.slice(1));
  },
  clear() {
    if (this._stdout.isTTY && process.env.TERM !== 'dumb') this[STATE].write(1, '\x1b[1;1H\x1b[0J');
  },
  count(label = 'default') {
    const count = (this[STATE].counts.get(`${label}`) ?? 0) + 1;
    this[STATE].counts.set(`${label}`, count);
    this.log(`${label}: ${count}`);
  },
  countReset(label = 'default') {
    if (!this[STATE].counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
  },
  group(...args) {
    if (args.length) this.log(...args);
    this[STATE].indent += this[STATE].step;
  },
  groupCollapsed(...args) {
    methods.group.apply(this, args);
  },
  groupEnd() {
    this[STATE].indent = this[STATE].indent.slice(this[STATE].step.length);
  },
  table(data, columns) {
    this.log(host.builtin('internal/table').tabulate(data, columns, this[STATE].options(1)));
  },
};

/** Binds the methods, a subclass's included, so that they work when passed around. @param {any} self @param {Pick<State, 'write' | 'options' | 'step'>} output */
function setUp(self, output) {
  Object.defineProperty(self, STATE, { value: { ...output, indent: '', counts: new Map(), timers: new Map() } });
  for (const name in methods) {
    self[name] = Object.defineProperty((self[name] ?? methods[name]).bind(self), 'name', { value: name });
  }
}

/** Not a class, as it may be called without `new`. @this {any} @param {any} first @param {any[]} rest @returns {any} */
function Console(first, ...rest) {
  if (!(this instanceof Console)) return Reflect.construct(Console, [first, ...rest]);
  const settings =
    !first || typeof first.write === 'function' ? { stdout: first, stderr: rest[0], ignoreErrors: rest[1] } : first;
  const {
    stdout,
    stderr = stdout,
    ignoreErrors = true,
    colorMode = 'auto',
    inspectOptions,
    groupIndentation = 2,
  } = settings;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write !== 'function') {
      throw nodeError(
        TypeError,
        'ERR_CONSOLE_WRITABLE_STREAM',
        `Console expects a writable stream instance for ${name}`,
      );
    }
    Object.defineProperty(this, `_${name}`, { value: stream, writable: true, configurable: true });
  }
  const streamOf = (/** @type {number} */ descriptor) =>
    /** @type {any} */ (this)[descriptor === 1 ? '_stdout' : '_stderr'];
  setUp(this, {
    step: ' '.repeat(groupIndentation),
    options: (descriptor) => ({
      colors: colorMode === 'auto' ? wantsColor(streamOf(descriptor)) : colorMode,
      ...inspectOptions,
    }),
    write: (descriptor, text) =>
      ignoreErrors ? writeQuietly(streamOf(descriptor), text) : streamOf(descriptor).write(text),
  });
}
Object.assign(Console.prototype, methods);
Object.defineProperty(Console, Symbol.hasInstance, {
  value: (/** @type {any} */ value) => value === globalConsole || {}.isPrototypeOf.call(Console.prototype, value),
});

/** @param {any} stream @param {string} text */
function writeQuietly(stream, text) {
  try {
    stream.write(text, (/** @type {unknown} */ error) => error && stream.once?.('error', () => {}));
  } catch {
    // Logging never fails the program, unless `ignoreErrors` is off.
  }
}

/** @type {Record<string, any>} */
const globalConsole = {};
/** The streams that a script has put in place of the process's own. @type {any[]} */
const redirected = [];
for (const [descriptor, name] of /** @type {const} */ ([
  [1, 'stdout'],
  [2, 'stderr'],
])) {
  Object.defineProperty(globalConsole, `_${name}`, {
    configurable: true,
    get: () => redirected[descriptor] ?? process[name],
    set(stream) {
      redirected[descriptor] = stream;
    },
  });
}
setUp(globalConsole, {
  step: '  ',
  options: (descriptor) => ({
    colors: wantsColor(
      redirected[descriptor] ?? (host.terminals[descriptor] ? process[descriptor === 1 ? 'stdout' : 'stderr'] : {}),
    ),
  }),
  write: (descriptor, text) =>
    redirected[descriptor] ? writeQuietly(redirected[descriptor], text) : stdio().write(descriptor, text),
});
// With no inspector attached, these do nothing in Node either.
Object.assign(globalConsole, { profile() {}, profileEnd() {}, timeStamp() {}, Console });
globalConsole.createTask = () => ({ run: (/** @type {() => unknown} */ task) => task() });
Object.defineProperty(globalConsole, Symbol.toStringTag, { value: 'console', configurable: true });

export default globalConsole;
