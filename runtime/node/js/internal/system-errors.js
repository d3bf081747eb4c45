// Errors of the operating system, with Linux's numbers and libuv's descriptions.

/** @type {Record<string, [number: number, description: string]>} */
export const SYSTEM_ERRORS = {
  EPERM: [1, 'operation not permitted'],
  ENOENT: [2, 'no such file or directory'],
  ESRCH: [3, 'no such process'],
  EINTR: [4, 'interrupted system call'],
  EIO: [5, 'i/o error'],
  ENXIO: [6, 'no such device or address'],
  E2BIG: [7, 'argument list too long'],
  ENOEXEC: [8, 'exec format error'],
  EBADF: [9, 'bad file descriptor'],
  ECHILD: [10, 'no child processes'],
  EAGAIN: [11, 'resource temporarily unavailable'],
  ENOMEM: [12, 'not enough memory'],
  EACCES: [13, 'permission denied'],
  EFAULT: [14, 'bad address in system call argument'],
  EBUSY: [16, 'resource busy or locked'],
  EEXIST: [17, 'file already exists'],
  EXDEV: [18, 'cross-device link not permitted'],
  ENODEV: [19, 'no such device'],
  ENOTDIR: [20, 'not a directory'],
  EISDIR: [21, 'illegal operation on a directory'],
  EINVAL: [22, 'invalid argument'],
  ENFILE: [23, 'file table overflow'],
  EMFILE: [24, 'too many open files'],
  ENOTTY: [25, 'inappropriate ioctl for device'],
  ETXTBSY: [26, 'text file is busy'],
  EFBIG: [27, 'file too large'],
  ENOSPC: [28, 'no space left on device'],
  ESPIPE: [29, 'invalid seek'],
  EROFS: [30, 'read-only file system'],
  EMLINK: [31, 'too many links'],
  EPIPE: [32, 'broken pipe'],
  ERANGE: [34, 'result too large'],
  ENAMETOOLONG: [36, 'name too long'],
  ENOSYS: [38, 'function not implemented'],
  ENOTEMPTY: [39, 'directory not empty'],
  ELOOP: [40, 'too many symbolic links encountered'],
  ENOTSUP: [95, 'operation not supported on socket'],
  EADDRINUSE: [98, 'address already in use'],
  EADDRNOTAVAIL: [99, 'address not available'],
  ENETUNREACH: [101, 'network is unreachable'],
  ECONNABORTED: [103, 'software caused connection abort'],
  ECONNRESET: [104, 'connection reset by peer'],
  ENOTCONN: [107, 'socket is not connected'],
  ETIMEDOUT: [110, 'connection timed out'],
  ECONNREFUSED: [111, 'connection refused'],
  EHOSTUNREACH: [113, 'host is unreachable'],
  ECANCELED: [125, 'operation canceled'],
};

/** @param {string} code */
const known = (code) => SYSTEM_ERRORS[code] ?? SYSTEM_ERRORS.EIO;

/** @param {string} code @param {string} syscall @param {string} [path] @param {string} [dest] @param {string} [reason] */
export function fileError(code, syscall, path, dest, reason = known(code)[1]) {
  const subject = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  return Object.assign(
    new Error(`${code}: ${reason}, ${syscall}${subject}`),
    { errno: -known(code)[0], code, syscall },
    path !== undefined && { path },
    dest !== undefined && { dest },
  );
}

/** @param {string} code @param {string} syscall */
export const streamError = (code, syscall) =>
  Object.assign(new Error(`${syscall} ${code}`), { errno: -known(code)[0], code, syscall });

/**
 * An error that Node raises itself, in the manner of the system's.
 * @param {string} code @param {string} summary @param {string} syscall @param {string} cause @param {string} message
 * @param {string} path
 */
export function refusal(code, summary, syscall, cause, message, path) {
  const errno = known(cause)[0];
  const error = new Error(`${summary}: ${syscall} returned ${cause} (${message}) ${path}`);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(error, { code, info: { code: cause, message, path, syscall, errno }, errno, syscall, path });
}
