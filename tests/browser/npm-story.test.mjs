// "The tests fail, fix it", in a small TypeScript repository.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';
import { realNpm, serveRegistry } from '../support/registry.mjs';

const start = useApp();

const RELEASES = [
  { name: 'pad-two', version: '1.0.0', contents: { 'index.js': 'module.exports = (n) => `0${n}`.slice(-2);' } },
  {
    name: '@shop/money',
    version: '2.1.0',
    type: 'module',
    exports: './money.js',
    dependencies: { 'pad-two': '^1.0.0' },
    contents: {
      'money.js': `import pad from 'pad-two';
        export const format = (cents) => '$' + Math.floor(cents / 100) + '.' + pad(cents % 100);`,
    },
  },
  {
    name: 'no-todo',
    version: '1.0.0',
    bin: 'cli.js',
    contents: {
      'cli.js': `#!/usr/bin/env node
        process.exitCode = Number(require('fs').readFileSync(process.argv[2]).includes('TODO'));`,
    },
  },
];

const REPOSITORY = {
  'package.json': JSON.stringify({
    name: 'cart',
    type: 'module',
    scripts: { pretest: 'no-todo src/cart.ts', test: 'node --test test/*.test.ts' },
    dependencies: { '@shop/money': '^2.0.0' },
    devDependencies: { 'no-todo': '^1.0.0' },
  }),
  'src/cart.ts': `import { format } from '@shop/money';
    export interface Line { cents: number; count: number }
    export const total = (lines: Line[]): string => format(lines.reduce((sum, line) => sum + line.cents, 0));`,
  'test/cart.test.ts': `import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { total, type Line } from '../src/cart.ts';
    const tea: Line = { cents: 335, count: 3 };
    test('an empty cart is free', () => assert.equal(total([]), '$0.00'));
    test('each item counts', () => assert.equal(total([tea]), '$10.05'));`,
};

const bash = (script) => ['bash', { script }];

test('the tests go from red to green, and a claim that they pass is held against the last run', async (t) => {
  const app = await start(t);
  const registry = app.own(await serveRegistry(RELEASES));
  await app.configure({ npmRegistry: registry.url });
  const folder = await app.openNew(REPOSITORY, 'review');
  const model = await app.connect([
    bash('npm install'),
    bash('npm test'),
    'The tests pass.',
    ['read', { path: 'src/cart.ts' }],
    ['edit', { path: 'src/cart.ts', old: 'line.cents,', new: 'line.cents * line.count,' }],
    bash('npm test'),
    'All the tests pass now.',
  ]);
  const answer = await app.ask('The tests fail, fix it.');

  const [install, red, , , green] = model.toolResults();
  assert.match(install, /added 3 packages/);
  assert.match(red, /\$3\.35[^]*cart\.test\.ts:6/);
  assert.match(red, /pass 1\n.*fail 1\n/);
  assert.match(JSON.stringify(model.requests[3].messages.at(-1)), /The last test run, `npm test`, failed/);
  assert.match(green, /pass 2\n.*fail 0\n/);
  assert.equal(answer.status, 'done');
  assert.deepEqual(answer.evidence.map(({ holds }) => holds), [true]);
  assert.match(answer.evidence[0].claim, /The last test run passed/);

  assert.deepEqual(folder.contents(), REPOSITORY);
  await app.apply();
  assert.deepEqual(Object.keys(folder.contents()).sort(), ['package-lock.json', ...Object.keys(REPOSITORY)].sort());
  assert.match(folder.read('src/cart.ts'), /line\.count,/);
  assert.match(await realNpm(folder.root, registry, 'ci'), /added 3 packages/);

  registry.close();
  await app.load();
  assert.match(await app.sh('npm test'), /pass 2\n/);
});
