// The shell's budgets, where they matter: within a worker's own stack and memory.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp();

const RUNAWAYS = [
  'again() { again; }; again',
  'again() { echo "$(again)"; }; again',
  'x=x; while :; do x=$x$x; done',
  'yes',
  'x=$(yes)',
  'yes | sort',
  'cat /dev/zero > /tmp/endless',
  `awk 'BEGIN { s = "x"; while (1) s = s s }'`,
  `jq -n 'def f: 1 + f; f'`,
  `printf '%*s' 100000 '' | tr ' ' '[' | jq .`,
  `eval "$(printf '%*s' 50000 '' | tr ' ' '(')"`,
];

test('a runaway ends with a message of its own, the draft is whole and the next command works', async (t) => {
  const app = await start(t);
  await app.openNew({}, 'review');
  for (const [index, script] of RUNAWAYS.entries()) {
    await t.test(script, async () => {
      // Only stderr leaves the page, as the output of `yes` is large.
      const stderr = await app.page.evaluate(
        async (script) => (await window.deskhand.exec(script)).stderr,
        `echo ${index} > before\n${script}`,
      );
      assert(stderr !== '' && !stderr.includes('crashed'), stderr);
      assert.equal(await app.sh('rm -f /tmp/endless; cat before'), `${index}\n`);
    });
  }
});

test('real recursion and long pipelines are within the budgets', async (t) => {
  const app = await start(t);
  await app.openNew();
  const script = `down() { (($1)) && down $(($1 - 1)) || echo bottom; }; down 2000 | head -n 1
    awk 'function sum(n) { return n ? n + sum(n - 1) : 0 } BEGIN { print sum(10000) }'
    jq -n 'def sum: if . == 0 then 0 else . + (. - 1 | sum) end; 200 | sum'
    echo through ${'| cat '.repeat(200)}`;
  assert.equal(await app.sh(script), 'bottom\n50005000\n20100\nthrough\n');
});

test('a file of 100 MB goes through the text commands whole', async (t) => {
  const app = await start(t);
  const lines = 1_000_000;
  const text = Array.from({ length: lines }, (_, n) => `${String(n).padStart(7, '0')},${'x'.repeat(91)}\n`).join('');
  await app.openNew({ 'big.csv': text }, 'review');
  const printed = await app.sh(`tac big.csv | sort | sed 's/x/y/' | awk '{ sub(/y/, "x") } 1' | grep , > copy.csv
    sha256sum < copy.csv; cut -d, -f1 copy.csv | uniq | wc -l`);
  assert.equal(printed, `${createHash('sha256').update(text).digest('hex')}  -\n${lines}\n`);
});

test('a script that is stopped keeps what it printed and wrote', async (t) => {
  const app = await start(t);
  await app.openNew({}, 'review');
  const running = app.exec('echo so far; echo > started; while :; do :; done');
  await app.sh('until [ -s started ]; do sleep 0.01; done');
  await app.stop();
  assert.deepEqual(await running, { stdout: 'so far\n', stderr: 'Stopped\n', exitCode: 130 });
});
