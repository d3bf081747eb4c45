// Runs a script with the real Bash and GNU programs, in an empty directory.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** @param {string} script @param {{ bash?: string, path?: string }} [programs] */
export function runWithGnu(script, { bash = 'bash', path = process.env.PATH } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'deskhand-case-'));
  const [cwd, bin] = ['workspace', 'bin'].map((name) => join(home, name));
  [cwd, bin].forEach((dir) => mkdirSync(dir));
  writeFileSync(join(bin, 'awk'), '#!/bin/sh\nexec gawk "$@"\n', { mode: 0o755 });
  process.umask(0o022);
  const env = { PATH: `${bin}${delimiter}${path}`, HOME: cwd, LC_ALL: 'C.UTF-8', TZ: 'UTC' };
  // Node gives a child sockets, on which /dev/stdout cannot be opened. `cat` puts pipes in their place.
  const piped = ['-c', 'set -o pipefail; "$0" -c "$1" bash </dev/null 2> >(/bin/cat >&2) | /bin/cat', bash, script];
  const { status, stdout, stderr } = spawnSync('/bin/bash', piped, { cwd, env, encoding: 'utf8', timeout: 60_000 });
  rmSync(home, { recursive: true, force: true });
  return { status: status ?? -1, stdout, stderr };
}
