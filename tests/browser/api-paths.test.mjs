// Paths that lead out of the folder, and names that the browser hides or refuses.
import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp();
const symlinks = { skip: process.platform === 'win32' && 'making a symlink needs a privilege on Windows' };

test('no path reads or writes outside the folder', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ '../outside.txt': 'beyond reach', 'sub/a.txt': 'a' });
  for (const path of ['../outside.txt', 'sub/../../outside.txt', '..\\outside.txt', '/outside.txt']) {
    assert.equal((await app.tool('read', { path })).status, 'error', path);
    assert.equal((await app.tool('write', { path, content: 'x' })).status, 'error', path);
    assert.equal((await app.exec(`cat '${path}'`)).stdout, '', path);
    assert.notEqual((await app.exec(`cp sub/a.txt '${path}'`)).exitCode, 0, path);
  }
  assert.equal((await app.tool('read', { path: folder.path('../outside.txt') })).status, 'error');
  assert.equal(folder.read('../outside.txt'), 'beyond reach');
  assert.deepEqual(readdirSync(folder.path('..')).sort(), ['outside.txt', 'project']);
  assert.deepEqual(folder.contents(), { 'sub/a.txt': 'a' });
});

test('a symlink is not followed out of the folder', symlinks, async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ '../outside.txt': 'beyond reach' }, 'review');
  symlinkSync(folder.path('../outside.txt'), folder.path('link.txt'));
  assert.equal((await app.tool('read', { path: 'link.txt' })).status, 'error');
  // The browser hides the link, so the refusal may come with the write or with Apply.
  await app.exec('echo x > link.txt');
  await app.apply().catch(() => {});
  assert.equal(folder.read('../outside.txt'), 'beyond reach');
  assert.deepEqual(folder.contents(), { 'link.txt': '(link)' });
});

test('a name that the browser would refuse is refused when it is written', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.txt': 'a' }, 'review');
  const names = ['10:30.txt', 'why?.md', 'ends.', '~$a.docx', 'con.txt', 'a.lnk', 'desktop.ini', 'x'.repeat(250)];
  for (const name of names) {
    assert.equal((await app.tool('write', { path: name, content: 'x' })).status, 'error', name);
    for (const command of ['mkdir', 'mv a.txt', 'echo x >']) {
      assert.notEqual((await app.exec(`${command} '${name}'`)).exitCode, 0, `${command} ${name}`);
    }
  }
  await app.apply();
  assert.deepEqual(folder.contents(), { 'a.txt': 'a' });
});

test('unusual names that the browser allows are written, moved and undone', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({}, 'review');
  const names = ['报告 📈.md', '[id].tsx', 'a~1.txt', '.gitignore', "it's 100%.txt", 'run.py', 'run.sh', '-rf'];
  const inside = (dir) => Object.fromEntries(names.map((name) => [`${dir}/${name}`, name]));
  for (const [path, content] of Object.entries(inside('here'))) await app.use('write', { path, content });
  await app.apply();
  await app.sh('mv here there');
  await app.apply();
  assert.deepEqual(folder.contents(), inside('there'));
  await app.undo();
  assert.deepEqual(folder.contents(), inside('here'));
});

for (const script of ['rm -r docs', 'mv docs moved']) {
  test(`\`${script}\` spares the names and symlinks that the browser hides`, symlinks, async (t) => {
    const app = await start(t);
    const hidden = { 'docs/~$report.docx': 'lock', 'docs/deep/10:30.txt': 'minutes' };
    const folder = await app.openNew({ ...hidden, 'docs/a.txt': 'a', 'docs/plain/b.txt': 'b', 'kept/c.txt': 'c' });
    symlinkSync(folder.path('kept'), folder.path('docs/link'));
    const before = folder.contents();
    assert.match((await app.exec(script)).stderr, /docs\/deep/, 'it must say what it left');
    const left = Object.entries(folder.contents()).filter(([path]) => !path.startsWith('moved/'));
    assert.deepEqual(Object.fromEntries(left), { ...hidden, 'docs/link': '(link)', 'kept/c.txt': 'c' });
    await app.undo();
    assert.deepEqual(folder.contents(), before);
  });
}

test('a file and a directory can take each other’s place, and give it back', async (t) => {
  const app = await start(t);
  const files = { one: 'file', 'two/inner.txt': 'inner' };
  const folder = await app.openNew(files);
  await app.sh('mv one swap; mv two one; mv swap two');
  assert.deepEqual(folder.contents(), { 'one/inner.txt': 'inner', two: 'file' });
  await app.undo();
  assert.deepEqual(folder.contents(), files);
});

test('a rename that changes only case keeps the file', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'readme.md': 'text' });
  await app.sh('mv readme.md README.md');
  assert.deepEqual(folder.contents(), { 'README.md': 'text' });
  await app.undo();
  assert.deepEqual(folder.contents(), { 'readme.md': 'text' });
});
