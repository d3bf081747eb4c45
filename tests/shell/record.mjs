// node tests/shell/record.mjs FILE…: fills in the cases that have no result yet, from the real programs.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseCases, printCase } from './cases.mjs';
import { runWithGnu } from './gnu.mjs';

for (const file of process.argv.slice(2)) {
  const recorded = parseCases(readFileSync(file, 'utf8')).map((known) => {
    if (known.status !== undefined) return known;
    const { status, stdout, stderr } = runWithGnu(known.script);
    if (stderr) console.error(`${known.name}: on stderr: ${stderr.trimEnd()}`);
    if (stdout.includes('\uFFFD')) console.error(`${known.name}: its output is not UTF-8, so pipe it through od`);
    return { ...known, status, stdout };
  });
  writeFileSync(file, recorded.map(printCase).join(''));
}
