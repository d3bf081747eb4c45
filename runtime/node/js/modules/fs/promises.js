import host from '#host';
import { FileHandle, comesInPieces } from '../../fs/handle.js';
import { constants } from '../../internal/fs-constants.js';
import { promised } from '../../internal/fs-later.js';
import { optionsOf } from '../../internal/fs-operations.js';

const BY_PATH = `access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readdir readlink realpath
  rename rm rmdir stat statfs symlink truncate unlink utimes`.split(/\s+/);

/** @param {unknown} path @param {unknown} [flags] @param {unknown} [mode] */
const open = async (path, flags, mode) => new FileHandle(await promised('open', path, flags, mode));

/** @param {string} name @param {string} usualFlag */
const writer =
  (name, usualFlag) =>
  async (/** @type {unknown} */ file, /** @type {unknown[]} */ ...[data, options]) => {
    if (file instanceof FileHandle) return file.writeFile(data, options);
    if (!comesInPieces(data)) return promised(name, file, data, options);
    const { flag, mode } = optionsOf(options);
    const handle = await open(file, flag ?? usualFlag, mode);
    return handle.writeFile(data, options).finally(() => handle.close());
  };

export default {
  ...Object.fromEntries(BY_PATH.map((name) => [name, (/** @type {unknown[]} */ ...args) => promised(name, ...args)])),
  constants,
  open,
  /** @param {unknown} file @param {unknown} [options] */
  readFile: (file, options) => promised('readFile', file instanceof FileHandle ? file.fd : file, options),
  writeFile: writer('writeFile', 'w'),
  appendFile: writer('appendFile', 'a'),
  /** @param {unknown[]} args */
  cp: (...args) => host.builtin('internal/fs-copy').copyLater(...args),
  /** @param {unknown[]} args */
  watch: (...args) => host.builtin('internal/fs-watch').changes(...args),
};
