// Research from the question to the cited files, on a small web that has its share of bad pages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { printedPages, until, useExtension } from '../support/index.mjs';
import { required } from '../support/programs.mjs';
import { button, command, composer, download, transcript } from '../ui/page.mjs';

const start = useExtension();

const EXPORTS = 'Kenya exported 48,300 tonnes of green tea in 2025, more than in any earlier year.';
const SNIPPET = 'Rwanda exported 62,000 tonnes of green tea in 2025.';
const FILLER = '<p>Growers met buyers at the weekly auction, and talked about the weather and the roads.</p>'.repeat(60);
const article = (title, body, head = '') => `<title>${title}</title>${head}<article><h1>${title}</h1>${body}</article>`;

/** The results in order, which gives the sources their numbers: site, title, snippet and page. */
const web = (pdf) => [
  ['customs', 'Tea exports in 2025', 'The yearly figures for tea.', article('Tea exports in 2025',
    `${FILLER}<p id="fact">${EXPORTS.replace('48,300 tonnes', '<b>48,300 tonnes</b>')}</p>${FILLER}`,
    '<meta name="author" content="Ann Lee"><meta property="article:published_time" content="2026-02-03">')],
  ['trade', 'Rwanda’s harvest', SNIPPET, article('Rwanda’s harvest &lt;img src=/pixel&gt;', `<p>${SNIPPET.replace('62', '26')}</p>`)],
  ['guarded', 'Auction prices', 'Prices by week.', '<title>Just a moment...</title><p>Verify you are human.</p>'],
  ['gone', 'Tea outlook', 'A forecast.', (_, response) => void response.destroy()],
  ['slow', 'Freight rates', 'What shipping costs.', () => sleep(3000, article('Freight rates', '<p>Shipping a tonne of tea from Mombasa costs $140.</p>'))],
  ['board', 'Annual report', 'The board’s report.', (_, response) => void response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf)],
  ['cha', '茶叶市场年报', '年度数据。', article('茶叶市场年报',
    `${FILLER}<p id="fact">据海关统计，2025年越南绿茶出口量达到7.15万吨，主要销往亚洲以及中东地区的市场。</p>${FILLER}`)],
  ['recipes', 'Iced tea', 'A recipe for summer.', ''],
];

const REPORT = `# Green tea

Kenya exported 48,300 tonnes of green tea in 2025 [1]. ${SNIPPET.replace('.', ' [2].')}

Kenya has 650,000 smallholders who grow tea [6].`;
const CHINESE = '# 绿茶市场\n\n2025年越南绿茶出口量达到71,500吨[7]。';
const ANSWER = `Kenya exported 48,300 tonnes of green tea in 2025 [1]. ${SNIPPET.replace('.', ' [2].')}

- Shipping a tonne of tea from Mombasa costs $140 [5].
- 2025年越南绿茶出口量达到7.15万吨【7】。

I wrote report.docx and 报告.pdf.`;

async function research(app) {
  const scratch = await app.openNew({ 'board.md': '# Annual report\n\nKenya has 650,000 smallholders who grow tea.' });
  await app.sh('office convert board.md board.pdf');
  const pages = web(scratch.bytes('board.pdf'));
  // Every server here is local. One that gives the extension's probe no answer is not found to be so.
  const routes = { '/': (_, response) => void response.destroy(), ...Object.fromEntries(pages.map(([name, , , page]) => [`/${name}`, page])) };
  const site = await app.fixtures(routes);
  const urls = pages.map(([name]) => `${site.at(`${name}.example`)}/${name}`);
  const hit = ([, title, snippet], at) => `<article><h3><a href="${urls[at]}">${title}</a></h3><p>${snippet}</p></article>`;
  const engine = await app.fixtures({ '/search': pages.map(hit).join('') });
  await app.store('local', 'settings', { ...(await app.stored('local', 'settings')), searxng: engine.url });
  const folder = await app.openNew();
  await app.connect([
    ['web_search', { query: 'green tea exports 2025' }],
    ['web_read', { urls: urls.slice(0, -1) }],
    ['write', { path: '/tmp/report.md', content: REPORT }],
    ['write', { path: '/tmp/chinese.md', content: CHINESE }],
    ['bash', { script: 'office convert /tmp/report.md report.docx && office convert /tmp/chinese.md 报告.pdf' }],
    ANSWER,
  ]);
  const { result, cards } = await app.answering('allow', app.ask('Compare the markets for green tea, and write a cited report.'));
  assert.equal(result.status, 'done', result.text);
  assert.deepEqual(cards.map((card) => /cookies/.test(card)), [true], cards.join('\n'));
  return { folder, site, urls };
}

test('a claim from a snippet is unverified in the answer and the report until it is confirmed', async (t) => {
  const app = await start(t, { settings: { engines: ['searxng'] } });
  const { page } = app;
  const { folder, site, urls } = await research(app);
  const printed = async () => (await printedPages(folder.path('report.docx'))).join().replace(/\s+/g, ' ');
  const report = await printed();
  assert.match(report, /smallholders.*Tea exports in 2025.*Rwanda’s harvest.*board\.example/);
  assert.match(report, /48,300[^[]*62,000[^[]*\[unverified\]\. Kenya has[^[]*\[unverified\] Rwanda’s harvest[^[]*$/);
  assert.match(await app.sh('unzip -p report.docx word/footnotes.xml'), /customs\.example/);
  const chinese = String(execFileSync(required('pdftotext'), ['-enc', 'UTF-8', folder.path('报告.pdf'), '-'])).replace(/\s/g, '');
  assert.match(chinese, /越南绿茶出口量达到71,500吨.*茶叶市场年报/);
  assert.doesNotMatch(chinese, /unverified|未/i);

  await app.load();
  const mark = (number) => transcript(page).getByRole('link', { name: `Source ${number}:` });
  const card = page.getByRole('group', { name: /^Source \d/ });
  const listed = async (text) => (await page.locator('.source-list li', { hasText: text }).innerText()).replace(/\s+/g, ' ');
  assert.match(await listed('customs.example'), /^1 Tea exports in 2025 customs\.example 2026-02-03 Save$/);
  assert.match(await listed('trade.example'), /^2 Rwanda’s harvest <img src=\/pixel> trade\.example Save$/);
  for (const domain of ['guarded.example', 'gone.example']) assert.match(await listed(domain), /Could not be read/);

  await mark(1).hover();
  assert.match(await card.innerText(), /customs\.example[^]*48,300 tonnes[^]*Figures and dates found/);
  await page.keyboard.press('Escape');
  await card.waitFor({ state: 'detached' });
  for (const number of [1, 7]) {
    await mark(number).click();
    const opened = await app.tab(urls[number - 1]);
    await until(() => opened.evaluate(() => {
      const { top } = document.querySelector('#fact')?.getBoundingClientRect() ?? {};
      return top >= 0 && top < innerHeight;
    }));
    assert.deepEqual(await opened.evaluate(() => [window.opener, document.referrer]), [null, '']);
    await opened.close();
    await page.mouse.move(0, 0);
    await card.waitFor({ state: 'detached' });
  }

  await page.getByRole('button', { name: /^Actions for/ }).click();
  const exported = String((await download(button(page, 'Export as Markdown'))).bytes);
  assert.match(exported, /### Sources[^]*gone\.example · Could not be read[^]*\*\*Unverified\*\*[^]*26,000[^]*### Citations in report\.docx/);

  await mark(2).focus();
  assert.match(await card.innerText(), /26,000[^]*Unverified/);
  assert.equal(await mark(2).innerText(), '2 unverified');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Escape');
  await card.waitFor({ state: 'detached' });
  assert(await mark(2).evaluate((mark) => mark === document.activeElement));
  await mark(2).hover();
  await button(card, 'Correct').click();
  await until(async () => /^> Rwanda exported 62,000[^]*source \[2\]/.test(await composer(page).inputValue()));

  const inReport = page.locator('.report', { hasText: 'report.docx' });
  assert.match(await inReport.innerText(), /1 unverified[^]*62,000[^]*26,000[^]*Confirm[^]*48,300/);
  const before = folder.bytes('report.docx');
  await page.mouse.move(0, 0);
  await card.waitFor({ state: 'detached' });
  await mark(2).focus();
  await card.waitFor();
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await transcript(page).getByRole('link', { name: 'Source 2: Confirmed by you' }).waitFor();
  await until(() => !folder.bytes('report.docx').equals(before));
  assert.doesNotMatch(await printed(), /unverified/i);
  await app.load();
  await transcript(page).getByRole('link', { name: 'Source 2: Confirmed by you' }).waitFor();
  assert.equal(await page.locator('.unverified').count(), 0);
  assert.deepEqual(site.requests.filter(({ url }) => url === '/recipes' || url === '/pixel'), []);
});

test('sources saved in a read-only project are formatted, kept for other projects and cleared', async (t) => {
  const app = await start(t, { settings: { engines: [] } });
  const { page } = app;
  const files = { 'notes.md': '# Field notes\n\nThe estate employs 412 pickers.' };
  const folder = await app.openNew(files, 'read-only');
  const site = await app.fixtures({ '/customs': web()[0][3] });
  const url = `${site.url}/customs`;
  await app.connect([['web_read', { urls: [url, 'notes.md'] }], `${EXPORTS.replace('.', ' [1].')} The estate employs 412 pickers [2].`]);
  await app.answering('allow', app.ask(`Summarise ${url} and notes.md.`));
  await page.getByRole('button', { name: 'Source 2:' }).click();
  await page.locator('.preview').getByText('412 pickers').waitFor();
  await page.locator('.pane').getByRole('button', { name: 'Close' }).click();
  await button(page, 'Save all').click();
  await button(page, 'Saved').nth(2).click();

  const library = page.getByRole('dialog', { name: 'Citation library' });
  const references = library.getByRole('list', { name: 'References' });
  for (const [style, expected] of [['APA', /Lee, A\. \(2026/], ['MLA', /3 Feb\. 2026/], ['Chicago', /Lee, Ann\. .*February 3/], ['GB/T 7714', /\[EB\/OL\]/]]) {
    await library.getByRole('radio', { name: style }).check();
    await references.getByText(expected).waitFor();
  }
  await library.getByRole('button', { name: /^Remove .*notes/ }).click();
  await library.getByRole('radio', { name: 'Addresses' }).check();
  await until(async () => (await references.allInnerTexts()).join() === url);
  assert.equal(String((await download(button(library, 'Download'))).bytes), `${url}\n`);
  assert.deepEqual(folder.contents(), files);

  await button(library, 'Done').click();
  await command(page, 'Research settings');
  await page.getByLabel('Pages per task').fill('12');
  await page.getByRole('checkbox', { name: 'second look' }).uncheck();
  await app.load();
  await app.openNew();
  await command(page, 'Research settings');
  assert.equal(await page.getByLabel('Pages per task').inputValue(), '12');
  assert.equal(await page.getByRole('checkbox', { name: 'second look' }).isChecked(), false);
  await button(page, 'Done').click();
  await command(page, 'Citation library');
  await button(library, 'Clear library').click();
  await page.getByText('The saved source is removed.').waitFor();
  await button(page, 'Clear library').click();
  await button(page, 'Citation library').click();
  await library.getByText('No sources are saved yet.').waitFor();

  await button(library, 'Close').click();
  await page.evaluate(() => new Promise((resolve) => {
    indexedDB.open('deskhand-sources', 2).onsuccess = ({ target }) => resolve(target.result.close());
  }));
  await button(page, 'Citation library').click();
  await library.getByText('saved by a newer version').waitFor();
});
