// The built site as a visitor gets it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { brotliSize, serve, until, useApp } from '../support/index.mjs';

const start = useApp();
const modules = (site) => [...site.sent.keys()].flatMap((path) => path.match(/(\w+)-\w+\.wasm$/)?.[1] ?? []).sort();
const assetPath = (site, pattern) => [...site.files.keys()].find((path) => pattern.test(path));

const optimised = { skip: Boolean(process.env.DESKHAND_QUICK) && 'a quick build is not optimised' };

test('the first load is at most 900 KB with Brotli', optimised, async (t) => {
  const app = await start(t, { acceptNotice: false });
  await app.page.waitForLoadState('networkidle');
  const bytes = [...app.site.sent.values()].reduce((sum, file) => sum + brotliSize(file), 0);
  t.diagnostic(`${bytes} bytes in ${[...app.site.sent.keys()].join(' ')}`);
  assert(bytes <= 900_000, `${bytes} bytes`);
});

test('the shell and Office load at their first use', async (t) => {
  const app = await start(t);
  await app.page.waitForLoadState('networkidle');
  assert(!modules(app.site).includes('shell'));
  await app.openNew({ 'a.csv': 'a\n1\n' });
  await app.sh('true');
  assert.deepEqual(modules(app.site), ['engine', 'shell', 'ui']);
  await app.sh('office read a.csv');
  assert.deepEqual(modules(app.site), ['engine', 'office', 'shell', 'ui']);
});

test('a worker that fails to load is an error, and loads at the next try', async (t) => {
  const app = await start(t);
  const path = assetPath(app.site, /shell-.*\.wasm$/);
  const wasm = app.site.files.get(path);
  app.site.files.delete(path);
  await app.openNew();
  const failed = await app.exec('true').catch(() => ({ exitCode: 1 }));
  assert.notEqual(failed.exitCode, 0);
  app.site.files.set(path, wasm);
  assert.equal(await app.sh('echo alive'), 'alive\n');
  app.problems = app.problems.filter((problem) => !problem.includes('404'));
});

test('code in the shell, node, Office, PDF and drawing workers reaches no other origin', async (t) => {
  const app = await start(t);
  const asked = [];
  const other = app.own(await serve((request, response) => response.end(String(asked.push(request.url)))));
  for (const name of ['shell', 'node', 'office', 'pdf', 'viewer', 'engine']) {
    // Headers go by a file's name, so this stand-in runs under the policy of the real worker.
    const path = `/assets/${name}-stand-in.js`;
    const code = `fetch('${other.url}/${name}', { mode: 'no-cors' }).catch(() => {}).then(() => postMessage('over'))`;
    app.site.files.set(path, Buffer.from(code));
    await app.page.evaluate((url) => new Promise((resolve) => (new Worker(url).onmessage = () => resolve())), path);
  }
  assert.deepEqual(asked, ['/engine']);
  await until(() => app.site.violations.length === 5);
  app.site.violations.length = 0;
});
