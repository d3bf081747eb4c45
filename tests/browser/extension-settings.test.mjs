// Setting up the extension: pairing, lent keys, its settings and the frame of its cards.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { crc32 } from 'node:zlib';
import { EXTENSION, KEY, until, useApp, useExtension } from '../support/index.mjs';
import { button, command, download } from '../ui/page.mjs';

const start = useExtension();
const startWithout = useApp();

const lent = async (app) => JSON.stringify((await app.stored('session', 'keys')) ?? null);
const hasKey = (app) => app.page.evaluate((key) => JSON.stringify({ ...sessionStorage }).includes(key), KEY);
const saved = (app) => app.stored('local', 'settings');

test('without the extension, the app says what it adds and offers its zip', async (t) => {
  const app = await startWithout(t);
  const { page } = app;
  await app.openNew();
  assert.equal((await app.tool('page_open', { url: 'https://shop.example/' })).status, 'error');
  await button(page, 'Add the extension to work on websites too').click();
  await page.getByText('chrome://extensions').waitFor();
  const { bytes: zip } = await download(page.getByRole('link', { name: 'Download the zip' }));
  const paths = readdirSync(EXTENSION, { recursive: true }).filter((path) => statSync(join(EXTENSION, path)).isFile());
  for (const path of paths) {
    // In a zip's directory, a file's checksum stands 30 bytes before its name.
    const at = zip.lastIndexOf(path.replaceAll('\\', '/'));
    assert.equal(zip.readUInt32LE(at - 30), crc32(readFileSync(join(EXTENSION, path))), path);
  }
  await Promise.all([page.waitForEvent('load'), button(page, 'Reload this page').click()]);
  await page.getByText('The extension is not installed').waitFor();
});

test('Pair outlasts a restart of the worker and lends the key, and Unpair takes both back', async (t) => {
  const app = await start(t, { paired: false });
  const { page } = app;
  await app.connect(['Hello.']);
  await command(page, 'Browser extension');
  await button(page, 'Pair').click();
  const card = await app.card();
  assert(card.text.includes(app.site.url));
  assert(!(await lent(app)).includes(KEY));
  await app.stopWorker();
  await card.answer('allow');
  await until(async () => (await lent(app)).includes(KEY));

  await button(page, 'Extension settings').click();
  const settings = await app.tab(app.inside.url().replace('empty', 'settings'));
  await button(settings, 'Unpair').click();
  await until(async () => !(await lent(app)).includes(KEY));
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await button(page, 'Pair').waitFor();
  await app.store('local', 'settings', { version: 1, paired: 'https://other.example' });
  await button(page, 'Pair').click();
  await page.getByText('paired with another address').waitFor();
});

test('a new tab borrows the key, until it is removed', async (t) => {
  const app = await start(t);
  await app.connect(['Hello.']);
  await until(async () => (await lent(app)).includes(KEY));
  const second = await app.secondTab();
  assert(await hasKey(second));
  await second.configure({ model: { key: null } });
  await until(async () => !(await lent(app)).includes(KEY));
  // This tab still has it, and must not put it back.
  await app.load();
  await command(app.page, 'Browser extension');
  await app.page.getByText('The extension is paired', { exact: true }).waitFor();
  assert(!(await hasKey(await app.secondTab())));
});

test('the settings edit the sites, the firewall and browser data, and leave newer ones alone', async (t) => {
  const app = await start(t, { settings: { trusted_sites: ['https://a.example', 'https://b.example'] } });
  const page = await app.visit('/settings.html');
  await button(page, 'Remove https://a.example').click();
  const blocked = page.getByRole('textbox', { name: 'Blocked sites' });
  await blocked.fill('ads.example a*b');
  await blocked.press('Enter');
  await page.getByText('“a*b” is not a site').waitFor();
  await blocked.fill('https://Bank.example/login, *.ads.example');
  await blocked.press('Enter');
  await page.getByRole('switch', { name: 'Tab groups' }).check();
  await until(async () => (await saved(app)).browser_data?.length);
  const { trusted_sites, denied, browser_data, paired } = await saved(app);
  assert.deepEqual(
    [trusted_sites, denied, browser_data, paired],
    [['https://b.example'], ['*.ads.example', 'bank.example'], ['groups'], app.site.url],
  );

  await page.evaluate(() => void (chrome.permissions.request = async () => false));
  await page.getByRole('switch', { name: 'History' }).click();
  await page.getByText('That stays off').waitFor();
  await page.getByRole('switch', { name: 'History', checked: false }).waitFor();
  assert.deepEqual((await saved(app)).browser_data, ['groups']);

  await app.store('local', 'settings', { version: 2, denied: {} });
  await page.getByText('newer version').waitFor();
  assert.equal(await page.locator('button, input').count(), 0);
});

test('a card takes only the user’s own answer, and not at once', async (t) => {
  const app = await start(t);
  const words = { id: 'manifest-name' };
  const page = await app.visit('/card.html');
  await page.setViewportSize({ width: 460, height: 520 });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  const show = async (id, takes_password) => {
    const choices = ['allow', 'task', 'always', 'deny'].map((choice) => [choice, words]);
    const facts = [[words, `<b>\u202e${'long'.repeat(2000)}${id}`]];
    await app.store('session', `card:${id}`, { title: words, facts, warning: words, takes_password, choices });
    await page.evaluate((id) => (location.hash = id), id);
    await page.getByText(`long${id}`).waitFor();
  };
  const enabled = () => page.locator('button:enabled').evaluateAll((all) => all.map(({ value }) => value));
  const answer = (id) => until(() => app.stored('session', `answer:${id}`));

  await show('first', true);
  assert.match(await page.locator('dd').innerText(), /^<b>\\u\{202e\}long/);
  const { y, height } = await page.locator('button[value=allow]').boundingBox();
  assert(y + height < 520);
  await page.keyboard.type('early\n');
  assert.deepEqual(await enabled(), ['deny']);
  await page.clock.runFor(400);
  await page.locator('button[value=always]').dispatchEvent('click');
  await page.keyboard.type(' bird\n');
  assert.deepEqual(await answer('first'), { choice: 'allow', password: 'early bird' });
  assert.deepEqual(await enabled(), []);

  await show('second', false);
  assert.equal(await page.locator(':focus').getAttribute('value'), 'deny');
  await page.keyboard.press('Escape');
  assert.equal((await answer('second')).choice, 'deny');
});
