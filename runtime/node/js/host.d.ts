// All that the engine gives Node's built-in modules, which import it as `#host`. A script never sees it.

export type Stat = { isDirectory: boolean; size: number; modifiedMs: number; mode: number };
export type Header = [name: string, value: string];

/** A new pipe, nothing, or one of this process's own descriptors. */
export type Stdio = 'pipe' | 'ignore' | number;

/** Paths are absolute. A failure is an `Error` with a `code` such as `ENOENT`, and a message that leaves out the path. */
export interface Operations {
  read(path: string): Uint8Array;
  readRange(path: string, at: number, length: number): Uint8Array;
  write(path: string, bytes: Uint8Array): void;
  append(path: string, bytes: Uint8Array): void;
  /** `undefined` if nothing is there, which spares module resolution an exception. */
  stat(path: string): Stat | undefined;
  names(path: string): [name: string, isDirectory: boolean][];
  makeDirectory(path: string, parents: boolean): void;
  remove(path: string, recursive: boolean): void;
  rename(from: string, to: string): void;
  copy(from: string, to: string): void;
  setMode(path: string, mode: number): void;
  setModified(path: string, ms: number): void;
  /** Follows the only links that there are: those that npm makes in `node_modules`. */
  realPath(path: string): string;

  /** The next bytes of a descriptor that the shell holds for this process, and none at the end. */
  readStream(descriptor: number): Uint8Array;
  /** Fails with `EPIPE` once nothing reads it. As a `call`, it may return early and report that at a later write. */
  writeStream(descriptor: number, bytes: Uint8Array): void;
  closeStream(descriptor: number): void;

  /** Starts a command of the shell, found as `execvp` would, or fails with `ENOENT`. Each `pipe` gives a descriptor. */
  launch(
    commandLine: string[],
    cwd: string,
    env: Record<string, string>,
    stdio: Stdio[],
  ): { pid: number; descriptors: (number | undefined)[] };
  /** The exit status, or `undefined` if it was killed. */
  waitFor(pid: number): number | undefined;
  kill(pid: number): void;

  /** Under the shell's network policy. */
  fetch(
    method: string,
    url: string,
    headers: Header[],
    body: Uint8Array,
    followsRedirects: boolean,
  ): { status: number; reason: string; url: string; headers: Header[]; body: Uint8Array };

  /** Calls a function of `runtime/node/borrowed`, which runs outside QuickJS, in the browser's own engine. */
  borrow(service: string, json: string, bytes?: Uint8Array): { json: string; bytes: Uint8Array };
}

export type Finished = [id: number, error: (Error & { code: string }) | undefined, result: unknown];

export interface Hooks {
  /** Gives the name by which an ES module is known. The same name is the same instance. */
  resolve(specifier: string, parent: string, attributes: Record<string, string>): string;
  /** An ES module's source, and the properties of its `import.meta`. */
  load(name: string, attributes: Record<string, string>): { source: string; meta: object };
  /** A promise was rejected with no handler, or has since got one. */
  rejection(promise: Promise<unknown>, reason: unknown, isHandled: boolean): void;
}

export interface Host {
  /** The arguments after `node`. */
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Of stdin, stdout and stderr. */
  terminals: boolean[];

  /** Blocks until the operation is done. */
  call<Name extends keyof Operations>(name: Name, ...args: Parameters<Operations[Name]>): ReturnType<Operations[Name]>;
  /** Starts an operation, and gives the id under which `wait` will report it. */
  start<Name extends keyof Operations>(name: Name, ...args: Parameters<Operations[Name]>): number;
  /** Blocks until an operation has finished or the time is up, and gives all that have. It takes 0 and `Infinity`. */
  wait(ms: number): Finished[];
  /** Runs promise jobs until there are none. */
  runJobs(): void;
  /** Ends the process at once. No `catch` or `finally` runs. */
  exit(status: number): never;
  setHooks(hooks: Hooks): void;

  /** The exports of a chunk of the built-ins, such as `fs/promises` or `internal/loop`, which runs on first use. */
  builtin(name: string): any;
  builtinNames: string[];

  /** Runs a sloppy global script, in the context that `global` belongs to. */
  evaluate(source: string, filename: string, options?: { global?: object; firstLine?: number; timeoutMs?: number }): any;
  /** Throws the `SyntaxError` of a script or module, without running it. */
  checkSyntax(source: string, filename: string, isModule: boolean): void;
  /** The global object of a new context, with only the language's own globals. Objects pass freely between contexts. */
  newContext(): typeof globalThis;
  /** Links and starts an ES module by its resolved name, without running other jobs. */
  importNow(name: string, global?: object): { namespace: any; evaluated: Promise<void> };

  /** Calls `onCreated` for each promise made from now on. */
  watchPromises(onCreated: (promise: Promise<unknown>) => void): void;
  promiseState(promise: Promise<unknown>): [state: 'pending' | 'fulfilled' | 'rejected', value: unknown];
  proxyParts(value: unknown): [target: object, handler: object] | undefined;
  /** What an iterator of a `Map` or `Set` will go through, if it has not begun. One that has ended has no collection. */
  iteratorParts(iterator: object): [collection: any, method: 'keys' | 'values' | 'entries'] | undefined;
  /** QuickJS's name for an object's class, such as `Map` or `Error`, which no prototype can forge. */
  classOf(value: object): string;

  /** Milliseconds since the process started, with a fraction. */
  now(): number;
  /** The zone of `Date`, as `TZ` would name it, or `undefined` for the computer's. */
  setTimeZone(name: string | undefined): void;
  random(length: number): Uint8Array;
  usedBytes(): number;

  /** As `Buffer.from` and `Buffer#toString`, for `utf8`, `utf16le`, `latin1`, `ascii`, `hex`, `base64` and `base64url`. */
  encode(text: string, encoding: string): Uint8Array;
  decode(bytes: Uint8Array, encoding: string): string;

  /** `md5`, `sha1`, `sha224`, `sha256`, `sha384` or `sha512`. */
  hasher(algorithm: string): Hasher;
  /** `unzip` takes gzip or zlib. */
  codec(
    kind: 'deflate' | 'inflate' | 'deflateRaw' | 'inflateRaw' | 'gzip' | 'gunzip' | 'unzip',
    level: number,
  ): Codec;
}

export interface Hasher {
  update(bytes: Uint8Array): void;
  digest(): Uint8Array;
  copy(): Hasher;
}

export interface Codec {
  /** `used` is less than all of `bytes` once a compressed stream has ended. Damage throws, with zlib's `code`. */
  push(bytes: Uint8Array, flush: 'none' | 'sync' | 'finish'): { bytes: Uint8Array; used: number; isEnded: boolean };
}

declare const host: Host;
export default host;
