// Writing to the agent, watching it work, and looking after conversations.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useApp } from '../support/index.mjs';
import { button, choose, command, composer, download, say, servePuppet, transcript } from '../ui/page.mjs';

const start = useApp();

async function startStreaming(t) {
  const app = await start(t);
  await app.openNew();
  const model = app.own(await servePuppet());
  await app.configure({ model: model.settings });
  await say(app.page, 'Go on.');
  await until(model.isAsked);
  return { page: app.page, model };
}

const paragraphs = (word, count) => Array.from({ length: count }, (_, n) => `${word} ${n}.\n\n`).join('');
const gapBelow = (page) => transcript(page).evaluate((area) => area.scrollHeight - area.scrollTop - area.clientHeight);
const holds = (field, text) => until(async () => (await field.inputValue()) === text);

test('a selection in a finished block lasts through the rest of the reply, which is then announced', async (t) => {
  const { page, model } = await startStreaming(t);
  model.write('First block.\n\nSecond');
  await transcript(page).getByText('Second').waitFor();
  await transcript(page).getByText('First block.').selectText();
  model.write(' block.\n\nThird block.');
  await transcript(page).getByText('Third block.').waitFor();
  assert.equal(await page.locator('#announcer').textContent(), 'Working…');
  model.finish();
  await page.locator('#announcer').getByText('Third block.').waitFor();
  assert.equal(await page.evaluate(() => String(getSelection()).trim()), 'First block.');
});

test('the end is followed only while the reader is there', async (t) => {
  const { page, model } = await startStreaming(t);
  model.write(paragraphs('Early', 60));
  await page.getByText('Early 59.').waitFor();
  assert((await gapBelow(page)) < 2);

  await transcript(page).evaluate((area) => (area.scrollTop = 100));
  model.write(paragraphs('Late', 20));
  await page.getByText('Late 19.').waitFor();
  assert.equal(await transcript(page).evaluate((area) => area.scrollTop), 100);

  await button(page, 'Jump to the latest').click();
  model.write(paragraphs('Last', 20));
  await page.getByText('Last 19.').waitFor();
  assert((await gapBelow(page)) < 2);
});

test('a queued message can be taken back, and Escape stops a run without losing a word', async (t) => {
  const { page, model } = await startStreaming(t);
  model.write('Half an answer');
  await page.getByText('Half an answer').waitFor();
  await say(page, 'Second thoughts');
  await button(page, 'Take back this message').click();
  await holds(composer(page), 'Second thoughts');
  await page.getByText('Queued').waitFor({ state: 'detached' });

  await say(page, 'One more thing');
  await page.getByText('Queued').waitFor();
  await page.keyboard.press('Escape');
  await button(page, 'Continue').waitFor();
  await transcript(page).getByText('One more thing').waitFor();
  assert.equal(await transcript(page).getByText('Half an answer').count(), 1);
});

test('Enter does not send from an input method or with Shift, and unsent text survives a reload', async (t) => {
  const app = await start(t);
  await app.openNew();
  await composer(app.page).fill('にほん');
  await composer(app.page).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await composer(app.page).press('Shift+Enter');
  await app.load();
  assert.equal(await composer(app.page).inputValue(), 'にほん\n');
});

test('files are mentioned by keyboard, and attached by button, paste and drop', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew({ 'plan a.txt': '', 'plan b.txt': '', 'other.txt': '' });
  const model = await app.connect(['Fine.']);
  await composer(page).pressSequentially('Read @pla');
  await until(async () => (await page.getByRole('option').count()) === 2);
  await page.keyboard.press('ArrowDown');
  await page.getByRole('option', { name: 'plan b.txt', selected: true }).waitFor();
  await page.keyboard.press('Enter');
  await holds(composer(page), 'Read @"plan b.txt" ');

  await choose(button(page, 'Attach files'), { 'chosen.txt': 'a', 'unwanted.txt': 'b' });
  await composer(page).evaluate((area) => {
    const carrying = (name) => {
      const data = new DataTransfer();
      data.items.add(new File(['text'], name));
      return data;
    };
    area.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData: carrying('pasted.txt') }));
    area.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer: carrying('dropped.txt') }));
  });
  await until(async () => (await page.locator('.composer .chip').count()) === 4);
  await button(page, 'Remove unwanted.txt').click();
  await button(page, 'Send').click();
  await transcript(page).getByText('Fine.').waitFor();
  const sent = JSON.stringify(model.requests[0].messages.at(-1));
  assert.deepEqual(sent.match(/(chosen|unwanted|pasted|dropped)\.txt/g).sort(), ['chosen.txt', 'dropped.txt', 'pasted.txt']);
});

test('a reply shows real domains, keeps HTML as text, and its code can be copied', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'], { origin: app.site.url });
  await app.connect(['[Your bank](https://evil.example/) <b>bold</b>\n\n```js\nconst a = "<i>";\n```']);
  await say(page, 'Hello.');
  await transcript(page).getByText('Your bankevil.example <b>bold</b>').waitFor();
  await button(page, 'Copy').click();
  await page.getByText('Copied.').waitFor();
  assert.equal((await page.evaluate(() => navigator.clipboard.readText())).trim(), 'const a = "<i>";');
});

test('the plan, a failed step, a question and a false claim are all in plain sight', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew();
  const model = await app.connect([
    ['plan', { steps: [{ step: 'Look', status: 'done' }, { step: 'Write', status: 'doing' }] }],
    ['read', { path: 'absent.txt' }],
    ['ask_user', { question: 'Which currency?', options: ['Euros', 'Yen'] }],
    'I created report.xlsx.',
  ]);
  await say(page, 'Make a report.');
  await button(page.getByRole('form', { name: 'Which currency?' }), 'Yen').click();
  await transcript(page).getByText('1 claim could not be verified').waitFor();
  assert.match(model.toolResults().at(-1), /Yen/);
  assert(await page.getByRole('region', { name: 'Plan' }).getByText('1 of 2 done').isVisible());
  assert.deepEqual(await page.locator('.step').evaluateAll((steps) => steps.map((step) => step.open)), [true, false]);
});

test('an approval card can be answered behind no dialog, pane or sidebar', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew();
  await app.configure({ askBeforeCommands: true });
  await page.setViewportSize({ width: 360, height: 640 });
  for (const cover of [() => command(page, 'Model settings'), () => button(page, 'Files').click(), () => button(page, 'Projects and conversations').click()]) {
    await cover();
    const call = app.tool('bash', { script: 'echo hello' });
    await app.answerCard('deny');
    assert.equal((await call).status, 'denied');
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
});

test('conversations are searched, renamed, exported, reopened after a reload and deleted', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew();
  await app.connect(['About walruses.', 'About herons.']);
  await app.ask('First');
  await button(page, 'New conversation').click();
  await app.ask('Second');
  const sidebar = page.getByRole('navigation');
  const listed = sidebar.getByRole('listitem');
  await sidebar.getByRole('heading', { name: 'Today' }).waitFor();

  await page.getByRole('searchbox').fill('walrus');
  await until(async () => (await listed.count()) === 1);
  await listed.getByRole('button').first().click();
  await transcript(page).getByText('About walruses.').waitFor();
  const menu = listed.getByRole('button', { name: 'Actions for' });
  await menu.click();
  await button(listed, 'Rename').click();
  await page.locator('#name:focus').waitFor();
  await page.keyboard.type('Sea life');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Sea life', exact: true }).waitFor();
  assert(await menu.evaluate((button) => button === document.activeElement), 'the focus did not return');

  await menu.click();
  const { name, bytes } = await download(button(listed, 'Export as Markdown'));
  assert.deepEqual([name, String(bytes)], ['Sea life.md', '# Sea life\n\n## You\n\nFirst\n\n## Deskhand\n\nAbout walruses.\n']);

  await app.load();
  await transcript(page).getByText('About walruses.').waitFor();
  await command(page, 'Delete conversation');
  await button(page.getByRole('dialog'), 'Delete').click();
  await until(async () => (await listed.count()) === 1);
  assert.equal(await page.getByText('Sea life').count(), 0);
});
