import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { until } from '../support/app.mjs';
import { useExtension } from '../support/extension.mjs';
import { browse, refIn } from '../support/pages.mjs';
import { scratch } from '../support/scratch.mjs';

/** An extension that, like a password manager, puts a frame of its own beside a field that gets the keyboard. */
function passwordManager() {
  const folder = join(scratch('manager'), 'extension');
  mkdirSync(folder);
  const matches = ['http://*/*'];
  const manifest = { manifest_version: 3, name: 'Keyring', version: '1', content_scripts: [{ matches, js: ['menu.js'] }] };
  manifest.web_accessible_resources = [{ matches, resources: ['menu.html'] }];
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'menu.html'), 'Saved logins');
  writeFileSync(join(folder, 'menu.js'), `document.querySelector('#managed')?.addEventListener('focus', () => {
    const host = document.body.appendChild(document.createElement('div'));
    host.attachShadow({ mode: 'closed' }).innerHTML = '<iframe src="' + chrome.runtime.getURL('menu.html') + '">';
  });`);
  return folder;
}

const granted = ['bookmarks', 'history', 'management', 'browsingData', 'sessions', 'downloads', 'readingList'];
const start = useExtension({ extension: passwordManager(), granted });
const ORDER = `<button onclick="fetch('/count')">Show more</button>
  <form method="post" action="/order"><p>Total: $12.00</p><button>Place order</button></form>`;
const heard = (web) => web.site.requests.slice(1).map(({ url }) => url);

test('the service worker stops while a card is open, and each action still runs once', async (t) => {
  const app = await start(t);
  const web = await browse(app, { '/count': '', '/order': 'Order 5531 is placed' });
  await web.open(ORDER);
  const ordering = web.attempt(['click', 'Show more'], ['click', 'Place order']);
  const card = await app.card();
  await app.stopWorker();
  await card.answer('allow');
  const { result, cards } = await app.answering('deny', ordering);
  assert.match(result.text, /Clicked \[\d+\] button "Show more"[^]*Order 5531/);
  assert.deepEqual([result.status, cards, heard(web)], ['ok', [], ['/count', '/order']]);
});

test('an action that a restart cuts short is reported, not repeated', async (t) => {
  const app = await start(t);
  const web = await browse(app, { '/count': () => new Promise(() => {}) });
  await web.open(ORDER);
  const clicking = web.attempt(['click', 'Show more']);
  await until(() => heard(web).length > 0);
  await app.stopWorker();
  assert.match((await clicking).text, /may or may not have happened/);
  assert.match(await web.read(), /Place order/);
  assert.deepEqual(heard(web), ['/count']);
});

test("another extension's frame does not end the task", async (t) => {
  const web = await browse(await start(t));
  const { tab } = await web.open('<input id="managed" aria-label="Login"><input id="next" aria-label="Team">');
  await web.act(['type', 'Login', 'a rather long team handle'], ['type', 'Team', 'blue']);
  assert.deepEqual([await tab.inputValue('#managed'), await tab.inputValue('#next')], ['a rather long team handle', 'blue']);
});

test('a cancelled debugging notice pauses for a card', async (t) => {
  const app = await start(t);
  const web = await browse(app);
  await web.open('<button>Still here</button>');
  // No test can press the browser's own bar, so this raises the event that it would.
  const worker = app.context.serviceWorkers().findLast((worker) => worker.url().endsWith('/background.js'));
  await worker.evaluate(async (url) => {
    const [{ id: tabId }] = await chrome.tabs.query({ url: `${url}/*` });
    await chrome.debugger.detach({ tabId });
    chrome.debugger.onDetach.dispatch({ tabId }, 'canceled_by_user');
  }, web.site.url);
  const { result, cards } = await app.answering('allow', web.read());
  assert.match(cards.join() + result, /Carry on in this tab\?[^]*Still here/);
});

test('Stop on the capsule ends the run, and closes its card', async (t) => {
  const app = await start(t);
  const web = await browse(app);
  const url = web.site.add(ORDER);
  const order = () => ['page_act', { actions: [{ action: 'click', ref: refIn(model.toolResults()[0], 'Place order') }] }];
  const model = await app.connect([['page_open', { url }], order, 'Done.']);
  const running = app.ask('Order it.');
  const [card, tab] = [await app.card(), await app.tab(url)];
  // The button is in a closed shadow root, last in the order of the Tab key.
  await until(async () => {
    await tab.keyboard.press('Shift+Tab');
    return tab.evaluate(() => document.activeElement.localName === 'deskhand-overlay');
  });
  await tab.keyboard.press('Enter');
  await until(() => card.page.isClosed());
  assert.equal((await running).status, 'stopped');
  assert.deepEqual(heard(web), []);
});

test('at a sign-in the user takes over, by way of other sites, and the task goes on', async (t) => {
  const app = await start(t);
  const web = await browse(app, { '/home': '<h1>Your invoices</h1>' });
  web.site.add(`<a href="${web.site.url}/home">Approve</a>`, '/sso');
  const { tab } = await web.open(`<a href="${web.site.at('login.example')}/sso">Sign in</a>`);
  const handed = web.attempt(['hand_over']);
  const card = await app.card();
  await tab.click('text=Sign in');
  await tab.click('text=Approve');
  await tab.waitForURL('**/home');
  await card.answer('allow');
  assert.match((await handed).text, /# Your invoices/);
});

test('browser data is off until it is switched on, and clearing it or switching an extension asks', async (t) => {
  const app = await start(t);
  const web = await browse(app);
  await web.open('<title>Plum tart recipe</title>');
  const data = (args, choice = 'deny') => app.answering(choice, app.tool('browser_data', args));
  const text = async (args) => (await data(args)).result.text;
  assert.equal((await data({ kind: 'history' })).result.status, 'denied');
  const kinds = ['history', 'bookmarks', 'extensions', 'clear', 'windows', 'groups', 'closed', 'downloads', 'reading_list'];
  await app.store('local', 'settings', { ...(await app.stored('local', 'settings')), browser_data: kinds });
  await data({ kind: 'bookmarks', action: 'add', tags: ['Sunday Lunch'] });
  assert.match(await text({ kind: 'bookmarks', tags: ['food', 'sunday lunch'] }), /Plum tart recipe/);
  assert.match(await text({ kind: 'bookmarks', tags: ['news'] }), /Nothing matches/);
  assert.match(await text({ kind: 'groups' }), /group "Deskhand".*Plum tart/);
  assert.match(await text({ kind: 'windows' }), /window \d+, tab \d+: Plum tart/);
  await data({ kind: 'reading_list', action: 'add' });
  assert.match(await text({ kind: 'reading_list' }), /Plum tart recipe.*unread/);
  const other = await app.visit(web.site.add('<title>Ferry times</title><a href="/page-1" download="times.html">Get</a>'));
  await Promise.all([other.waitForEvent('download'), other.click('a')]);
  assert((await text({ kind: 'downloads' })).includes(web.site.url));
  await app.inside.evaluate(async () => chrome.tabs.remove((await chrome.tabs.query({ title: 'Ferry times' }))[0].id));
  const closed = (await text({ kind: 'closed', query: 'ferry' })).match(/id (\d+): Ferry times/)[1];
  await data({ kind: 'closed', action: 'restore', id: closed });
  await until(async () => /Ferry times/.test(await text({ kind: 'windows' })));
  assert.equal((await data({ kind: 'clear', query: 'history' })).result.status, 'denied');
  assert.match(await text({ kind: 'history', query: 'plum' }), /Plum tart recipe/);
  const id = (await text({ kind: 'extensions' })).match(/id (\w+): Keyring \(on\)/)[1];
  assert.match((await data({ kind: 'extensions', action: 'disable', id }, 'allow')).cards[0], /off\?[^]*Keyring/);
  assert.match(await text({ kind: 'extensions' }), /Keyring \(off\)/);
  await app.openNew();
  await data({ kind: 'clear', query: 'history' }, 'allow');
  assert.match(await text({ kind: 'history', query: 'plum' }), /Nothing matches/);
});
