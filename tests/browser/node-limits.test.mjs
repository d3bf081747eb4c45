// The budgets of `node`, and the walls around a script.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve, until, useApp } from '../support/index.mjs';

const start = useApp();
const workers = (app, name) => app.page.workers().filter((worker) => worker.url().includes(`/${name}-`));

test('a script that is stopped keeps all that it printed and wrote, and its worker ends', async (t) => {
  const app = await start(t);
  await app.openNew({}, 'review');
  const running = app.exec(`node -e '
    for (let n = 0; n < 1000; n++) console.log(n);
    for (const until = Date.now() + 500; Date.now() < until; );
    fs.writeFileSync("started", "x");
    for (;;);'`);
  await app.sh('until [ -s started ]; do sleep 0.01; done');
  assert.equal(workers(app, 'node').length, 1);
  await app.stop();
  const stdout = Array.from({ length: 1000 }, (_, n) => `${n}\n`).join('');
  assert.deepEqual(await running, { stdout, stderr: 'Stopped\n', exitCode: 130 });
  await until(() => workers(app, 'node').length === 0);
  assert.equal(await app.sh('node -p "1 + 1"'), '2\n');
});

test('`timeout` and `kill` end the worker while the shell goes on', async (t) => {
  const app = await start(t);
  await app.openNew({}, 'review');
  await app.sh('node -e 1');
  const running = app.exec(`
    timeout 2 node -e 'for (let n = 0; n < 500; n++) console.log(n); for (;;);' | tail -n 1; echo \${PIPESTATUS[0]}
    node -e 'console.log("up"); /(a*)*b/.test("a".repeat(99))' > log &
    until [ -s log ]; do sleep 0.01; done; kill $!; wait $!; echo $?
    echo > ended; until [ -e checked ]; do sleep 0.01; done`);
  await app.sh('until [ -s ended ]; do sleep 0.01; done');
  await until(() => workers(app, 'node').length === 0);
  await app.sh('touch checked');
  assert.equal((await running).stdout, '499\n124\n143\n');
});

test('a script that takes too much memory ends with status 134, whatever it catches', async (t) => {
  const app = await start(t);
  await app.openNew();
  const { stdout, stderr, exitCode } = await app.exec(`node -e '
    console.log(new Uint8Array(1e9).length);
    for (const kept = []; ; ) try { kept.push(new Uint8Array(1e8)) } catch {}'`);
  assert.deepEqual([stdout, exitCode], ['1000000000\n', 134]);
  assert.match(stderr, /heap out of memory.*1536 MB/);
  await until(() => workers(app, 'node').length === 0);
  assert.equal(await app.sh('node -p "1 + 1"'), '2\n');
});

const ENDLESS = {
  plain: 'const f = () => f() + 1; f()',
  toString: 'const o = { toString: () => `${o}` }; `${o}`',
  proxy: 'const p = new Proxy({}, { get: (_, key) => p[key] }); p.x',
  map: 'const f = () => [1].map(f); f()',
  sort: 'const f = () => [1, 2].sort(f); f()',
  replace: 'const f = () => "a".replace(/a/, f); f()',
  constructor: 'class A { constructor() { new A() } } new A()',
  generator: 'function* g() { yield* g() } g().next()',
  toJSON: 'const o = { toJSON: () => JSON.stringify(o) }; JSON.stringify(o)',
};

test('recursion goes as deep as in Node, and beyond that is an error that a script can catch', async (t) => {
  const app = await start(t);
  await app.openNew({ 'bottom.txt': '7' });
  const sum = 'const sum = (n) => (n ? n + sum(n - 1) : Number(fs.readFileSync("bottom.txt"))); sum(9000) + sum(9000)';
  assert.equal(await app.sh(`node -p '${sum}'`), '81009014\n');
  // With no wait before the descent.
  await app.sh(`node -e 'function* down(n) { yield* n ? down(n - 1) : [n] } down(3000).next()'`);
  for (const [name, code] of Object.entries(ENDLESS)) {
    assert.equal(
      await app.sh(`node -e 'try { ${code} } catch (error) { console.log(error.name) }'`),
      'RangeError\n',
      name,
    );
  }
});

test("nesting that overflows the browser's own stack is explained, and the next script runs", async (t) => {
  const app = await start(t);
  await app.openNew();
  const { stdout, stderr, exitCode } = await app.exec(`node -e 'console.log("before"); eval("[".repeat(1e6))'`);
  assert.deepEqual([stdout, exitCode], ['before\n', 134]);
  assert.match(stderr, /nested too deeply/);
  assert.equal(await app.sh('node -p "1 + 1"'), '2\n');
});

test('a script that starts itself without end is refused', async (t) => {
  const app = await start(t);
  await app.openNew({
    'again.js': `process.exitCode = require('child_process').spawnSync('node', ['again.js'], { stdio: 'inherit' }).status`,
  });
  const { stderr, exitCode } = await app.exec('node again.js');
  assert.match(stderr, /programs are running/);
  assert.equal(exitCode, 126);
});

test('a script finds no DOM, storage, worker scope or host object, nor what an earlier script left', async (t) => {
  const app = await start(t);
  const names = `document window location indexedDB localStorage caches cookieStore chrome deskhand postMessage Worker
    importScripts XMLHttpRequest WebSocket showDirectoryPicker assets borrow runWork host std os left`.split(/\s+/);
  await app.openNew({
    '.env': 'KEY=secret',
    'look.js': `
      const scopes = [globalThis, Function('return this')(), require('vm').runInNewContext('this')];
      console.log(${JSON.stringify(names)}.filter((name) => scopes.some((scope) => name in scope)));
      console.log(globalThis.navigator?.storage, [].left);
      const outcome = (load) => Promise.resolve().then(load).then(() => 'got', () => 'refused');
      const loads = ['#host', 'node:#host', 'internal/loop', 'node:internal/loop', 'qjs:std'].flatMap((name) => [
        () => require(name),
        () => import(name),
        () => process.getBuiltinModule(name).constructor,
        () => require('vm').runInThisContext('import(' + JSON.stringify(name) + ')'),
      ]);
      loads.push(() => require('fs').readFileSync('/etc/passwd'));
      Promise.all(loads.map(outcome)).then((outcomes) => console.log([...new Set(outcomes)]));`,
  });
  await app.sh(`node -e 'globalThis.left = Array.prototype.left = 1'`);
  assert.equal(await app.sh('node look.js'), "[]\nundefined undefined\n[ 'refused' ]\n");
  const { text } = await app.tool('bash', { script: `node -p 'fs.readFileSync(".env", "utf8")'` });
  assert.match(text, /EACCES/);
  assert.doesNotMatch(text, /secret/);
});

test('fetch sends nothing until the user allows the site', async (t) => {
  const app = await start(t);
  await app.openNew();
  const asked = [];
  const server = await serve((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end('{"answer":42}');
  });
  const script = `node -e 'fetch("${app.own(server).url}/data").then((response) => response.json()).then(console.log)'`;
  const denied = app.tool('bash', { script });
  await app.answerCard('deny');
  assert.match((await denied).text, /did not allow/);
  assert.deepEqual(asked, []);
  const allowed = app.use('bash', { script });
  await app.answerCard('allow');
  assert.match(await allowed, /\{ answer: 42 \}/);
  assert.deepEqual(asked, ['/data']);
});
