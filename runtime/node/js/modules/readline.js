import host from '#host';
import EventEmitter from 'node:events';
import { StringDecoder } from 'node:string_decoder';
import { abortError } from '../internal/arguments.js';
import { nodeError } from '../internal/errors.js';
import { clearLine, clearScreenDown, cursorTo, moveCursor } from '../internal/terminal.js';
import { press } from '../readline/editing.js';
import { emitKeypressEvents } from '../readline/keys.js';

/** Lines that an iterator may hold before the input is paused. */
const MOST_UNREAD_LINES = 1024;

/** A function, which packages call to inherit from. @type {any} */
const Interface = /** @this {any} @param {any[]} args @returns {any} */ function Interface(...args) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
  const options = args[0]?.input ? args[0] : { input: args[0], output: args[1], completer: args[2], terminal: args[3] };
  const { input, output, completer, prompt = '> ', history = [], historySize = 30, signal } = options;
  Reflect.apply(EventEmitter, this, []);
  Object.assign(
    this,
    { input, output, completer, history, historySize, historyIndex: -1, line: '', cursor: 0 },
    {
      terminal: Boolean(options.terminal ?? output?.isTTY),
      _prompt: prompt,
      _decoder: new StringDecoder(),
      _unfinished: '',
    },
  );
  listen(this);
  if (signal?.aborted) process.nextTick(() => /** @type {any} */ (this).close());
  signal?.addEventListener('abort', () => /** @type {any} */ (this).close(), { once: true });
  return this;
};

/** @param {any} reader */
function listen(reader) {
  const { input, terminal } = reader;
  const listeners = {
    error: (/** @type {unknown} */ error) => reader.emit('error', error),
    end() {
      const last = terminal ? reader.line : reader._unfinished;
      if (last) reader.emit('line', last);
      reader.close();
    },
    [terminal ? 'keypress' : 'data']: (/** @type {any} */ data, /** @type {any} */ key) =>
      terminal ? reader._ttyWrite(data, key) : reader._normalWrite(data),
  };
  if (terminal) {
    emitKeypressEvents(input);
    input.setRawMode?.(true);
  }
  for (const [type, listener] of Object.entries(listeners)) input.on(type, listener);
  reader.once('close', () =>
    Object.entries(listeners).forEach(([type, listener]) => input.removeListener(type, listener)),
  );
  input.resume();
}

/** @type {Record<string | symbol, (this: any, ...args: any[]) => unknown>} */
const methods = {
  _normalWrite(data) {
    let text = this._decoder.write(data);
    if (!text) return;
    if (this._sawReturn && text[0] === '\n') text = text.slice(1);
    this._sawReturn = text.endsWith('\r');
    const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
    lines[0] = this._unfinished + lines[0];
    this._unfinished = lines.pop();
    for (let at = 0; at < lines.length; at++) this._onLine(lines[at]);
  },
  _ttyWrite(text, key) {
    press(this, text, key ?? undefined);
  },
  _onLine(line) {
    if (this._question) endQuestion(this)(line);
    else this.emit('line', line);
  },
  _writeToOutput(text) {
    this.output?.write(text);
  },
  _refreshLine() {
    cursorTo(this.output, 0);
    clearScreenDown(this.output);
    this._writeToOutput(this._prompt + this.line);
    cursorTo(this.output, this.getCursorPos().cols);
  },
  clearLine() {
    this._writeToOutput('\r\n');
    this.line = '';
    this.cursor = 0;
  },
  getCursorPos() {
    const rows = host
      .builtin('util')
      .stripVTControlCharacters(this._prompt + this.line.slice(0, this.cursor))
      .split('\n');
    return { cols: rows.at(-1).length, rows: rows.length - 1 };
  },
  setPrompt(prompt) {
    this._prompt = prompt;
  },
  getPrompt() {
    return this._prompt;
  },
  prompt(keepsCursor) {
    this.resume();
    if (!keepsCursor) this.cursor = 0;
    if (this.terminal && process.env.TERM !== 'dumb') this._refreshLine();
    else this._writeToOutput(this._prompt);
  },
  question(query, options, callback = options) {
    if (this.closed) throw nodeError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    const signal = options?.signal;
    if (signal?.aborted || typeof callback !== 'function') return;
    if (!this._question) {
      const question = (this._question = { callback, prompt: this._prompt });
      this._prompt = query;
      const cancel = () => this._question === question && (endQuestion(this), this.clearLine());
      signal?.addEventListener('abort', cancel, { once: true });
    }
    this.prompt();
  },
  write(data, key) {
    this.resume();
    if (this.terminal) this._ttyWrite(data?.toString(), key);
    else if (data !== undefined && data !== null) this._normalWrite(data);
  },
  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },
  resume() {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },
  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit('close');
  },
  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: MOST_UNREAD_LINES };
    return (this._lines ??= host
      .builtin('internal/event-waiting')
      .on(this, 'line', options, (/** @type {string[]} */ args) => args[0]));
  },
};

/** Gives the callback that waited for the answer. @param {any} reader */
function endQuestion(reader) {
  const { callback, prompt } = reader._question;
  reader._question = undefined;
  reader._prompt = prompt;
  return callback;
}

/** @this {any} @param {string} query @param {{ signal?: AbortSignal }} [options] */
function ask(query, options = {}) {
  return new Promise((resolve, reject) => {
    const { signal } = options;
    if (signal?.aborted) reject(abortError(signal));
    signal?.addEventListener('abort', () => reject(abortError(signal)), { once: true });
    methods.question.call(this, query, options, resolve);
  });
}

Object.defineProperty(methods.question, Symbol.for('nodejs.util.promisify.custom'), { value: ask });
Object.setPrototypeOf(Interface, EventEmitter);
Object.assign(Object.setPrototypeOf(Interface.prototype, EventEmitter.prototype), methods);

export default {
  Interface,
  /** @param {unknown[]} args */
  createInterface: (...args) => new Interface(...args),
  clearLine,
  clearScreenDown,
  cursorTo,
  emitKeypressEvents,
  moveCursor,
  get promises() {
    return host.builtin('readline/promises');
  },
};
