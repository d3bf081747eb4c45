// The recorded cases of runtime/node/cases, on the draft, with the shell as the parent and the browser as the lender.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isGap, parseCases } from '../shell/cases.mjs';
import { useApp } from '../support/index.mjs';

const start = useApp({ TZ: 'UTC' });
const CASES = new URL('../../runtime/node/cases/', import.meta.url);

test('scripts print and exit as they did in the real Node', async (t) => {
  const app = await start(t);
  for (const file of readdirSync(CASES).filter((name) => name.includes(process.env.CASES ?? ''))) {
    await t.test(file, async () => {
      await app.openNew({}, 'review');
      const cases = parseCases(readFileSync(new URL(file, CASES), 'utf8')).filter((recorded) => !isGap(recorded));
      const wrong = [];
      for (const [index, { name, script, status, stdout }] of cases.entries()) {
        const cwd = `${index}/workspace`;
        await app.sh(`mkdir -p ${cwd}`);
        // A case that hangs is then named, and the rest still run.
        const patience = setTimeout(() => app.stop(), 60_000);
        const got = await app.exec(`export TZ=UTC HOME=$PWD; ${script}`, { cwd });
        clearTimeout(patience);
        if (got.stdout !== stdout || got.exitCode !== status) wrong.push({ name, wanted: stdout, status, got });
      }
      assert.deepEqual(wrong, []);
    });
  }
});
