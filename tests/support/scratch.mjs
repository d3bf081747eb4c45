// Temporary folders that last until the process ends.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** @type {string[]} */
const made = [];

// Not sooner: Chromium still writes to its profile after it has reported closing.
process.once('exit', () => {
  for (const path of made) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
});

/** @param {string} purpose */
export function scratch(purpose) {
  const path = mkdtempSync(join(tmpdir(), `deskhand-${purpose}-`));
  made.push(path);
  return path;
}
