import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/app.mjs';
import { EXTENSION } from '../support/extension.mjs';
import { serveFixtures } from '../support/fixtures.mjs';
import { refIn } from '../support/pages.mjs';
import { serveSite } from '../support/site.mjs';
import { launchWindowed } from '../support/windowed.mjs';

const REPORTING = `<script>
  const tell = (what) => requestAnimationFrame(() => fetch('/heard?' + what));
  for (const type of ['click', 'change']) {
    addEventListener(type, ({ isTrusted, target }) => isTrusted && tell(type + '-' + target.id + target.value));
  }
</script>`;

test('a tab that is never shown takes clicks, keys and a screenshot, and an update keeps the settings', { skip: process.platform !== 'linux' }, async (t) => {
  const [app, site] = [await serveSite(), await serveFixtures({ '/heard': '', '/inner': `${REPORTING}<button id="far">Zoom in</button>` })];
  const url = site.add(`${REPORTING}<button id="first">Show more</button><input id="word" aria-label="Word">
    <select id="size" aria-label="Size"><option>S<option>M</select><div style="height:3000px"></div>
    <iframe src="${site.at('localhost')}/inner"></iframe>`);
  const browser = await launchWindowed(app.url, { extension: EXTENSION });
  t.after(() => Promise.all([browser.close(), app.close(), site.close()]));
  const [inWorker, inApp] = [await browser.evaluator('/background.js'), await browser.evaluator(app.url)];
  const settings = JSON.stringify({ version: 1, paired: app.url, trusted_sites: [site.url, site.at('localhost')] });
  await until(() => inWorker(`chrome.storage.local.set(${JSON.stringify({ settings })}).then(() => true)`).catch(() => false));
  await until(() => inApp('"deskhand" in window').catch(() => false));
  await inApp(`navigator.storage.getDirectory().then((root) => root.getDirectoryHandle('work', { create: true })).then(deskhand.open)`);
  const use = async (name, args) => {
    const { status, text } = await inApp(`deskhand.tool("${name}", ${JSON.stringify(args)})`);
    assert.equal(status, 'ok', `${name}: ${text}`);
    return text;
  };

  const view = await use('page_open', { url });
  const steps = [['click', 'Show more'], ['type', 'Word', 'fen'], ['select', 'Size', 'M'], ['click', 'Zoom in']];
  await use('page_act', { actions: steps.map(([action, name, value]) => ({ action, ref: refIn(view, name), value })) });
  await use('page_read', { mode: 'screenshot' });

  const heard = () => site.requests.flatMap(({ url }) => url.split('/heard?').slice(1));
  await until(() => heard().length >= 4);
  assert.deepEqual(heard().sort(), ['change-sizeM', 'change-wordfen', 'click-far', 'click-first']);
  assert.deepEqual(await inWorker('chrome.tabs.query({ active: true }).then((tabs) => tabs.map(({ url }) => url))'), [`${app.url}/`]);

  // An update is a reload. The pairing and the trusted site outlast it, or a card would hold this up.
  await inWorker('void setTimeout(() => chrome.runtime.reload(), 0)');
  const reopen = () => inApp(`deskhand.tool('page_open', { url: '${url}' })`);
  await until(async () => /\[1\] button "Show more"/.test((await reopen()).text));
});
