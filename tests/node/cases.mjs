// node tests/node/cases.mjs ENGINE: runs runtime/node/cases with the real Bash, and ENGINE as its `node`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isGap, parseCases } from '../shell/cases.mjs';
import { runWithGnu } from '../shell/gnu.mjs';

const NODE = fileURLToPath(new URL('../../runtime/node', import.meta.url));

/** @param {string} word */
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

const bin = mkdtempSync(join(tmpdir(), 'deskhand-node-'));
process.on('exit', () => rmSync(bin, { recursive: true }));
const settings = { BUNDLE: join(bin, 'builtins.json'), BORROWED: join(NODE, 'borrowed'), REAL: process.execPath };
execFileSync(process.execPath, [join(NODE, 'js/build.mjs'), settings.BUNDLE]);
const variables = Object.entries(settings).map(([name, path]) => `DESKHAND_NODE_${name}=${quoted(path)}`);
for (const [name, first] of Object.entries({ node: '', esbuild: '--deskhand-run=esbuild' })) {
  const script = `#!/bin/sh\n${variables.join(' ')} exec ${quoted(process.argv[2])} ${first} "$@"\n`;
  writeFileSync(join(bin, name), script, { mode: 0o755 });
}

let [count, failures] = [0, 0];
for (const file of readdirSync(join(NODE, 'cases')).filter((name) => name.includes(process.env.CASES ?? ''))) {
  for (const recorded of parseCases(readFileSync(join(NODE, 'cases', file), 'utf8'))) {
    const got = runWithGnu(recorded.script, { path: `${bin}:${process.env.PATH}` });
    count += 1;
    if ((got.stdout === recorded.stdout && got.status === recorded.status) !== isGap(recorded)) continue;
    failures += 1;
    if (isGap(recorded)) console.log(`${file}: ${recorded.name}: this gap is closed, so take the mark off`);
    else console.log(`${file}: ${recorded.name}`, { wanted: recorded.stdout, status: recorded.status, got });
  }
}
console.log(`${count - failures} of ${count} cases pass`);
process.exitCode = count > 0 && failures === 0 ? 0 : 1;
