// Installing in the browser: its storage, the user's disk, tokens and cards, with the real npm as judge.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Folder, serve, until, useApp } from '../support/index.mjs';
import { realNpm, serveRegistry } from '../support/registry.mjs';
import { button } from '../ui/page.mjs';

const start = useApp();

function release(id, fields = {}) {
  const [name, version] = id.split(/(?<=.)@/);
  const cli = `#!/usr/bin/env node\nconsole.log('${id} ran');`;
  return { name, version, contents: { 'index.js': `module.exports = '${id}';`, 'cli.js': cli }, ...fields };
}

const RELEASES = [
  ...['base@1.0.0', 'base@2.0.0', 'host@1.0.0', 'host@2.0.0', 'extra@1.0.0'].map((id) => release(id)),
  release('@team/kit@1.0.0'),
  release('native@1.0.0', { os: ['aix'] }),
  release('plugin@1.0.0', { peerDependencies: { host: '^1.0.0' }, optionalDependencies: { native: '1' } }),
  release('tool@1.0.0', { bin: 'cli.js', dependencies: { base: '^1.0.0' } }),
];
const PROJECT = {
  'package.json': JSON.stringify({ scripts: { test: 'tool' }, dependencies: { base: '2', tool: '1' } }),
};

async function withRegistry(t) {
  const app = await start(t);
  const registry = app.own(await serveRegistry(RELEASES));
  await app.configure({ npmRegistry: registry.url });
  return { app, registry };
}

test('packages are back after a reload with the registry gone, and so is the cache', async (t) => {
  const { app, registry } = await withRegistry(t);
  const folder = await app.openNew(PROJECT);
  await app.sh('npm install');
  registry.close();
  await app.load();
  assert.equal(await app.sh('node -p "require(\'base\')"; npm test -s'), 'base@2.0.0\ntool@1.0.0 ran\n');
  assert.match(await app.sh('rm -r node_modules && npm ci'), /added 3 packages/);
  assert(!folder.has('node_modules'));
});

test('the user’s own node_modules is used while it is complete, and is never altered', async (t) => {
  const { app, registry } = await withRegistry(t);
  const folder = new Folder(PROJECT);
  await realNpm(folder.root, registry, 'install');
  const before = folder.contents('node_modules/');
  registry.requests.length = 0;
  await app.open(folder);
  await app.configure({ access: 'auto' });
  assert.equal(await app.sh('npm test -s && npm install -s && npx tool'), 'tool@1.0.0 ran\n'.repeat(2));
  assert.deepEqual(registry.requests, []);
  await app.sh('echo edited > node_modules/base/index.js; rm node_modules/tool/cli.js');
  await app.sh('npm install extra && npm uninstall base');
  assert.equal(await app.sh('npm test -s; node -p "require(\'extra\')"'), 'tool@1.0.0 ran\nextra@1.0.0\n');
  assert.deepEqual(folder.contents('node_modules/'), before);
});

test('the lock file is the one that the real npm writes, and its `npm ci` accepts it', async (t) => {
  const { app, registry } = await withRegistry(t);
  const files = {
    'package.json': JSON.stringify({
      name: 'root',
      workspaces: ['packages/*'],
      dependencies: { base: '2', old: 'npm:base@1', plugin: 'latest' },
      devDependencies: { tool: '1' },
      overrides: { plugin: { host: '2' } },
    }, null, 2),
    'packages/a/package.json': JSON.stringify({
      name: 'a',
      version: '1.0.0',
      dependencies: { '@team/kit': '*', base: '1' },
    }),
  };
  const [ours, theirs] = [await app.openNew(files), new Folder(files)];
  await Promise.all([app.sh('npm install'), realNpm(theirs.root, registry, 'install', '--package-lock-only')]);
  assert.equal(ours.read('package-lock.json'), theirs.read('package-lock.json'));
  await realNpm(ours.root, registry, 'ci');
  assert(ours.has('packages/a/node_modules/base/index.js'));
});

test('another registry asks, and its token goes only there and never to the model', async (t) => {
  const { app, registry } = await withRegistry(t);
  const token = 'npm_0123456789abcdefghij';
  const team = app.own(await serveRegistry([release('@team/kit@3.0.0', { dependencies: { base: '1' } })], { token }));
  const npmrc = (secret) => `@team:registry=${team.url}\n${team.url.slice('http:'.length)}/:_authToken=${secret}\n`;
  const folder = await app.openNew({ 'package.json': '{}', '.npmrc': npmrc(`${token}-old`) });
  const bash = (script) => app.tool('bash', { script });

  const denied = bash('npm install @team/kit');
  await app.approvalCard.getByText('It is not the registry in your settings').waitFor();
  await app.answerCard('deny');
  assert.match((await denied).text, /EDENIED/);
  assert.deepEqual(team.requests, []);

  const model = await app.connect([
    ['bash', { script: 'npm install @team/kit' }],
    () => (folder.write('.npmrc', npmrc(token)), ['bash', { script: 'npm install @team/kit' }]),
    ['bash', { script: 'cat .npmrc; npm config list; npm run env; node -p "fs.readFileSync(\'.npmrc\')+1"' }],
    'Done.',
  ]);
  const asked = app.ask('Add the kit.');
  await app.answerCard('allow');
  await asked;
  const [refused, installed, pried] = model.toolResults();
  assert.match(refused, /E401/);
  assert.match(installed, /added 2 packages/);
  assert(pried.includes(`@team:registry = ${team.url}`), pried);
  assert(!JSON.stringify(model.requests).includes(token));
  assert.deepEqual(team.requests.at(-1), { path: '/@team/kit/-/kit-3.0.0.tgz', authorization: `Bearer ${token}` });
  assert.deepEqual(registry.requests.map(({ authorization }) => authorization), [undefined, undefined]);
});

test('Stop ends an install that hangs, and leaves the earlier packages', async (t) => {
  const { app } = await withRegistry(t);
  const folder = await app.openNew(PROJECT);
  await app.sh('npm install');
  const before = folder.contents();
  let isAsked = false;
  const silent = app.own(await serve(() => (isAsked = true)));
  await app.configure({ npmRegistry: silent.url });
  const installing = app.exec('npm install extra').catch(() => {});
  await until(() => isAsked);
  await app.stop();
  await installing;
  assert.equal(await app.sh('ls node_modules; npm test -s'), 'base\ntool\ntool@1.0.0 ran\n');
  assert.deepEqual(folder.contents(), before);
});

test('the registry can be chosen in Settings', async (t) => {
  const app = await start(t);
  const registry = app.own(await serveRegistry(RELEASES));
  await app.openNew();
  await button(app.page, 'Settings').click();
  await app.page.getByLabel('npm registry').fill(registry.url);
  await app.page.keyboard.press('Tab');
  await until(async () => (await app.sh('npm config get registry')) === `${registry.url}/\n`);
  assert.equal(await app.sh('npm view base version'), '2.0.0\n');
});
