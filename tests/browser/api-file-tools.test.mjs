// The `read`, `write` and `edit` tools.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp();
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');

test('edit keeps a file’s encoding, byte order mark and line ends', async (t) => {
  const app = await start(t);
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const encoders = {
    'plain.txt': (text) => Buffer.from(text),
    'bom-crlf.txt': (text) => Buffer.from(`\uFEFF${crlf(text)}`),
    'utf-16le.txt': (text) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le'),
    'utf-16be.txt': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'windows-1252.txt': (text) => Buffer.from(crlf(text), 'latin1'),
  };
  const before = 'Le café est prêt.\nLa crème est fraîche.\nÀ bientôt';
  const [old, replacement] = ['prêt.\nLa crème', 'brûlé.\nDésolé.\nLa pâte'];
  const folder = await app.openNew();
  for (const [path, encode] of Object.entries(encoders)) {
    folder.write(path, encode(before));
    assert.match(await app.use('read', { path }), /La crème est fraîche/, path);
    await app.use('edit', { path, old, new: replacement });
    assert.deepEqual(folder.bytes(path), encode(before.replace(old, replacement)), path);
  }
});

test('edit leaves mixed line ends as they are', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'mixed.txt': 'one\r\ntwo\nthree\r\nfour\r\n' });
  await app.use('edit', { path: 'mixed.txt', old: 'three', new: '3' });
  assert.equal(folder.read('mixed.txt'), 'one\r\ntwo\n3\r\nfour\r\n');
});

test('a bad edit or call is an error that changes nothing', async (t) => {
  const app = await start(t);
  const legacy = Buffer.from('Le café est prêt', 'latin1');
  const folder = await app.openNew({ 'a.txt': 'same\nsame\n', 'legacy.txt': legacy });
  const before = folder.contents();
  for (const [name, args] of [
    ['edit', { path: 'a.txt', old: 'same', new: 'x' }],
    ['edit', { path: 'a.txt', old: 'absent', new: 'x' }],
    ['edit', { path: 'a.txt', old: '', new: 'x' }],
    ['edit', { path: 'missing.txt', old: 'a', new: 'x' }],
    ['edit', { path: 'legacy.txt', old: 'café', new: '咖啡' }],
    ['write', { path: 'a.txt' }],
    ['write', { path: 'a.txt/below', content: 'x' }],
    ['shred', { path: 'a.txt' }],
  ]) {
    assert.equal((await app.tool(name, args)).status, 'error', JSON.stringify(args));
  }
  assert.deepEqual(folder.contents(), before);
});

test('a write that swaps most of a file for a “rest unchanged” remark is refused', async (t) => {
  const app = await start(t);
  const code = lines(200, (n) => `export const value${n} = ${n};`);
  const folder = await app.openNew({ 'values.js': code });
  await app.use('read', { path: 'values.js' });
  const first = 'export const value1 = 0;\n';
  const lazy = `${first}// ... rest of the file unchanged ...\n`;
  assert.equal((await app.tool('write', { path: 'values.js', content: lazy })).status, 'error');
  assert.equal(folder.read('values.js'), code);
  await app.use('write', { path: 'values.js', content: first });
  assert.equal(folder.read('values.js'), first);
});

test('read gives a big file a page at a time, and reaches its end', async (t) => {
  const app = await start(t);
  await app.openNew({ 'log.txt': lines(50_000, (n) => `entry <${n}>`) }, 'read-only');
  const page = await app.use('read', { path: 'log.txt' });
  assert(page.includes('<1>') && page.length < 100_000, `${page.length} characters`);
  assert.match(await app.use('read', { path: 'log.txt', offset: 49_990 }), /<49999>\n.*<50000>/);
  assert.match(await app.use('read', { path: 'log.txt', find: '<31337>' }), /entry <31337>/);
});

test('a search skips .git, dependencies and build output', async (t) => {
  const app = await start(t);
  const skipped = ['.git/packed-refs', 'node_modules/left/index.js', 'target/debug/out.txt', 'dist/bundle.js'];
  await app.openNew(Object.fromEntries([...skipped, 'src/deep/mine.js'].map((path) => [path, 'a needle\n'])));
  const found = await app.use('read', { path: '.', find: 'needle' });
  assert.match(found, /src\/deep\/mine\.js/);
  for (const path of skipped) assert(!found.includes(path), found);
});

test('long output is cut in the middle and kept whole under /tmp', async (t) => {
  const app = await start(t);
  const whole = lines(40_000, (n) => `row <${n}>`);
  await app.openNew({ 'rows.txt': whole });
  const text = await app.use('bash', { script: 'cat rows.txt' });
  assert.deepEqual(
    ['<1>', '<20000>', '<40000>'].map((row) => text.includes(row)),
    [true, false, true],
  );
  const [kept] = text.match(/\/tmp\/[\w./-]*\w/);
  assert((await app.sh(`cat ${kept}`)).includes(whole.trim()));
});
