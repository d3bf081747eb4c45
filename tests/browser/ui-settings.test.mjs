// Settings of models, of the app and of a project.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KEY, serveModel, until, useApp } from '../support/index.mjs';
import { button, choose, command, download } from '../ui/page.mjs';

const start = useApp();

const keyField = (page) => page.getByRole('tabpanel').getByLabel('API key', { exact: true });
const closed = (page) => page.getByRole('dialog').waitFor({ state: 'detached' });
const keepsKey = (page) => page.evaluate((key) => JSON.stringify({ ...localStorage }).includes(key), KEY);

/** Answers every request that leaves the app's origin, so that none reaches a server of this computer. */
async function interceptOutside(app, answer) {
  const isOutside = (url) => url.origin !== app.site.url;
  const headers = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };
  await app.page.route(isOutside, (route) => {
    const json = answer(route.request());
    return json ? route.fulfill({ json, headers }) : route.abort('connectionrefused');
  });
}

test('Test names what is wrong, and then what works', async (t) => {
  const app = await start(t);
  const { page } = app;
  let isKeyGood = false;
  const model = app.own(await serveModel([(request) => (isKeyGood ? [request.tools[0].function.name, {}] : 401)]));
  await app.configure({ model: model.settings() });
  await command(page, 'Model settings');
  await button(page, 'Test').click();
  await page.getByText('did not accept the API key').waitFor();
  isKeyGood = true;
  await button(page, 'Test').click();
  await page.getByText('Connected.').waitFor();
});

test('the way to a free key ends with a model chosen from the provider’s list', async (t) => {
  const app = await start(t);
  const { page } = app;
  await interceptOutside(app, (request) => request.url().endsWith('/models') && { data: [{ id: 'a/big' }, { id: 'a/small:free' }] });
  await button(page, 'Connect a model').click();
  await page.getByRole('button', { name: 'Get a free key' }).click();
  assert.match(await page.getByRole('link', { name: 'Get a free key' }).getAttribute('href'), /^https:\/\/openrouter\.ai\//);
  await keyField(page).fill(KEY);
  await page.keyboard.press('Tab');
  await page.getByRole('option', { name: 'a/big' }).waitFor();
  await page.getByRole('textbox', { name: 'Model name' }).fill('free');
  await page.getByRole('option', { name: 'a/big' }).waitFor({ state: 'detached' });
  await page.getByRole('option').click();
  await button(page, 'Save').click();
  await closed(page);
  await page.getByText('a/small:free').waitFor();
});

test('a server on this computer is found, after the page has knocked', async (t) => {
  const app = await start(t);
  const { page } = app;
  const asked = [];
  let isRunning = false;
  await interceptOutside(app, (request) => {
    asked.push(request.url());
    return isRunning && request.url() === 'http://localhost:1234/v1/models' && { data: [{ id: 'small-local' }] };
  });
  await button(page, 'Connect a model').click();
  await page.getByRole('button', { name: 'Find a local server' }).click();
  await page.getByText('No model server answered on this computer.').waitFor();
  assert.equal(asked[0], 'http://localhost:11434/v1');
  isRunning = true;
  await page.getByRole('button', { name: 'Find a local server' }).click();
  await button(page, 'Use LM Studio').click();
  await page.getByRole('option', { name: 'small-local', selected: true }).waitFor();
  await button(page, 'Save').click();
  await page.getByText('http://localhost:1234/v1').waitFor();
});

test('a key is remembered only when asked, in every tab, and never follows the address elsewhere', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.configure({ model: { format: 'openai-chat', baseUrl: 'https://a.example/v1', name: 'm', key: KEY } });
  await app.load();
  assert(!(await keepsKey(page)));
  await command(page, 'Model settings');
  assert.equal(await keyField(page).inputValue(), KEY);
  await page.getByRole('checkbox', { name: 'Remember keys' }).check();
  await button(page, 'Save').click();
  await closed(page);
  assert(await keepsKey(page));

  await (await app.secondTab()).configure({ rememberKeys: false, theme: 'dark' });
  await page.locator('html[data-theme=dark]').waitFor();
  await app.configure({ stepLimit: 7 });
  assert(!(await keepsKey(page)));

  await command(page, 'Model settings');
  await page.getByRole('textbox', { name: 'Base URL' }).fill('https://b.example/v1');
  await until(async () => (await keyField(page).inputValue()) === '');
});

test('settings are exported without keys and imported, and a bad file changes nothing', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.configure({ model: { format: 'anthropic', baseUrl: 'https://a.example', name: 'm', key: KEY } });
  await button(page, 'Settings').click();
  await page.getByRole('radio', { name: 'Dark' }).check();
  await page.getByRole('spinbutton', { name: 'Step limit' }).fill('12');
  const exported = String((await download(button(page, 'Export'))).bytes);
  assert(!exported.includes(KEY));
  assert.equal(JSON.parse(exported).stepLimit, 12);

  await page.getByRole('radio', { name: 'Light' }).check();
  await choose(button(page, 'Import'), { 'bad.json': '{"theme":"dark","wallpaper":1}' });
  await page.getByRole('alert').getByText('There is no setting named “wallpaper”.').waitFor();
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'light');
  await choose(button(page, 'Import'), { 'good.json': exported });
  await page.locator('html[data-theme=dark]').waitFor();
});

test('project settings take effect, also when the dialog is left with Escape', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew({ 'pay.csv': 'Ann,9000', 'AGENTS.md': 'Always answer in rhyme.' }, 'review');
  await button(page, 'Follow it').click();
  await button(page, 'Review first').click();
  await page.getByRole('radio', { name: 'Read only' }).check();
  await page.getByRole('textbox', { name: 'Private files' }).fill('pay.*');
  await page.keyboard.press('Escape');
  await closed(page);
  assert(await button(page, 'Read only').evaluate((button) => button === document.activeElement), 'the focus did not return');

  const model = await app.connect([['read', { path: 'pay.csv' }], 'Done.']);
  await app.ask('What is Ann paid?');
  const sent = JSON.stringify(model.requests.at(-1));
  assert(sent.includes('Always answer in rhyme.') && !sent.includes('Ann,9000'));
  assert(!model.requests[0].tools.some((tool) => tool.function.name === 'bash'));
});

test('a removed project leaves its folder and the list', async (t) => {
  const app = await start(t);
  const { page } = app;
  const folder = await app.openNew({ 'a.txt': 'kept' });
  await command(page, 'Try the sample');
  await button(page, 'Sample sales: switch project').click();
  await button(page, 'project').click();
  await button(page, 'project: switch project').waitFor();
  await command(page, 'Project settings');
  await button(page, 'Remove project').click();
  await button(page.getByRole('dialog', { name: 'Remove “project”?' }), 'Remove project').click();
  await page.getByText('Recent projects').waitFor();
  await until(async () => (await page.getByRole('listitem').count()) === 1);
  assert.match(await page.getByRole('listitem').textContent(), /Sample sales/);
  assert.deepEqual(folder.contents(), { 'a.txt': 'kept' });
});

test('a command typed in full comes before those that only contain its name', async (t) => {
  const app = await start(t);
  const { page } = app;
  await app.openNew();
  await command(page, 'Settings');
  await page.getByRole('dialog', { name: 'Settings', exact: true }).waitFor();
});
