// A Go program that touches nothing itself: its file calls queue up for the guest, and its timers wait to be asked.
import 'esbuild-wasm/wasm_exec.js';

/** @type {any} */
const realm = globalThis;
const { Go } = realm;
// The `transform` service brings its own, and cannot set one that is there.
delete realm.Go;
// Go's loader leaves stand-ins behind, by which other code would take this worker for Node.
if (realm.process.pid === -1) for (const name of ['fs', 'path', 'process']) delete realm[name];

const FILE_CALLS = `open close read write fstat stat lstat readdir readlink mkdir rmdir unlink rename chmod fchmod
  fsync ftruncate utimes`.split(/\s+/);
const OPEN_FLAGS = {
  O_WRONLY: 1,
  O_RDWR: 2,
  O_CREAT: 64,
  O_EXCL: 128,
  O_TRUNC: 512,
  O_APPEND: 1024,
  O_DIRECTORY: 65536,
};
/** Where Go's loader keeps the global object among the values that the program can refer to. */
const GLOBAL_SLOT = 5;

/** @typedef {{ name: string, args: any[], done: (error: unknown, result?: unknown) => void }} FileCall */

export class GoProgram {
  /** @type {FileCall[]} */
  calls = [];
  /** @type {number | undefined} */
  status;
  #go = new Go();
  /** @type {Map<number, number>} */
  #deadlines = new Map();

  /** @param {WebAssembly.Module} module @param {{ args: string[], env: Record<string, string>, cwd: string }} launch */
  async start(module, { args, env, cwd }) {
    const go = Object.assign(this.#go, {
      argv: args,
      env,
      exit: (/** @type {number} */ status) => (this.status = status),
    });
    const scope = {
      Object,
      Array,
      Uint8Array,
      Date,
      fs: this.#fileSystem(),
      process: { cwd: () => cwd },
      path: { resolve: String },
    };
    const imports = go.importObject.gojs;
    const getValue = imports['syscall/js.valueGet'];
    const argument = (/** @type {number} */ stack, /** @type {number} */ at) =>
      go.mem.getUint32((stack >>> 0) + at, true);
    let nextTimer = 1;
    Object.assign(
      imports,
      /** @satisfies {Record<string, (stack: number) => void>} */ ({
        'syscall/js.valueGet': (stack) => {
          go._values[GLOBAL_SLOT] = scope;
          getValue(stack);
        },
        'runtime.wasmWrite': (stack) => {
          const bytes = new Uint8Array(go.mem.buffer, argument(stack, 16), argument(stack, 24)).slice();
          this.calls.push({ name: 'write', args: [2, bytes, 0, bytes.length, null], done() {} });
        },
        'runtime.scheduleTimeoutEvent': (stack) => {
          this.#deadlines.set(nextTimer, performance.now() + argument(stack, 8));
          go.mem.setInt32((stack >>> 0) + 16, nextTimer++, true);
        },
        'runtime.clearTimeoutEvent': (stack) => this.#deadlines.delete(argument(stack, 8)),
      }),
    );
    const instance = await WebAssembly.instantiate(module, go.importObject);
    // The promise is only of use if it has failed already, as when the arguments are too long.
    await Promise.race([go.run(instance), Promise.resolve()]);
  }

  #fileSystem() {
    const queue =
      (/** @type {string} */ name) =>
      (/** @type {any[]} */ ...args) => {
        const done = args.pop();
        this.calls.push({ name, args, done });
      };
    return { constants: OPEN_FLAGS, ...Object.fromEntries(FILE_CALLS.map((name) => [name, queue(name)])) };
  }

  /** `Infinity` if no timer is set. */
  get msToNextTimer() {
    return Math.min(...this.#deadlines.values()) - performance.now();
  }

  runDueTimers() {
    if (this.status === undefined && this.msToNextTimer <= 0) this.#go._resume();
  }
}
