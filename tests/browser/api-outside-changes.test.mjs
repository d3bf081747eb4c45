// The user and their other programs keep working in the folder. Nothing that they do may be lost.
import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { grantFolder, until, useApp } from '../support/index.mjs';

const start = useApp();

test('files that are added, changed or removed outside are seen', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'changed.txt': 'one\n', 'removed.txt': 'gone\n' }, 'review');
  assert.equal(await app.sh('cat *'), 'one\ngone\n');
  folder.write('changed.txt', 'two\n');
  folder.write('inbox/added.txt', 'fresh\n');
  rmSync(folder.path('removed.txt'));
  assert.equal(await app.sh('ls; cat changed.txt inbox/*'), 'changed.txt\ninbox\ntwo\nfresh\n');
  folder.write('inbox/second.txt', 'a needle\n');
  assert.match(await app.use('read', { path: '.', find: 'needle' }), /second\.txt/);
});

for (const [clash, script, path] of [
  ['an edit of an edited file', 'echo agent > a.txt', 'a.txt'],
  ['an edit of a deleted file', 'rm a.txt', 'a.txt'],
  ['a new file of the same name', 'echo agent > new.txt', 'new.txt'],
]) {
  test(`${clash} is a conflict, and Apply then changes nothing`, async (t) => {
    const app = await start(t);
    const folder = await app.openNew({ 'a.txt': 'old\n' }, 'review');
    await app.sh(`${script}; echo agent > other.txt`);
    folder.write(path, 'mine\n');
    await assert.rejects(app.apply(), new RegExp(path));
    assert.deepEqual(folder.contents(), { 'a.txt': 'old\n', [path]: 'mine\n' });
    assert.equal(await app.sh('cat other.txt'), 'agent\n');
  });
}

test('an edit that keeps the size and the timestamp is still a conflict', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.txt': 'old\n' }, 'review');
  utimesSync(folder.path('a.txt'), 1e9, 1e9);
  await app.sh('echo agent >> a.txt');
  folder.write('a.txt', 'own\n');
  utimesSync(folder.path('a.txt'), 1e9, 1e9);
  await assert.rejects(app.apply(), /a\.txt/);
  assert.equal(folder.read('a.txt'), 'own\n');
});

test('a new timestamp, as a sync program leaves, blocks neither Apply nor undo', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.txt': 'old\n' }, 'review');
  await app.sh('echo new > a.txt');
  utimesSync(folder.path('a.txt'), 2e9, 2e9);
  await app.apply();
  assert.equal(folder.read('a.txt'), 'new\n');
  utimesSync(folder.path('a.txt'), 1e9, 1e9);
  await app.undo();
  assert.equal(folder.read('a.txt'), 'old\n');
});

test('undo refuses to overwrite a later edit, and works once that edit is gone', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.txt': 'old\n' }, 'auto');
  await app.sh('echo agent | tee a.txt > b.txt');
  folder.write('b.txt', 'mine\n');
  await assert.rejects(app.undo(), /b\.txt/);
  assert.deepEqual(folder.contents(), { 'a.txt': 'agent\n', 'b.txt': 'mine\n' });
  folder.write('b.txt', 'agent\n');
  await app.undo();
  assert.deepEqual(folder.contents(), { 'a.txt': 'old\n' });
});

test('a file saved into a directory outlives the deletion or the undo of that directory', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'old/a.txt': 'a' }, 'review');
  await app.sh('rm -r old; mkdir new; echo b > new/b.txt');
  folder.write('old/mine.txt', 'mine');
  await app.apply();
  folder.write('new/mine.txt', 'mine');
  await app.undo();
  assert.deepEqual(folder.contents(), { 'old/a.txt': 'a', 'old/mine.txt': 'mine', 'new/mine.txt': 'mine' });
});

test('auto: a write that rests on a stale read does not overwrite an edit made in between', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.txt': 'old\n' }, 'auto');
  const editMeanwhile = () => {
    folder.write('a.txt', 'mine\n');
    return ['write', { path: 'a.txt', content: 'old, improved\n' }];
  };
  const model = await app.connect([['read', { path: 'a.txt' }], editMeanwhile, 'Finished.']);
  await app.ask('Improve a.txt.');
  assert.equal(model.toolResults().length, 2);
  assert.equal(folder.read('a.txt'), 'mine\n');
});

test('a file that cannot be written leaves the folder whole and the draft kept', async (t) => {
  const app = await start(t);
  const files = { 'a.txt': 'old\n', 'busy.txt': 'old\n', 'c.txt': 'old\n' };
  const folder = await app.openNew(files, 'review');
  await app.sh('for name in *; do echo new > $name; done');
  const holder = await grantFolder(app.page, folder.root);
  // An exclusive writer stands in for a program that has the file open.
  const writer = await holder.evaluateHandle(async (root) =>
    (await root.getFileHandle('busy.txt')).createWritable({ mode: 'exclusive' }),
  );
  await assert.rejects(app.apply(), /busy\.txt/);
  await writer.evaluate((stream) => stream.abort());
  await until(() => !folder.has('busy.txt.crswap'));
  assert.deepEqual(folder.contents(), files);
  await app.apply();
  assert.deepEqual(Object.values(folder.contents()), ['new\n', 'new\n', 'new\n']);
});
