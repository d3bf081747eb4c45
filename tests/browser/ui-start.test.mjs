// Arriving, returning, and what the page says when it cannot work.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useApp } from '../support/index.mjs';
import { button, command, composer, servePuppet } from '../ui/page.mjs';

const start = useApp();

test('the data notice cannot be waved away, and a first visit loads no engine', async (t) => {
  const app = await start(t, { acceptNotice: false });
  const { page } = app;
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await page.getByRole('dialog', { name: 'Where your data goes' }).getByRole('button').press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await app.load();
  assert.equal(await page.getByRole('dialog').count(), 0);
  assert.deepEqual([...app.site.sent.keys()].filter((path) => path.includes('engine')), []);
});

test('a browser that lacks an API is told which', async (t) => {
  const { page } = await start(t);
  await page.addInitScript(() => delete Navigator.prototype.locks);
  await page.reload();
  await page.getByRole('heading', { name: 'Deskhand cannot run in this browser' }).waitFor();
  assert.deepEqual(await page.getByRole('listitem').allTextContents(), ['Coordination between tabs (Web Locks)']);
});

test('without a folder picker, projects in the browser are still offered', async (t) => {
  const app = await start(t);
  await app.page.addInitScript(() => (window.showDirectoryPicker = undefined));
  await app.load();
  await app.page.getByText('This browser cannot open folders').waitFor();
  assert.equal(await app.page.getByRole('button', { name: 'Open a folder' }).count(), 0);
});

test('a folder whose permission has lapsed is granted again with one click', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew({ 'a.txt': 'here' });
  // A headless browser never forgets a grant, so the engine is started with one that has.
  const lapse = `FileSystemHandle.prototype.queryPermission = async () => (self.granted ? 'granted' : 'prompt');`;
  const { engine } = JSON.parse(await page.locator('meta[name=deskhand-assets]').getAttribute('content'));
  app.site.files.set(engine, Buffer.concat([Buffer.from(lapse), app.site.files.get(engine)]));
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await app.load();
  await page.exposeFunction('grant', () => page.workers().at(-1).evaluate(() => (self.granted = true)));
  await page.evaluate(() => (FileSystemHandle.prototype.requestPermission = () => window.grant().then(() => 'granted')));
  await button(page, 'Grant access again').click();
  await composer(page).waitFor();
  assert.equal(await app.sh('cat a.txt'), 'here');
});

test('a crash of the engine fails waiting calls and offers a reload', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew();
  const model = app.own(await servePuppet());
  await app.configure({ model: model.settings });
  const failed = assert.rejects(app.ask('Hello.'), /stopped unexpectedly/);
  await until(model.isAsked);
  await page.workers().find((worker) => worker.url().includes('engine')).evaluate(() => postMessage('crashed'));
  await failed;
  await assert.rejects(app.exec('true'), /stopped unexpectedly/);
  await Promise.all([page.waitForEvent('load'), button(page, 'Reload').click()]);
  await button(page, 'Continue').waitFor();
});

test('at 360 px every screen fits and every control has a name', async (t) => {
  const app = await start(t);
  const { page } = app;
  await page.setViewportSize({ width: 360, height: 640 });
  const check = async () => {
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll('button, input, textarea, h1, h2')]
        .filter((element) => element.checkVisibility() && element.getBoundingClientRect().right > innerWidth)
        .map((element) => element.outerHTML));
    assert.deepEqual(overflowing, []);
    const unnamed = /- (button|textbox|searchbox|combobox|checkbox|radio|tab|link)(?! ")\b/;
    assert.doesNotMatch(await page.locator('body').ariaSnapshot(), unnamed);
  };
  await check();
  const name = `${'a-very-long-name-'.repeat(6)}.txt`;
  await app.openNew({}, 'review');
  await app.connect([['write', { path: name, content: name }], `I wrote ${name}.`]);
  await app.ask(name);
  await button(page, 'Apply').waitFor();
  await check();
  for (const screen of ['Show files', 'Review changes', 'Project settings', 'Model settings']) {
    await command(page, screen);
    await page.locator('.pane li:visible, dialog footer:visible').first().waitFor();
    await check();
    await page.keyboard.press('Escape');
    await composer(page).waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
});
