// A command that runs beside the script.
import host from '#host';
import EventEmitter from 'node:events';
import { clearTimeout, setTimeout } from 'node:timers';
import { commandOf, launch, signalNamed, slotsOf } from '../child_process/launch.js';
import { abortError } from './arguments.js';
import { duplicate, operations } from './fs-operations.js';
import { state } from './lifecycle.js';
import { request } from './loop.js';
import { Pipe } from './pipes.js';
import { spawn } from './spawn-hook.js';

/** Copies between a child's pipe and the file or stream that it was given. @param {Pipe} pipe @param {import('../child_process/launch.js').Slot} slot */
function relay(pipe, { file, stream }) {
  // A child that ends without reading all its input has done nothing wrong.
  pipe.on('error', () => {});
  if (pipe.readable) {
    if (stream) pipe.pipe(stream, { end: false });
    else pipe.on('data', (bytes) => operations.write(file, bytes));
  } else (stream ?? host.builtin('fs').createReadStream('', { fd: file, autoClose: false })).pipe(pipe);
}

export class ChildProcess extends EventEmitter {
  connected = false;
  /** @type {string | null} */ signalCode = null;
  /** @type {number | null} */ exitCode = null;
  killed = false;
  /** @type {string | null} */ spawnfile = null;
  /** @type {string[]} */ spawnargs = [];
  /** @type {number | undefined} */ pid;
  /** @type {(Pipe | null)[]} */ stdio = [];
  /** @type {Pipe | null} */ stdin = null;
  /** @type {Pipe | null} */ stdout = null;
  /** @type {Pipe | null} */ stderr = null;

  /** @type {{ ref(): void, unref(): void } | undefined} */
  #running;
  #serialization = 'json';
  #sentSignal = 'SIGTERM';
  /** The exit and each output, which must all end before `close`. */
  #unfinished = 1;

  /** @param {unknown} file @param {unknown} [args] @param {unknown} [options] */
  static start(file, args, options) {
    const child = new ChildProcess();
    const command = commandOf(file, args, options);
    child.#launch(command);
    child.#limit(command.options);
    return child;
  }

  /** @param {import('./spawn-hook.js').Request} options */
  spawn(options) {
    return spawn(options);
  }

  /** @param {import('../child_process/launch.js').Command} command */
  #launch(command) {
    const slots = slotsOf(command.options.stdio);
    const started = launch(command, slots, 'spawn', this);
    this.#serialization = command.options.serialization;
    this.spawnfile = command.file;
    this.spawnargs = [command.file, ...command.args];
    const descriptors = started instanceof Error ? [] : started.descriptors;
    this.stdio = slots.map((slot, index) =>
      slot.toHost === 'pipe' ? this.#connect(slot, index, descriptors[index]) : null,
    );
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    if (started instanceof Error) {
      process.nextTick(() => this.#end(started.errno, started));
      return;
    }
    this.pid = started.pid;
    state.children.set(started.pid, this);
    this.#running = request('waitFor', [started.pid], (_, status) => this.#end(status));
    process.nextTick(() => this.emit('spawn'));
  }

  /** @param {import('../child_process/launch.js').Slot} slot @param {number} index @param {number | undefined} descriptor */
  #connect(slot, index, descriptor) {
    if (slot.isChannel) {
      if (descriptor === undefined) return null;
      this.#unfinished++;
      host.builtin('internal/ipc').attach(this, descriptor, this.#serialization, () => this.#finishOne());
      return null;
    }
    const pipe = new Pipe(descriptor, { readable: index > 0, writable: index === 0 || index > 2 });
    if (index > 0) {
      this.#unfinished++;
      pipe.on('close', () => this.#finishOne()).read(0);
    }
    if (slot.file === undefined && !slot.stream) return pipe;
    // The script may close its file as soon as the child has started.
    const file = slot.file === undefined ? undefined : duplicate(slot.file);
    if (file !== undefined) pipe.on('close', () => operations.close(file));
    relay(pipe, { ...slot, file });
    if (index === 0) this.once('exit', () => pipe.destroy());
    return null;
  }

  /** @param {{ timeout?: number, signal?: AbortSignal, killSignal?: string }} options */
  #limit({ timeout, signal, killSignal }) {
    if (timeout && this.#running) {
      const timer = setTimeout(() => this.kill(killSignal), timeout);
      this.once('exit', () => clearTimeout(timer));
    }
    if (!signal) return;
    const abort = () => this.kill(killSignal) && this.emit('error', abortError(signal));
    if (signal.aborted) process.nextTick(abort);
    signal.addEventListener('abort', abort, { once: true });
    this.once('exit', () => signal.removeEventListener('abort', abort));
  }

  /** @param {number | undefined} status @param {Error} [failure] */
  #end(status, failure) {
    this.#running = undefined;
    state.children.delete(Number(this.pid));
    if (status === undefined) this.signalCode = this.#sentSignal;
    else this.exitCode = status;
    this.stdin?.destroy();
    if (failure) this.emit('error', failure);
    else this.emit('exit', this.exitCode, this.signalCode);
    // Output that nobody reads must not hold back `close`.
    process.nextTick(() =>
      this.stdio.forEach((pipe) => pipe?.readable && pipe.readableFlowing === null && pipe.resume()),
    );
    this.#finishOne();
  }

  #finishOne() {
    if (--this.#unfinished === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  /** Every signal ends the child, which cannot catch it. @param {unknown} [signal] */
  kill(signal) {
    const name = signal === 0 ? undefined : signalNamed(signal ?? 'SIGTERM');
    if (!this.#running) return false;
    if (!name || name === 'SIGCONT') return true;
    if (!this.killed) this.#sentSignal = name;
    this.killed = true;
    host.call('kill', Number(this.pid));
    return true;
  }

  ref() {
    this.#running?.ref();
  }

  unref() {
    this.#running?.unref();
  }

  [Symbol.dispose]() {
    this.kill();
  }
}
