// GNU Bash, as the judge of the shell and as its peer in benchmarks.
import { spawnSync } from 'node:child_process';
import { required } from './programs.mjs';

/**
 * Runs `script` in `folder`, with none of the user's settings.
 * @param {string} script
 * @param {import('./folder.mjs').Folder} folder
 */
export function nativeBash(script, folder) {
  const { stdout, stderr, status, error } = spawnSync(required('bash'), ['--norc', '-c', script], {
    cwd: folder.root,
    env: { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' },
    encoding: 'utf8',
  });
  if (error) throw error;
  return { stdout, stderr, exitCode: status };
}
