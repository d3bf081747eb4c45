// The side pane: files, previews, and what the user does with changes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useApp } from '../support/index.mjs';
import { button, choose, command, download } from '../ui/page.mjs';

const start = useApp();

const PIXEL = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
const pane = (page) => page.getByRole('complementary');
const returnToWindow = (page) => page.evaluate(() => window.dispatchEvent(new Event('focus')));

test('the tree previews files, marks private ones and sees what is added from outside', async (t) => {
  const app = await start(t);
  const { page } = app;
  const folder = await app.openNew({ '.env': 'A=1', 'docs/a.md': '# Guide\n\n[Picture](../dot.gif)', 'dot.gif': PIXEL });
  await button(page, 'Files').click();
  await button(page, '.env Private').waitFor();
  await button(page, 'docs').press('ArrowRight');
  await button(page, 'a.md').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await pane(page).getByRole('heading', { name: 'Guide' }).waitFor();
  await button(page, 'Picture').click();
  await until(() => page.getByRole('img', { name: 'dot.gif' }).evaluate((image) => image.naturalWidth === 1));
  assert.deepEqual(await download(button(page, 'Download')), { name: 'dot.gif', bytes: PIXEL });

  await button(page, 'Back to all files').click();
  folder.write('docs/late.txt', 'new');
  await returnToWindow(page);
  await button(page, 'late.txt').waitFor();
});

test('a project kept in the browser takes uploads, never over another file, and gives them back', async (t) => {
  const app = await start(t);
  const { page } = app;
  await page.getByRole('button', { name: 'New empty project' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Notes');
  await button(page, 'Create').click();
  await button(page, 'Files').click();
  await page.getByText('No files yet').waitFor();
  await choose(button(page, 'Add files'), { 'a.txt': 'first' });
  await button(page, 'a.txt').waitFor();
  await choose(button(page, 'Add files'), { 'a.txt': 'second' });
  await button(page, 'a (2).txt').waitFor();
  assert.equal(await app.sh('cat a.txt "a (2).txt"'), 'firstsecond');
  const zip = await download(button(page, 'Download all as zip'));
  assert(zip.name === 'Notes.zip' && zip.bytes.includes('a (2).txt'));
});

test('changes show by word, and are applied, discarded, undone and redone file by file', async (t) => {
  const app = await start(t);
  const { page } = app;
  const folder = await app.openNew({ 'a.txt': 'the red fox\n', 'b.txt': 'kept\n' }, 'review');
  await app.sh('echo the grey fox > a.txt; rm b.txt; echo new > c.txt');
  await page.getByText('3 changes are not in your folder yet.').waitFor();
  await button(page, 'Review changes').click();
  const diff = page.getByRole('group', { name: 'a.txt' });
  assert.deepEqual([await diff.locator('del').textContent(), await diff.locator('ins').textContent()], ['red', 'grey']);

  await button(page, 'Discard b.txt').click();
  await button(page.getByRole('dialog'), 'Discard').click();
  await button(page, 'Apply a.txt').click();
  await button(page, 'Undo a.txt').waitFor();
  assert.deepEqual(folder.contents(), { 'a.txt': 'the grey fox\n', 'b.txt': 'kept\n' });

  await button(page, 'Undo a.txt').click();
  await button(page, 'Redo a.txt').waitFor();
  assert.equal(folder.read('a.txt'), 'the red fox\n');
  await button(page, 'Redo a.txt').click();
  await button(page, 'Apply all').click();
  await button(page, 'Undo c.txt').waitFor();
  assert.deepEqual(folder.contents(), { 'a.txt': 'the grey fox\n', 'b.txt': 'kept\n', 'c.txt': 'new\n' });
});

test('a move says where the file came from', async (t) => {
  const app = await start(t);
  await app.openNew({ 'a.txt': 'text' }, 'review');
  await app.sh('mv a.txt b.txt');
  await command(app.page, 'Review changes');
  await app.page.getByText('Moved from a.txt').waitFor();
});

test('the user decides each conflict', async (t) => {
  const app = await start(t);
  const { page } = app;
  const folder = await app.openNew({ 'a.txt': 'old\n', 'b.txt': 'old\n' }, 'review');
  await app.sh('echo agent | tee a.txt > b.txt');
  folder.write('a.txt', 'mine, edited\n');
  folder.write('b.txt', 'mine, edited\n');
  await returnToWindow(page);
  await command(page, 'Review changes');
  await page.getByText('Decide on the 2 conflicts first.').waitFor();
  assert(await button(page, 'Apply all').isDisabled());

  await button(page, 'Keep the folder’s version').first().click();
  await page.getByText('Decide on the conflict first.').waitFor();
  await button(page, 'Overwrite').click();
  await button(page, 'Undo b.txt').waitFor();
  assert.deepEqual(folder.contents(), { 'a.txt': 'mine, edited\n', 'b.txt': 'agent\n' });
  await button(page, 'Undo b.txt').click();
  await button(page, 'Redo b.txt').waitFor();
  assert.equal(folder.read('b.txt'), 'mine, edited\n');
});
