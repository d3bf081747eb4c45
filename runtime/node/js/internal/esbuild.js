// What an installed `esbuild` gives: esbuild-wasm's own client, whose child process is a `Program` in this one.
import host from '#host';
import EventEmitter from 'node:events';
import timers from 'node:timers';
import clientSource from 'esbuild-wasm/lib/main.js' with { type: 'text' };
import { Program } from '../esbuild/program.js';
import { concatenate } from '../web/interface.js';

const serviceFlag = (/** @type {string[]} */ args) => args.filter((arg) => arg.startsWith('--service='));

/** @param {string} _command @param {string[]} args */
function spawn(_command, args) {
  const stdout = Object.assign(new EventEmitter(), { destroy() {} });
  // The client's callbacks may call back into the program, so they wait until its step is over.
  const later = (/** @type {string} */ event, /** @type {unknown} */ data = undefined) =>
    process.nextTick(() => stdout.emit(event, data));
  const program = new Program(serviceFlag(args), {
    onOutput: (bytes) => later('data', bytes),
    onExit: () => later('end'),
  });
  /** @type {unknown} */
  let turn;
  const stdin = Object.assign(new EventEmitter(), {
    destroy() {},
    /** @param {Uint8Array} bytes */
    write(bytes) {
      program.feed(bytes);
      turn ??= timers.setImmediate(() => {
        turn = undefined;
        program.advance();
      });
    },
  });
  const controls = {
    kill: () => program.stop(),
    ref: () => program.keepAlive(true),
    unref: () => program.keepAlive(false),
  };
  return Object.assign(new EventEmitter(), { stdin, stdout }, controls);
}

/** The client expects a new process for each `Sync` call. One serves them all, and its greeting is replayed. */
const blocking = {
  /** @type {Program | undefined} */
  program: undefined,
  /** @type {Uint8Array[]} */
  greeting: [],
  /** @type {Uint8Array[]} */
  output: [],
};

/** @param {string} _command @param {string[]} args @param {{ input: Uint8Array }} options */
function execFileSync(_command, args, { input }) {
  if (!blocking.program) {
    const onExit = () => (blocking.program = undefined);
    blocking.program = new Program(serviceFlag(args), { onOutput: (bytes) => blocking.output.push(bytes), onExit });
    blocking.program.keepAlive(false);
    blocking.program.advance();
    blocking.greeting = blocking.output.splice(0);
  }
  blocking.program.feed(input);
  blocking.program.advance();
  return concatenate([...blocking.greeting, ...blocking.output.splice(0)]);
}

/** @param {string} name */
function requireForClient(name) {
  if (name === 'child_process') return { spawn, execFileSync };
  if (name === 'worker_threads') return undefined;
  // The client seldom uses the others that it asks for.
  return new Proxy({}, { get: (_, key) => host.builtin(name)[key] });
}

const client = { exports: {} };
const wrapped = `(function (module, require, __filename, __dirname) {${clientSource}\n})`;
host.evaluate(wrapped, 'node:internal/esbuild-client')(client, requireForClient, 'lib/main.js', 'lib');

export const api = client.exports;
