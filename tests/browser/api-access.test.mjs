// What each access mode lets reach the folder, and what undo takes back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp();
const FILES = { 'notes.txt': 'old\n', 'archive/2024/plan.txt': 'plan\n' };
const CHANGES = 'echo new > notes.txt; rm -r archive; mkdir -p out/empty; echo made > out/made.txt';
const CHANGED = { 'notes.txt': 'new\n', 'out/empty/': '', 'out/made.txt': 'made\n' };

test('review: changes wait in the draft, Apply writes them and undo restores the folder', async (t) => {
  const app = await start(t);
  const folder = await app.openNew(FILES, 'review');
  await app.sh(CHANGES);
  assert.equal(await app.sh('cat notes.txt; ls'), 'new\nnotes.txt\nout\n');
  assert.deepEqual(folder.contents(), FILES);
  await app.apply();
  assert.deepEqual(folder.contents(), CHANGED);
  await app.undo();
  assert.deepEqual(folder.contents(), FILES);
});

test('auto: each call reaches the folder, and undo takes back one call at a time', async (t) => {
  const app = await start(t);
  const folder = await app.openNew(FILES, 'auto');
  await app.sh(CHANGES);
  assert.deepEqual(folder.contents(), CHANGED);
  await app.use('edit', { path: 'notes.txt', old: 'new', new: 'newer' });
  await app.sh('cat notes.txt');
  assert.equal(folder.read('notes.txt'), 'newer\n');
  await app.undo();
  assert.deepEqual(folder.contents(), CHANGED);
  await app.undo();
  assert.deepEqual(folder.contents(), FILES);
  await assert.rejects(app.undo());
});

test('auto: a turn is applied step by step, and undone whole', async (t) => {
  const app = await start(t);
  const folder = await app.openNew(FILES, 'auto');
  await app.connect([
    ['write', { path: 'first.txt', content: 'one' }],
    () => ['bash', { script: `echo ${folder.read('first.txt')} > notes.txt` }],
    'Finished.',
  ]);
  assert.equal((await app.ask('Do two things.')).status, 'done');
  assert.deepEqual(folder.contents(), { ...FILES, 'first.txt': 'one', 'notes.txt': 'one\n' });
  await app.undo();
  assert.deepEqual(folder.contents(), FILES);
});

test('read-only: the model is offered no way to write, and a write is refused anyway', async (t) => {
  const app = await start(t);
  const folder = await app.openNew(FILES, 'read-only');
  const model = await app.connect([['bash', { script: CHANGES }], 'Finished.']);
  await app.ask('Tidy up.');
  const offered = model.requests[0].tools.map((tool) => tool.function.name);
  assert.deepEqual(
    offered.filter((name) => ['read', 'write', 'edit', 'bash'].includes(name)),
    ['read'],
  );
  assert.notEqual((await app.tool('write', { path: 'new.txt', content: 'x' })).status, 'ok');
  assert.notEqual((await app.tool('edit', { path: 'notes.txt', old: 'old', new: 'new' })).status, 'ok');
  assert.notEqual((await app.exec('rm notes.txt')).exitCode, 0);
  assert.match(await app.use('read', { path: 'notes.txt' }), /old/);
  await app.configure({ access: 'review' });
  await app.apply();
  assert.deepEqual(folder.contents(), FILES);
});

test('each folder keeps its own access and draft, even under the same name', async (t) => {
  const app = await start(t);
  const reviewed = await app.openNew({}, 'review');
  await app.sh('echo a > drafted.txt');
  const automatic = await app.openNew({}, 'auto');
  await app.sh('echo b > direct.txt');
  await app.open(reviewed);
  assert.equal(await app.sh('echo c > later.txt; ls'), 'drafted.txt\nlater.txt\n');
  assert.deepEqual([reviewed.contents(), automatic.contents()], [{}, { 'direct.txt': 'b\n' }]);
});

test('/tmp lasts between calls and never reaches the folder', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({}, 'auto');
  await app.sh('echo kept > /tmp/work.txt');
  assert.equal(await app.sh('cat /tmp/work.txt'), 'kept\n');
  assert.deepEqual(folder.contents(), {});
});

test('.git can be read but not changed', async (t) => {
  const app = await start(t);
  const files = { '.git/HEAD': 'ref: refs/heads/main\n' };
  const folder = await app.openNew(files, 'auto');
  assert.equal(await app.sh('cat .git/HEAD'), files['.git/HEAD']);
  for (const script of ['echo x > .git/HEAD', 'touch .git/new', 'rm -r .git', 'mv .git moved']) {
    assert.notEqual((await app.exec(script)).exitCode, 0, script);
  }
  assert.deepEqual(folder.contents(), files);
});
