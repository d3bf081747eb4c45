// Runs the esbuild program in steps. Each takes the guest's answers to file calls, and gives the calls made since.
import { esbuildModule } from './support/esbuild-module.js';
import { GoProgram } from './support/go.js';

/**
 * @typedef {import('./support/go.js').FileCall} FileCall
 * @typedef {{ id: number, code?: string, result?: any }} Answer
 * @typedef {{ args: string[], env: Record<string, string>, cwd: string }} Launch
 */

/** @type {Map<number, { program: GoProgram, unanswered: Map<number, FileCall> }>} */
const running = new Map();
let nextId = 1;

/** @param {FileCall} call @param {Answer} answer @param {Uint8Array} bytes Starts with what a `read` gave. */
function deliver({ name, args, done }, { code, result }, bytes) {
  if (code) return done({ code });
  if (name === 'read') args[1].set(bytes.subarray(0, result), args[2]);
  return done(
    null,
    name.endsWith('stat') ? { ...result, isDirectory: () => (result.mode & 0o170000) === 0o040000 } : result,
  );
}

/** @param {{ id?: number, launch?: Launch, answers?: Answer[], stop?: boolean }} request @param {Uint8Array} bytes */
export default async function step({ id = nextId++, launch, answers = [], stop }, bytes) {
  if (launch) running.set(id, { program: new GoProgram(), unanswered: new Map() });
  const entry = running.get(id);
  if (!entry) throw new Error('That esbuild has already ended.');
  const { program, unanswered } = entry;
  if (launch) await program.start(await esbuildModule(), launch);

  for (const answer of answers) {
    const call = unanswered.get(answer.id);
    if (!call || program.status !== undefined) break;
    unanswered.delete(answer.id);
    deliver(call, answer, bytes);
    if (call.name === 'read' && answer.result) bytes = bytes.subarray(answer.result);
  }
  program.runDueTimers();
  if (stop || program.status !== undefined) running.delete(id);

  const made = program.calls.splice(0);
  const written = new Uint8Array(made.reduce((length, { name, args }) => length + (name === 'write' ? args[3] : 0), 0));
  let end = 0;
  const calls = made.map((call) => {
    const { name, args } = call;
    unanswered.set(nextId, call);
    if (name !== 'read' && name !== 'write') return { id: nextId++, name, args };
    const [descriptor, buffer, offset, length, position] = args;
    if (name === 'write') written.set(buffer.subarray(offset, offset + length), (end += length) - length);
    return { id: nextId++, name, args: [descriptor, length, position] };
  });
  return { value: { id, calls, status: program.status, wakeInMs: program.msToNextTimer }, bytes: written };
}
