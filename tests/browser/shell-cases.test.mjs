// The recorded cases of runtime/shell/cases, in the built shell, where numbers have 32 bits and the stack is small.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isGap, parseCases } from '../shell/cases.mjs';
import { useApp } from '../support/index.mjs';

const start = useApp();
const CASES = new URL('../../runtime/shell/cases/', import.meta.url);

test('scripts print and exit as the real programs did', async (t) => {
  const app = await start(t);
  for (const file of readdirSync(CASES)) {
    await t.test(file, async () => {
      await app.openNew({}, 'review');
      const cases = parseCases(readFileSync(new URL(file, CASES), 'utf8')).filter((recorded) => !isGap(recorded));
      const wrong = [];
      for (const [index, { name, script, status, stdout }] of cases.entries()) {
        const cwd = `${index}/workspace`;
        await app.sh(`mkdir -p ${cwd}`);
        const got = await app.exec(`export TZ=UTC HOME=$PWD; ${script}`, { cwd });
        if (got.stdout !== stdout || got.exitCode !== status) wrong.push({ name, wanted: stdout, status, got });
      }
      assert.deepEqual(wrong, []);
    });
  }
});
