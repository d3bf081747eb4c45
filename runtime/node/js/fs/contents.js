// The bytes of open files. The host can only append to a file or replace it, and each call is a message, so writes
// are gathered here. They are saved before anything else could see the file: any other call, a wait, or the exit.
import host from '#host';

const MOST_GATHERED = 1 << 20;
/** So a script that logs a few lines and then hangs loses none when it is ended. */
const APPENDS_SAVED_AT_ONCE = 100;
const direct = { call: host.call, start: host.start, wait: host.wait, exit: host.exit };

/** @type {Set<Contents>} */
const unsaved = new Set();
/** @type {Map<string, Contents>} */
const open = new Map();

/** Appends to one file, until the host is asked for anything else. @type {{ contents: Contents, count: number } | undefined} */
let appending;

function saveAll() {
  appending = undefined;
  Object.assign(host, direct);
  for (const contents of unsaved) contents.save();
}

/** Stands in for the host's functions while anything is unsaved. */
const savingFirst = {
  /** @param {any} name @param {any[]} args */
  call(name, ...args) {
    // Progress messages between writes must not make each write replace the file.
    if (name !== 'writeStream' || args[0] > 2) saveAll();
    return direct.call(name, ...args);
  },
  /** @param {any} name @param {any[]} args */
  start: (name, ...args) => (saveAll(), direct.start(name, ...args)),
  /** @param {number} ms */
  wait: (ms) => (ms > 0 && saveAll(), direct.wait(ms)),
  /** @param {number} status */
  exit(status) {
    try {
      saveAll();
    } catch (error) {
      direct.call('writeStream', 2, host.encode(`node: could not save an open file: ${error}\n`, 'utf8'));
      direct.exit(status || 1);
    }
    direct.exit(status);
  },
};

export class Contents {
  #users = 0;
  /** The file from `#start` to `#size`, while it is unsaved or has no name. @type {Uint8Array | undefined} */
  #held;
  #start = 0;
  #size = 0;
  #replaces = false;
  isRemoved = false;

  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  /** @param {string} path */
  static acquire(path) {
    const contents = open.get(path) ?? new Contents(path);
    open.set(path, contents);
    contents.retain();
    return contents;
  }

  /**
   * Appends to a file that is not open. The rest of a long run of appends is gathered.
   * @param {string} path @param {Uint8Array} bytes @param {() => void} appendNow
   */
  static append(path, bytes, appendNow) {
    const run = appending?.contents.path === path ? appending : { contents: new Contents(path), count: 0 };
    if (run.count++ >= APPENDS_SAVED_AT_ONCE && !open.has(path)) return run.contents.write(undefined, bytes);
    appendNow();
    appending = run;
    Object.assign(host, savingFirst);
  }

  /** Removes or replaces a path. Those who have it open keep its bytes. @param {string} path @param {() => void} remove */
  static removing(path, remove) {
    const affected = [...open.values()].filter((contents) => isWithin(contents.path, path));
    const kept = affected.map(({ path: name }) =>
      host.call('stat', name)?.size ? host.call('read', name) : undefined,
    );
    remove();
    affected.forEach((contents, at) => {
      open.delete(contents.path);
      contents.isRemoved = true;
      contents.#holdWhole(kept[at] ?? new Uint8Array(0));
    });
  }

  /** @param {string} from @param {string} to */
  static moved(from, to) {
    for (const contents of [...open.values()].filter(({ path }) => isWithin(path, from))) {
      open.delete(contents.path);
      contents.path = to + contents.path.slice(from.length);
      open.set(contents.path, contents);
    }
  }

  retain() {
    this.#users++;
  }

  release() {
    if (--this.#users === 0 && !this.isRemoved) open.delete(this.path);
    this.save();
  }

  get size() {
    return this.#held ? this.#size : (direct.call('stat', this.path)?.size ?? 0);
  }

  /** @param {number} at @param {number} length */
  read(at, length) {
    if (this.#held && at >= this.#start) {
      return this.#held.subarray(at - this.#start, Math.min(at + length, this.#size) - this.#start);
    }
    this.save();
    return direct.call('readRange', this.path, at, length);
  }

  /** @param {number | undefined} position The end, if there is none. @param {Uint8Array} bytes */
  write(position, bytes) {
    const held = this.#reserve(position, bytes.length);
    held.set(bytes, (position ?? this.#size - bytes.length) - this.#start);
    if (!this.#replaces && this.#size - this.#start > MOST_GATHERED) this.save();
  }

  /** @param {number} length */
  truncate(length) {
    this.#reserve(length, 0).fill(0, length - this.#start, this.#size - this.#start);
    this.#size = length;
  }

  save() {
    const held = this.#held;
    unsaved.delete(this);
    if (!held || this.isRemoved) return;
    this.#held = undefined;
    direct.call(this.#replaces ? 'write' : 'append', this.path, held.subarray(0, this.#size - this.#start));
  }

  /** @param {Uint8Array} bytes */
  #holdWhole(bytes) {
    this.#held = bytes;
    this.#start = 0;
    this.#size = bytes.length;
    this.#replaces = true;
  }

  /** Makes sure that a range is held, to be written. @param {number | undefined} position @param {number} length */
  #reserve(position, length) {
    if (!this.#held) {
      this.#start = this.#size = this.size;
      this.#replaces = false;
      this.#held = new Uint8Array(0);
    }
    const at = position ?? this.#size;
    if (at < this.#start) {
      this.save();
      this.#holdWhole(direct.call('read', this.path));
    }
    let held = /** @type {Uint8Array} */ (this.#held);
    const needed = at + length - this.#start;
    if (needed > held.length) {
      const smaller = held;
      held = this.#held = new Uint8Array(Math.max(needed, smaller.length * 2));
      held.set(smaller);
    }
    this.#size = Math.max(this.#size, at + length);
    unsaved.add(this);
    if (host.call === direct.call) Object.assign(host, savingFirst);
    return held;
  }
}

/** @param {string} path @param {string} ancestor */
const isWithin = (path, ancestor) => path === ancestor || path.startsWith(`${ancestor}/`);
