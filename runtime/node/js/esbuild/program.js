// The esbuild program, which runs outside QuickJS and makes every file call through this process's own `fs`.
import host from '#host';
import fs from 'node:fs';
import timers from 'node:timers';
import { concatenate } from '../web/interface.js';

/**
 * @typedef {{ id: number, name: string, args: any[] }} Call
 * @typedef {{ onOutput(bytes: Uint8Array): void, onExit(status: number): void, onInputWanted?(): void }} Listener
 */

const STAT_FIELDS = 'dev ino mode nlink uid gid rdev size blksize blocks atimeMs mtimeMs ctimeMs'.split(' ');
/** Go has little room for the environment, so it gets only what esbuild reads. */
const VARIABLES = ['NO_COLOR', 'NODE_PATH', 'npm_config_user_agent'];

export class Program {
  /** @type {number | undefined} */
  #id;
  /** @type {{ id: number, result?: unknown, code?: string }[]} */
  #answers = [];
  /** @type {Uint8Array[]} */
  #bytesRead = [];
  /** @type {Uint8Array[]} */
  #input = [];
  #isInputEnded = false;
  /** A read of stdin, which waits until there is some. @type {Call | undefined} */
  #reader;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #keepsAlive = true;
  #hasEnded = false;
  #listener;

  /** @param {string[]} args @param {Listener} listener */
  constructor(args, listener) {
    this.#listener = listener;
    const env = Object.fromEntries(VARIABLES.map((name) => [name, process.env[name]]));
    this.#step({ launch: { args: ['esbuild', ...args], env, cwd: process.cwd() } });
  }

  /** @param {Uint8Array | null} bytes Null ends the input. */
  feed(bytes) {
    if (!bytes) this.#isInputEnded = true;
    else if (bytes.length) this.#input.push(bytes);
  }

  /** Runs until the program has ended, or waits for input or a timer. */
  advance() {
    do {
      if (this.#hasEnded) return;
      this.#step({ answers: this.#answers.splice(0) });
    } while (this.#answers.length);
    if (this.#reader) this.#listener.onInputWanted?.();
  }

  /** @param {boolean} keepsAlive Whether its timers, which watch files, hold the process open. */
  keepAlive(keepsAlive) {
    this.#keepsAlive = keepsAlive;
    this.#timer?.[keepsAlive ? 'ref' : 'unref']();
  }

  stop() {
    if (!this.#hasEnded) host.call('borrow', 'esbuild', JSON.stringify({ id: this.#id, stop: true }));
    this.#hasEnded = true;
    timers.clearTimeout(this.#timer);
  }

  /** @param {object} request */
  #step(request) {
    const reply = host.call(
      'borrow',
      'esbuild',
      JSON.stringify({ id: this.#id, ...request }),
      concatenate(this.#bytesRead.splice(0)),
    );
    const { id, calls, status, wakeInMs } = JSON.parse(reply.json);
    this.#id = id;
    let written = reply.bytes;
    for (const call of calls) {
      if (call.name === 'read' && call.args[0] === 0) this.#reader = call;
      else this.#answer(call, written);
      if (call.name === 'write') written = written.subarray(call.args[1]);
    }
    this.#answerReader();
    timers.clearTimeout(this.#timer);
    if (status !== undefined) {
      this.#hasEnded = true;
      this.#listener.onExit(status);
    } else if (wakeInMs !== null && !this.#answers.length && !this.#hasEnded) {
      this.#timer = timers.setTimeout(() => this.advance(), Math.min(wakeInMs, 2 ** 30));
      this.keepAlive(this.#keepsAlive);
    }
  }

  #answerReader() {
    if (!this.#reader || (!this.#input.length && !this.#isInputEnded)) return;
    const available = this.#input.shift() ?? new Uint8Array();
    const taken = available.subarray(0, this.#reader.args[1]);
    if (taken.length < available.length) this.#input.unshift(available.subarray(taken.length));
    this.#bytesRead.push(taken);
    this.#answers.push({ id: this.#reader.id, result: taken.length });
    this.#reader = undefined;
  }

  /** @param {Call} call @param {Uint8Array} written */
  #answer({ id, name, args }, written) {
    try {
      this.#answers.push({ id, result: this.#perform(name, args, written) });
    } catch (error) {
      // Go gives up on a code that it does not know.
      const { code } = /** @type {{ code?: string }} */ (error);
      this.#answers.push({ id, code: /^E[A-Z]+$/.test(code ?? '') ? code : 'EIO' });
    }
  }

  /** @param {string} name @param {any[]} args @param {Uint8Array} written */
  #perform(name, args, written) {
    const [descriptor, length, position] = args;
    if (name === 'read') {
      const buffer = new Uint8Array(length);
      const count = fs.readSync(descriptor, buffer, 0, length, position);
      this.#bytesRead.push(buffer.subarray(0, count));
      return count;
    }
    if (name === 'write') {
      if (descriptor !== 1) return fs.writeSync(descriptor, written, 0, length, position);
      this.#listener.onOutput(written.subarray(0, length));
      return length;
    }
    const result = Reflect.get(fs, `${name}Sync`)(...args);
    return name.endsWith('stat') ? Object.fromEntries(STAT_FIELDS.map((field) => [field, result[field] ?? 0])) : result;
  }
}
