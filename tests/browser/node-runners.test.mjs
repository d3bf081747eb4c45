// Real test runners and linters, installed by the app's own npm.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installedReleases } from '../node/installed.mjs';
import { useApp } from '../support/index.mjs';
import { serveRegistry } from '../support/registry.mjs';

const start = useApp();

const TOOLS = ['eslint', 'jest', 'jest-environment-jsdom', 'mocha', 'typescript'];
const MADE_UP = [
  // The stand-in reads only its version.
  {
    name: 'vitest',
    version: '4.1.12',
    bin: { vitest: 'vitest.mjs' },
    contents: { 'vitest.mjs': '#!/usr/bin/env node\n' },
  },
  { name: 'addon', version: '1.0.0', main: 'addon.node', contents: { 'addon.node': '\x7fELF' } },
];

const CLICK = `
  document.body.innerHTML = '<button>0</button>';
  const button = document.querySelector('button');
  window.addEventListener('click', () => button.textContent++);
  button.click();
  expect(button).toMatchSnapshot();`;

const PROJECT = {
  'package.json': '{ "name": "shop" }',
  'eslint.config.js': `module.exports = [{ rules: { 'no-unused-vars': 'error' } }];`,
  'src/rate.js': 'module.exports = () => 1;',
  'src/price.js': `const rate = require('./rate'), unused = 1;\nexports.price = (cents) => cents * rate();`,
  'src/tax.ts': `import rate from './rate.js';\nexport const tax = (cents: number): number => (cents * rate()) / 10;`,
  'mocha/price.js': `
    const assert = require('assert'), { price } = require('../src/price');
    describe('price', () => {
      it('is right', async () => assert.equal(price(2), 2));
      it('is wrong', (done) => setTimeout(() => done(assert.equal(price(2), 3))));
      it('needs an addon', () => require('addon'));
      it('needs a server', (done) => void require('http').createServer().listen(0, done));
    });`,
  'jest/price.test.js': `
    const { price } = require('../src/price');
    jest.mock('../src/rate', () => jest.fn(() => 3));
    test.each([[1, 3], [2, 7]])('%i costs %i', (cents, total) => expect(price(cents)).toBe(total));
    test('timers', () => {
      const ring = jest.fn();
      jest.useFakeTimers();
      setTimeout(ring, 1e6);
      jest.runAllTimers();
      expect(ring).toHaveBeenCalledTimes(1);
    });`,
  'jest/page.test.js': `/** @jest-environment jsdom */\ntest('click', () => {${CLICK}\n});`,
  'modules/package.json': '{ "type": "module", "jest": { "transform": {} } }',
  'modules/rate.js': 'export default 1;',
  'modules/rate.test.js': `
    import { jest } from '@jest/globals';
    jest.unstable_mockModule('./rate.js', () => ({ default: 3 }));
    test.each([3, 4])('%i', async (rate) => expect((await import('./rate.js')).default).toBe(rate));`,
  'vitest/tax.test.ts': `
    import { expect, test, vi } from 'vitest';
    import { tax } from '../src/tax';
    vi.mock('../src/rate.js', () => ({ default: () => 3 }));
    test.each([[10, 3], [20, 7]])('%i is taxed %i', (cents, total) => expect(tax(cents)).toBe(total));`,
  'vitest/page.test.ts': `// @vitest-environment jsdom\nimport { expect, test } from 'vitest';\ntest('click', () => {${CLICK}\n});`,
};

/** Each command fails, and prints these. */
const RUNS = {
  'mocha mocha': [/1 passing/, /3 failing/, /2 == 3/, /native addon .* is not available/, /cannot listen on a port/],
  'eslint src/price.js': [/1:33 +error +'unused' is assigned/, /1 problem/],
  'jest jest/': [
    /Tests: +1 failed, 3 passed/,
    /Snapshots: +1 written/,
    /Expected: 7\n +Received: 6/,
    /price\.test\.js:4:/,
  ],
  'vitest run vitest/': [
    /stands in for Vitest/,
    /Tests +1 failed \| 2 passed/,
    /Snapshots +1 written/,
    /tax\.test\.ts:5:/,
  ],
  'tsc --noEmit': [/native program/, /npx -y -p typescript@6 tsc --noEmit/],
};

test("a project's own tools run, and report what fails", async (t) => {
  const app = await start(t);
  const registry = app.own(await serveRegistry([...installedReleases(TOOLS), ...MADE_UP]));
  await app.configure({ npmRegistry: registry.url });
  await app.openNew(PROJECT, 'review');
  await app.sh(`npm install -D ${TOOLS.join(' ')} vitest addon`);
  for (const [command, patterns] of Object.entries(RUNS)) {
    await t.test(command, async () => {
      const { stdout, exitCode } = await app.exec(`NO_COLOR=1 npx ${command} 2>&1`);
      for (const pattern of patterns) assert.match(stdout, pattern);
      assert.notEqual(exitCode, 0);
    });
  }
  await t.test('Jest runs ES modules', async () => {
    const { stderr } = await app.exec('(cd modules; NO_COLOR=1 NODE_OPTIONS=--experimental-vm-modules npx jest)');
    assert.match(stderr, /Tests: +1 failed, 1 passed/);
  });
  await t.test('a snapshot that was written then passes', async () => {
    assert.match(await app.sh('cat jest/__snapshots__/* vitest/__snapshots__/*'), /(<button>\n +1\n[^]*){2}/);
    assert.match(await app.sh('NO_COLOR=1 npx jest --ci jest/page 2>&1'), /Snapshots: +1 passed/);
  });
});
