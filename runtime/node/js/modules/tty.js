import host from '#host';

/** @param {unknown} fd */
const isatty = (fd) => Number.isInteger(fd) && host.terminals[Number(fd)] === true;

/** Bits of colour. There is none unless it is forced, as a model reads the output. @param {NodeJS.ProcessEnv} env */
function getColorDepth(env = process.env) {
  return { '': 4, true: 4, 1: 4, 2: 8, 3: 24 }[String(env.FORCE_COLOR)] ?? 1;
}

/** @param {any} [count] @param {NodeJS.ProcessEnv} [env] */
function hasColors(count, env) {
  return typeof count === 'number' ? count <= 2 ** getColorDepth(env) : 16 <= 2 ** getColorDepth(count);
}

/** @param {number} fd */
function ReadStream(fd) {
  return host
    .builtin('internal/terminal')
    .asTerminalInput(host.builtin('fs').createReadStream('', { fd, autoClose: false }));
}

/** @param {number} fd */
function WriteStream(fd) {
  const stream = host.builtin('fs').createWriteStream('', { fd, autoClose: false });
  return Object.assign(stream, WriteStream.prototype, { columns: 80, rows: 24 });
}

Object.assign(WriteStream.prototype, {
  isTTY: true,
  getColorDepth,
  hasColors,
  /** @this {{ columns: number, rows: number }} */
  getWindowSize() {
    return [this.columns, this.rows];
  },
});

for (const name of ['cursorTo', 'moveCursor', 'clearLine', 'clearScreenDown']) {
  /** @type {any} */ (WriteStream.prototype)[name] = function (/** @type {unknown[]} */ ...args) {
    return host.builtin('internal/terminal')[name](this, ...args);
  };
}

export default { isatty, ReadStream, WriteStream };
