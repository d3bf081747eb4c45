// The `esbuild` command.
import { Program } from '../esbuild/program.js';
import { request } from './loop.js';
import { write } from './stdio.js';

/** @param {string[]} args */
export function main(args) {
  let isReading = false;
  const program = new Program(args, {
    onOutput: (bytes) => write(1, bytes),
    onExit: (status) => process.exit(status),
    onInputWanted() {
      if (isReading) return;
      isReading = true;
      request('readStream', [0], (error, bytes) => {
        isReading = false;
        program.feed(error || !bytes.length ? null : bytes);
        program.advance();
      });
    },
  });
  program.advance();
}
