// The user's terminal, in the side pane.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useApp } from '../support/index.mjs';
import { button, command } from '../ui/page.mjs';

const start = useApp();

async function openTerminal(t, files, access) {
  const app = await start(t);
  const folder = await app.openNew(files, access);
  await command(app.page, 'Open the terminal');
  const line = app.page.getByRole('textbox', { name: 'Command', exact: true });
  const log = app.page.getByRole('log');
  const idle = () => button(app.page, 'Interrupt').waitFor({ state: 'hidden' });
  const enter = async (text) => {
    await line.fill(text);
    await line.press('Enter');
  };
  const run = async (text) => {
    await enter(text);
    await idle();
  };
  const shows = (pattern) => until(async () => pattern.test(await log.textContent()));
  return { app, folder, line, log, idle, enter, run, shows };
}

test('it works on the draft, and keeps its directory and variables from the agent', async (t) => {
  const { app, folder, run, shows } = await openTerminal(t, { 'docs/a.txt': '<b>one</b>\n', '.env': 'KEY=k1' }, 'review');
  await app.use('write', { path: 'docs/b.txt', content: 'two\n' });
  await run('source .env; cd docs; false');
  await run('cat a.txt b.txt | tee c.txt; echo "[$KEY]"');
  await shows(/Exit status 1\n~\/docs \$ cat .*\n<b>one<\/b>\ntwo\n\[k1\]\n$/);
  assert.equal(await app.use('bash', { script: 'echo "[$KEY]"; wc -l < docs/c.txt' }), '[]\n2');
  assert(!('docs/c.txt' in folder.contents()));
});

test('output shows as it comes, and Ctrl+C ends a loop that never waits', async (t) => {
  const { line, enter, run, shows, idle } = await openTerminal(t);
  await run('kept=yes');
  await enter('echo $((6 * 7)) | tee early.txt; while :; do :; done');
  await shows(/42\n$/);
  await line.press('Control+c');
  await idle();
  await run('cat early.txt; echo $kept');
  await shows(/Exit status 130\n.*\n42\nyes\n$/);
});

test('Tab completes commands and awkward names, and the arrows recall commands after a reload', async (t) => {
  const { app, line, run, shows } = await openTerminal(t, { 'my notes/plan a.txt': 'A', 'my notes/plan b.txt': 'B' });
  const completes = async (typed, whole) => {
    await line.pressSequentially(typed);
    await line.press('Tab');
    await until(async () => (await line.inputValue()) === whole);
  };
  await completes('sha256', 'sha256sum ');
  await completes('m', 'sha256sum my\\ notes/');
  await completes('', 'sha256sum my\\ notes/plan\\ ');
  await line.press('Tab');
  await shows(/plan a\.txt {2}plan b\.txt/);
  await run('echo remembered');
  await app.load();
  await button(app.page, 'Terminal').click();
  await line.press('ArrowUp');
  assert.equal(await line.inputValue(), 'echo remembered');
});

test('matches are coloured on the screen but not in a pipe, and a flood keeps its end', async (t) => {
  const { app, log, run, shows } = await openTerminal(t, { 'a.txt': 'hay needle hay\n' });
  await run('grep needle a.txt; grep needle a.txt | cat');
  await shows(/(hay needle hay\n){2}$/);
  assert.deepEqual(await log.locator('.ansi-1').allTextContents(), ['needle']);
  await run('seq 2000000');
  await shows(/\n2000000\n$/);
  await app.page.getByText('Earlier output is no longer shown').waitFor({ state: 'attached' });
});
