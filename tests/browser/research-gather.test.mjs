// The extension's side of research: background tabs, what needs a card, and search engines.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/app.mjs';
import { useExtension } from '../support/extension.mjs';

const start = useExtension();
const article = (fact, more = '') => `<title>Harbour</title><article><h1>Harbour</h1><p>${fact}</p>${more}</article>`;
const redirect = (to) => (_, response) => void response.writeHead(302, { location: to }).end();
const results = (urls) => urls.map((url, at) => `<article><h3><a href="${url}">Result ${at}</a></h3><p>What page ${at} is about.</p></article>`).join('');
const tabsAt = (app, site) => app.context.pages().filter((page) => page.url().includes(`:${new URL(site.url).port}`));
const paths = (site) => site.requests.filter(({ method }) => method === 'GET').map(({ url }) => url);
const change = async (app, settings) => app.store('local', 'settings', { ...(await app.stored('local', 'settings')), ...settings });
/** Every server here is local. One that gives the extension's probe no answer is not found to be so. */
const AS_PUBLIC = { '/': (_, response) => void response.destroy() };

async function open(t, settings) {
  const app = await start(t, { settings });
  await app.openNew();
  return app;
}

test('pages are read four at a time and closed, and what is not an article fails with its cause', async (t) => {
  const app = await open(t);
  let [loading, most] = [0, 0];
  const slow = async ({ url }) => {
    most = Math.max(most, (loading += 1));
    await sleep(2500);
    loading -= 1;
    return article(`The tide at ${url} is high.`);
  };
  const site = await app.fixtures({
    '/slow': slow,
    '/dated': `<script type="application/ld+json">{"@type":"Article","datePublished":"2025-03-04"}</script>
      <meta name="author" content="Ann Lee">${article('It handled 48,300 containers.')}<script>confirm('Stay?')</script>`,
    '/wall': '<title>Just a moment...</title><p>Verify you are human, visitor 7741.</p>',
    '/members': '<h1>Members 7741</h1><input><input type="password">',
    '/key': article(`${'The gate is shut at night. '.repeat(30)} Its code is gate-7741.`, '<input type="password" value="gate-7741">'),
    '/dead': (_, response) => void response.destroy(),
    '/table': (_, response) => void response.writeHead(200, { 'content-type': 'text/csv' }).end('port,boats\nNorth,912\n'),
  });
  await change(app, { trusted_sites: [site.url] });
  const urls = [...[1, 2, 3, 4, 5].map((n) => `/slow?${n}`), '/dated', '/wall', '/members', '/key', '/dead', '/missing', '/table'];
  const text = await app.use('web_read', { urls: urls.map((path) => site.url + path) });
  for (const wanted of [/slow\?5 is high/, /48,300/, /code is ••••/, /Ann Lee/, /2025-03-04/, /verification wall/, /sign-in wall/, /does not answer/, /error 404/, /912/]) {
    assert.match(text, wanted);
  }
  assert.doesNotMatch(text, /7741|Not found/);
  assert.equal(most, 4);
  await until(() => tabsAt(app, site).length === 0);
});

test('stopping closes the tabs that are still loading', async (t) => {
  const app = await open(t);
  const site = await app.fixtures({ '/endless': (_, response) => void response.write(`<p>${'Wait. '.repeat(400)}`) });
  await change(app, { trusted_sites: [site.url] });
  const reading = app.tool('web_read', { urls: [1, 2].map((n) => `${site.url}/endless?${n}`) }).catch(() => {});
  await until(() => tabsAt(app, site).length === 2);
  await app.page.evaluate(() => window.deskhand.stop());
  await reading;
  await until(() => tabsAt(app, site).length === 0);
});

test('open tabs share one card, and are neither reloaded nor closed nor allowed for more', async (t) => {
  const app = await open(t);
  const [one, two] = [await app.fixtures({ '/a': article('North has 12 cranes.') }), await app.fixtures({ '/b': article('South has 31 cranes.') })];
  await app.visit(`${one.url}/a`);
  await app.visit(`${two.url}/b`);
  const [, id] = new RegExp(`tab (\\d+): .*${two.url}`).exec(await app.use('page_tabs', { action: 'list' }));
  const { result, cards } = await app.answering('allow', app.use('web_read', { urls: [`${one.url}/a`, `tab:${id}`] }));
  assert.match(result, /12 cranes[^]*31 cranes/);
  assert.equal(cards.length, 1);
  assert.match(cards[0], /Read these 2 tabs\?/);
  assert.deepEqual([paths(one), paths(two), tabsAt(app, one).length, tabsAt(app, two).length], [['/a'], ['/b'], 1, 1]);
  assert.equal((await app.answering('deny', app.tool('page_read', { mode: 'elements' }))).result.status, 'denied');
});

test('results and their links need no card, unlike echoes, acts, local addresses and clicks', async (t) => {
  const app = await open(t);
  const local = await app.fixtures({ '/admin': article('Private') });
  const other = await app.fixtures({ ...AS_PUBLIC, '/moved': article('The quay is 410 m long.'), '/next': article('It has 12 cranes.') });
  const [far, echo] = [other.at('far.example'), `${other.at('echo.example')}/in?k=4711`];
  const links = `<p>See ${far}/next. <a href="/account/delete?id=1">Delete account</a></p>`;
  const news = await app.fixtures({ ...AS_PUBLIC, '/a': article('It opened in 1911.', links), '/b': redirect(`${far}/moved`), '/c': redirect(`${local.url}/admin`) });
  const [a, b, c] = ['a', 'b', 'c'].map((name) => `${news.at('news.example')}/${name}`);
  const engine = await app.fixtures({ '/search': results([a, b, c, echo]) });
  await change(app, { searxng: engine.url });
  const model = await app.connect([
    ['web_search', { query: `harbour ${echo}` }],
    ['web_read', { urls: [a, b] }],
    ['web_read', { urls: [`${far}/next`] }],
    ['web_read', { urls: [c, echo, `${news.at('news.example')}/account/delete?id=1`] }],
    ['page_open', { url: a }],
    'Finished.',
  ]);
  const { cards } = await app.answering((text) => (/search history/.test(text) ? 'allow' : 'deny'), app.ask('Tell me about harbours.'));
  assert.match(model.toolResults().join('\n'), /Result 1[^]*1911[^]*410 m[^]*12 cranes/);
  assert.equal(cards.length, 5, cards.join('\n---\n'));
  assert.match(cards[0], /cookies/);
  assert.match(cards[4], /Use this site\?/);
  assert.deepEqual([paths(local), paths(other), paths(news).sort()], [[], ['/moved', '/next'], ['/a', '/b', '/c']]);
});

test('a captcha is shown once no engine is left, and the search carries on when it is solved', async (t) => {
  const app = await open(t, { engines: ['bing', 'searxng', 'google', 'baidu'], denied: ['*.baidu.com'], research_notice_accepted: true });
  const wall = '<p>Confirm that you are not a robot.</p><button onclick="document.cookie = `solved=1`; location.reload()">Solve</button>';
  const engine = await app.fixtures({
    '/search': ({ url, headers }) => {
      if (url.includes('strange')) return '<canvas></canvas>';
      if (url.includes('zzz')) return '<p>No results were found.</p>';
      return headers.cookie ? results(['https://a.example/', 'https://b.example/']) : wall;
    },
  });
  await change(app, { searxng: engine.at('engine.example') });
  const searching = app.use('web_search', { query: 'harbour' });
  assert.match((await app.card()).text, /SearXNG needs you/);
  await (await app.tab(engine.at('engine.example'))).getByRole('button', { name: 'Solve' }).click();
  assert.match(await searching, /b\.example/);
  await until(async () => tabsAt(app, engine).length === 0 && !(await app.openCard()));
  assert.equal((await app.tool('web_search', { query: 'zzz' })).status, 'ok');
  const { status, text } = await app.tool('web_search', { query: 'strange' });
  assert.equal(status, 'error');
  assert.match(text, /Bing: .*\nSearXNG: Its page could not be understood.*\nGoogle: /);
  assert.doesNotMatch(text, /Baidu/);
});

test('the settings page orders the engines, and keeps a SearXNG and the reference sites', async (t) => {
  const app = await start(t);
  const page = await app.visit('/settings.html');
  for (const name of ['Remove Google', 'Move up Baidu', 'Remove github.com']) await page.getByRole('button', { name }).click();
  await page.getByLabel('Your SearXNG').fill('https://search.example');
  await page.getByRole('button', { name: 'Save' }).click();
  const saved = await until(() => app.stored('local', 'settings').then((settings) => settings.searxng && settings));
  assert.deepEqual([saved.engines, saved.searxng], [['searxng', 'bing', 'baidu', 'duckduckgo'], 'https://search.example/']);
  assert(saved.reference_sites.includes('pypi.org') && !saved.reference_sites.includes('github.com'));
});
