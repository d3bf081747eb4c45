// Watching by polling, as a browser tab is not told when a file changes.
import EventEmitter from 'node:events';
import { basename, join, resolve } from 'node:path';
import { clearInterval, setInterval } from 'node:timers';
import { checkFunction } from './arguments.js';
import { on } from './event-waiting.js';
import { Stats, operations, optionsOf, pathText } from './fs-operations.js';
import { fileError } from './system-errors.js';

const POLL_MS = 100;

/** @param {string} path @param {{ bigint?: boolean }} [options] */
const statIfAny = (path, options) => operations.stat(path, { bigint: options?.bigint, throwIfNoEntry: false });

/** @param {any} stats */
const versionOf = (stats) => stats && `${stats.mtimeMs} ${stats.size} ${stats.mode}`;

class Watcher extends EventEmitter {
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /** @param {() => void} poll @param {number} ms @param {boolean | undefined} persistent */
  constructor(poll, ms, persistent) {
    super();
    this.#timer = setInterval(poll, ms);
    if (persistent === false) this.unref();
  }

  get isClosed() {
    return !this.#timer;
  }

  close() {
    if (this.#timer) process.nextTick(() => this.emit('close'));
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  ref() {
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#timer?.unref();
    return this;
  }
}

/** @param {string} path @param {boolean} recursive @returns {Map<string, string>} */
function snapshot(path, recursive) {
  const top = statIfAny(path);
  if (!top?.isDirectory()) return new Map(top ? [[basename(path), versionOf(top)]] : []);
  /** @param {string} name */
  const entry = (name) => {
    const stats = statIfAny(join(path, name));
    return [name, stats?.isDirectory() ? 'directory' : versionOf(stats)];
  };
  return new Map(operations.readdir(path, { recursive }).map(entry));
}

/** @param {unknown} target @param {any} [options] @param {(...args: any[]) => void} [listener] */
export function watch(target, options, listener = typeof options === 'function' ? options : undefined) {
  const { recursive, persistent, signal, encoding } = optionsOf(options);
  const path = resolve(pathText(target, 'filename'));
  if (!statIfAny(path)) throw fileError('ENOENT', 'watch', pathText(target));
  let known = snapshot(path, recursive);
  const poll = () => {
    const before = known;
    known = snapshot(path, recursive);
    for (const name of new Set([...before.keys(), ...known.keys()])) {
      if (watcher.isClosed || before.get(name) === known.get(name)) continue;
      const type = before.has(name) && known.has(name) ? 'change' : 'rename';
      watcher.emit('change', type, encoding === 'buffer' ? Buffer.from(name) : name);
    }
  };
  const watcher = new Watcher(poll, POLL_MS, persistent);
  if (listener) watcher.on('change', listener);
  if (signal?.aborted) watcher.close();
  signal?.addEventListener('abort', () => watcher.close(), { once: true });
  return watcher;
}

/** @param {unknown} target @param {{ signal?: AbortSignal }} [options] */
export async function* changes(target, options) {
  const watcher = watch(target, options);
  try {
    yield* on(watcher, 'change', { signal: options?.signal }, ([eventType, filename]) => ({ eventType, filename }));
  } finally {
    watcher.close();
  }
}

/** @type {Map<string, Watcher>} */
const watchedFiles = new Map();

/** What `watchFile` reports of a file that is not there. */
function absentStats() {
  const fields = Object.entries(operations.stat('.')).map(([key, value]) => [
    key,
    value instanceof Date ? new Date(0) : 0,
  ]);
  return Object.setPrototypeOf(Object.fromEntries(fields), Stats.prototype);
}

/** @param {unknown} target @param {any} options @param {unknown} listener */
export function watchFile(target, options, listener = options) {
  const path = resolve(pathText(target, 'filename'));
  const { interval = 5007, persistent } = optionsOf(options);
  const report = checkFunction(listener, 'listener');
  let known = statIfAny(path, options);
  const poll = () => {
    const before = known;
    known = statIfAny(path, options);
    if (versionOf(before) !== versionOf(known)) watcher.emit('change', known ?? absentStats(), before ?? absentStats());
  };
  const watcher = watchedFiles.get(path) ?? new Watcher(poll, interval, persistent);
  watchedFiles.set(path, watcher);
  return watcher.on('change', report);
}

/** @param {unknown} target @param {(...args: any[]) => void} [listener] */
export function unwatchFile(target, listener) {
  const path = resolve(pathText(target, 'filename'));
  const watcher = watchedFiles.get(path);
  if (listener) watcher?.off('change', listener);
  if (listener && watcher?.listenerCount('change')) return;
  watcher?.close();
  watchedFiles.delete(path);
}
