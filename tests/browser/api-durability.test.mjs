// Reloads and second tabs.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { until, useApp } from '../support/index.mjs';

const start = useApp();

test('a draft survives a reload, and still knows what it was based on', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.txt': 'old\n', 'b.txt': 'b\n' }, 'review');
  await app.sh('echo new > a.txt; mv b.txt c.txt');
  await app.load();
  folder.write('a.txt', 'mine\n');
  await app.open(folder);
  await assert.rejects(app.apply(), /a\.txt/);
  folder.write('a.txt', 'old\n');
  await app.apply();
  assert.deepEqual(folder.contents(), { 'a.txt': 'new\n', 'c.txt': 'b\n' });
});

test('undo restores every byte after a reload', async (t) => {
  const app = await start(t);
  const photo = randomBytes(3_000_000);
  const folder = await app.openNew({ 'photos/海.jpg': photo, 'photos/empty': '' });
  await app.sh('rm -r photos');
  assert.deepEqual(folder.contents(), {});
  await app.load();
  await app.open(folder);
  await app.undo();
  assert(photo.equals(folder.bytes('photos/海.jpg')));
  assert.equal(folder.read('photos/empty'), '');
});

test('an apply that a reload cuts short ends whole, and can be undone', async (t) => {
  const app = await start(t);
  const names = Array.from({ length: 400 }, (_, n) => `${n}.txt`);
  const all = (content) => Object.fromEntries(names.map((name) => [name, content]));
  const folder = await app.openNew(all('old\n'), 'review');
  await app.sh('for name in *; do echo new > $name; done');
  const applying = app.apply().catch(() => {});
  await until(() => names.some((name) => folder.read(name) === 'new\n'));
  // A reload would open the project again, and so finish the job before the test could see that it was cut.
  await app.page.goto('about:blank');
  await applying;
  if (names.every((name) => folder.read(name) === 'new\n')) return t.skip('the apply ended before the page did');
  await app.load();
  await app.open(folder);
  const recovered = folder.read(names[0]);
  assert.deepEqual(folder.contents(), all(recovered));
  if (recovered === 'old\n') await app.apply();
  assert.deepEqual(folder.contents(), all('new\n'));
  await app.undo();
  assert.deepEqual(folder.contents(), all('old\n'));
});

test('a reload during a tool call leaves a project that works', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({}, 'auto');
  const model = await app.connect([
    ['write', { path: 'first.txt', content: 'kept' }],
    ['bash', { script: 'while :; do :; done' }],
    'Finished.',
  ]);
  const asking = app.ask('Work.').catch(() => {});
  await until(() => model.requests.length === 2);
  await app.load();
  await asking;
  await app.open(folder);
  assert.equal(await app.sh('cat first.txt'), 'kept');
  assert.equal((await app.ask('Go on.')).status, 'done');
});

test('a second tab cannot take an open project, and gets its draft once the first has closed', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({}, 'review');
  await app.sh('echo first > a.txt');
  const second = await app.secondTab();
  await assert.rejects(second.open(folder), /tab/);
  await app.sh('echo still >> a.txt');
  await app.page.close();
  await until(() => second.open(folder).then(() => true, () => false));
  await second.apply();
  assert.deepEqual(folder.contents(), { 'a.txt': 'first\nstill\n' });
});

test('two tabs work on two projects at once', async (t) => {
  const app = await start(t);
  const one = await app.openNew();
  const second = await app.secondTab();
  const two = await second.openNew();
  await Promise.all([app.sh('echo 1 > a.txt'), second.sh('echo 2 > a.txt')]);
  assert.deepEqual([one.read('a.txt'), two.read('a.txt')], ['1\n', '2\n']);
});

test('a moved document keeps its date, through undo too', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'scan.pdf': 'scanned', 'run.sh': 'echo' });
  const longAgo = new Date('2020-05-04T12:00:00Z');
  utimesSync(join(folder.root, 'scan.pdf'), longAgo, longAgo);
  await app.sh('mkdir old; mv scan.pdf run.sh old');
  assert.deepEqual([folder.bytes('old/run.sh').toString(), statSync(join(folder.root, 'old/scan.pdf')).mtime], ['echo', longAgo]);
  await app.undo();
  assert.deepEqual(statSync(join(folder.root, 'scan.pdf')).mtime, longAgo);
});
