import host from '#host';
import { Buffer } from 'node:buffer';
import { toBytes } from '../internal/arguments.js';
import { invalidValue, nodeError } from '../internal/errors.js';
import { operations } from '../internal/fs-operations.js';
import { blockOn } from '../internal/loop.js';
import { syncBinding } from '../internal/spawn-hook.js';
import { commandOf, launch, launchError, slotsOf } from './launch.js';

export const USUAL_MAX_BUFFER = 1024 * 1024;

/**
 * Feeds a child and gathers its output, until it has ended and its pipes have closed.
 * @param {ReturnType<import('#host').Operations['launch']>} child @param {import('./launch.js').Slot[]} slots
 * @param {Uint8Array | undefined} input @param {{ timeout?: number, maxBuffer?: number }} limits
 */
function attend({ pid, descriptors }, slots, input, { timeout, maxBuffer = USUAL_MAX_BUFFER }) {
  /** @type {Map<number, (result: any) => void>} */
  const waiting = new Map();
  /** @type {Uint8Array[][]} */
  const chunks = slots.map(() => []);
  const unclosed = new Set(descriptors.filter((descriptor) => descriptor !== undefined));
  /** @type {{ status?: number, failure?: string }} */
  const outcome = {};
  let total = 0;

  /** @param {number} descriptor */
  const close = (descriptor) => unclosed.delete(descriptor) && host.call('closeStream', descriptor);
  /** @param {number} descriptor @param {number} index */
  const read = (descriptor, index) =>
    waiting.set(host.start('readStream', descriptor), (bytes) => {
      if (!bytes?.length) return;
      const { file } = slots[index];
      if (file !== undefined) operations.write(file, bytes);
      else {
        chunks[index].push(bytes);
        total += bytes.length;
      }
      if (total > maxBuffer) outcome.failure = 'ENOBUFS';
      else read(descriptor, index);
    });

  descriptors.forEach((descriptor, index) => {
    if (descriptor === undefined) return;
    if (index > 0) read(descriptor, index);
    else if (input?.length) waiting.set(host.start('writeStream', descriptor, input), () => close(descriptor));
    else close(descriptor);
  });
  const exit = host.start('waitFor', pid);
  waiting.set(exit, (status) => (outcome.status = status));

  const deadline = timeout ? host.now() + timeout : Infinity;
  while (waiting.size && !outcome.failure) {
    const finished = host.now() < deadline ? blockOn([...waiting.keys()], deadline - host.now()) : undefined;
    if (!finished) outcome.failure = 'ETIMEDOUT';
    else {
      waiting.get(finished[0])?.(finished[2]);
      waiting.delete(finished[0]);
    }
  }
  if (waiting.has(exit)) {
    host.call('kill', pid);
    outcome.status = /** @type {number | undefined} */ (blockOn([exit])?.[2]);
  }
  unclosed.forEach(close);
  return { ...outcome, chunks };
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [given] @returns {Record<string, any>} */
export function spawnSync(file, args, given) {
  const command = commandOf(file, args, given);
  const { options } = command;
  const slots = slotsOf(options.stdio);
  if (slots.some(({ isChannel }) => isChannel))
    throw nodeError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  if (slots.some(({ stream }) => stream))
    throw invalidValue('stdio', options.stdio, 'cannot hold a stream in a blocking call');
  let input = slots[0].file === undefined ? undefined : operations.readFile(slots[0].file);
  if (options.input !== undefined && options.input !== null) {
    input = toBytes(options.input, 'options.stdio[0]', options.encoding);
    slots[0] = { toHost: 'pipe' };
  }
  const child = launch(command, slots, 'spawnSync', syncBinding);
  if (child instanceof Error)
    return { error: child, status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
  const { status, failure, chunks } = attend(child, slots, input, options);
  const output = slots.map((slot, index) => {
    if (index === 0 || slot.toHost !== 'pipe' || slot.file !== undefined) return null;
    const bytes = Buffer.concat(chunks[index]);
    return options.encoding && options.encoding !== 'buffer' ? bytes.toString(options.encoding) : bytes;
  });
  return {
    ...(failure && { error: launchError(command, failure, 'spawnSync') }),
    status: status ?? null,
    signal: status === undefined ? options.killSignal : null,
    output,
    pid: child.pid,
    stdout: output[1],
    stderr: output[2],
  };
}

/** @param {Record<string, any>} result @param {string} commandLine @param {any} options */
function outputOrFailure(result, commandLine, options) {
  if (!options?.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const message = `Command failed: ${commandLine}${result.stderr?.length ? `\n${result.stderr}` : ''}`;
  throw Object.assign(result.error ?? new Error(message), result);
}

/** @param {string} file @param {any} [args] @param {unknown} [options] */
export function execFileSync(file, args, options) {
  const words = Array.isArray(args) ? args : [];
  return outputOrFailure(
    spawnSync(file, args, options),
    [file, ...words].join(' '),
    Array.isArray(args) ? options : (args ?? options),
  );
}

/** @param {string} command @param {{ shell?: string }} [options] */
export const execSync = (command, options) =>
  outputOrFailure(spawnSync(command, { ...options, shell: options?.shell || true }), command, options);
