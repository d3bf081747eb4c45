import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/app.mjs';
import { useExtension } from '../support/extension.mjs';
import { browse, refIn } from '../support/pages.mjs';

const start = useExtension();

/** Keeps in `log` each real event of these types, as `id:value`. */
const logging = (...types) => `<script>log = [];
  for (const type of ${JSON.stringify(types)}) addEventListener(type, ({ isTrusted, target }) => {
    if (isTrusted) log.push(target.id + ':' + (target.value ?? target.textContent));
  }, true);
</script>`;
const logOf = (tab) => tab.evaluate(() => window.log);

test('one call fills a form of awkward fields with real events, and reads each back', async (t) => {
  const web = await browse(await start(t));
  const { tab } = await web.open(`${logging('change')}
    <label>Code <input id="code" value="old" oninput="value = value.replace(/\\D/g, '').replace(/(...)(?=.)/g, '$1-')"></label>
    <label>Day <input id="day" type="date"></label><label>Level <input id="level" type="range" max="10"></label>
    <label>Size <select id="size"><option>Small<option>Slim<option>Stout<option>Large</select></label>
    <label>Notes <textarea id="notes">old</textarea></label><div id="rich" contenteditable aria-label="Story"><p>old</p></div>
    <label>Short <input id="short" maxlength="3"></label><label><input id="gift" type="checkbox"> Gift</label>
    <label>Town <input id="town" role="combobox"></label><ul id="towns" role="listbox"></ul>
    <script>
      town.oninput = () => { clearTimeout(window.late); late = setTimeout(() => towns.innerHTML =
        '<li role="option">Bath Spa, Somerset<li role="option">Bath, Maine', 300); };
      towns.onclick = ({ target }) => { town.value = target.textContent; towns.innerHTML = ''; };
    </script>`);
  const text = await web.act(
    ['type', 'Code', '123456'],
    ['type', 'Day', '2026-02-28'],
    ['type', 'Level', '10'],
    ['select', 'Size', 'Stout'],
    ['type', 'Notes', `${'long '.repeat(60)}\n𠮷 end`],
    ['type', 'Story', 'one\ntwo'],
    ['type', 'Short', 'abcdef'],
    ['check', 'Gift'],
    ['select', 'Town', 'Bath, Maine'],
  );
  for (const part of ['"Code" = "123-456"\n', '"Size" = "Stout"', '"abc"  ← not what was given', '"Gift" checked']) {
    assert(text.includes(part), `${part}\n${text}`);
  }
  const log = await logOf(tab);
  assert.deepEqual(log.filter((entry) => entry.startsWith('size')), ['size:Stout']);
  assert.equal(log.findLast((entry) => entry.startsWith('day')), 'day:2026-02-28');
  assert.equal(log.findLast((entry) => entry.startsWith('level')), 'level:10');
  assert.equal(await tab.inputValue('#notes'), `${'long '.repeat(60)}\n𠮷 end`);
  assert.deepEqual([(await tab.locator('#rich > *').allInnerTexts()).join('\n'), await tab.inputValue('#town')], ['one\ntwo', 'Bath, Maine']);
  assert.match((await web.attempt(['type', 'Day', '28/02/2026'])).text, /in the form 2026-03-14/);
  assert.match((await web.attempt(['select', 'Size', 'Huge'])).text, /options: Small \| Slim/);
});

test('a click says what changed, what covered its target, or that nothing happened', async (t) => {
  const web = await browse(await start(t), { '/slow': () => new Promise((done) => setTimeout(done, 700, 'Forty-two')) });
  const { tab } = await web.open(`${logging('click')}<button>Idle</button><p id="out">Waiting</p>
    <button onclick="fetch('/slow').then((r) => r.text()).then((text) => out.textContent = text.slice(15))">Load</button>
    <button onclick="banner.hidden = false">Show banner</button>
    <button id="low" style="position:fixed;bottom:18px;left:calc(50% + 62px);padding:9px">Low</button>
    <div id="banner" hidden style="position:fixed;inset:0;background:#fff8">We use cookies <button>Close</button></div>`);
  assert.match(await web.act(['click', 'Idle']), /Nothing on the page changed/);
  assert.match(await web.act(['click', 'Load']), /\+ Forty-two\n {2}Gone: "Waiting"/);
  await web.act(['click', 'Low']);
  await web.act(['click', 'Show banner']);
  const covered = await web.attempt(['click', 'Idle'], ['click', 'Load']);
  assert.match(covered.text, /covered by <div> "We use cookies Close"\n\[\d+\] button "Close"[^]*Stopped at action 1 of 2/);
  assert.deepEqual([covered.status, await logOf(tab)], ['error', [':', ':', 'low:', ':']]);
});

test('clicks and keys reach a frame of another site, below the fold', async (t) => {
  const inner = `${logging('click', 'input')}<div style="height:900px"></div><input id="word" aria-label="Word"><button id="go">Look up</button>`;
  const web = await browse(await start(t), { '/inner': inner });
  const { tab } = await web.open(`<div style="height:2000px"></div>
    <iframe style="margin-left:300px;border:20px solid" src="${web.site.at('localhost')}/inner"></iframe>`);
  await web.act(['type', 'Word', 'ab'], ['click', 'Look up']);
  assert.deepEqual(await logOf(tab.frames()[1]), ['word:a', 'word:ab', 'go:']);
});

test('a ring, a part of a picture and an option that starts with an emoji take real events', async (t) => {
  const web = await browse(await start(t));
  const { tab } = await web.open(`${logging('click', 'change')}
    <svg role="img"><circle id="ring" role="link" aria-label="Ring" cx="70" cy="70" r="60" fill="none" stroke="red" stroke-width="8"/></svg>
    <img usemap="#plan" width="300" height="200" src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E">
    <map name="plan"><area id="wing" coords="200,100,210,110" href="#wing" alt="East wing"></map>
    <select id="land" aria-label="Land"><option>None<option>🇧🇷 Brasil</select>`);
  await web.act(['click', 'Ring'], ['click', 'East wing'], ['select', 'Land', '🇧🇷 Brasil']);
  assert.deepEqual(await logOf(tab), ['ring:', 'wing:', 'land:🇧🇷 Brasil']);
});

test('dragging works natively and by the mouse', async (t) => {
  const web = await browse(await start(t));
  const { tab } = await web.open(`<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div id="lane" style="margin:60px;padding:30px" ondragover="event.preventDefault()"
      ondrop="title = event.dataTransfer.getData('text')">Doing</div><input type="range" aria-label="Zoom" value="50">`);
  await web.act(['drag', 'Card', String(await web.ref('Doing'))], ['drag', 'Zoom', '200,0']);
  assert.deepEqual([await tab.getAttribute('#lane', 'title'), await tab.inputValue('input')], ['card', '100']);
});

test('dialogs, history and waiting', async (t) => {
  const app = await start(t);
  const web = await browse(app, { '/next': '<p>Loading<script>setTimeout(() => document.body.append("Ready now"), 1500)</script>' });
  const { tab } = await web.open(`<button onclick="alert('Hello'); out.textContent = prompt('Which colour?')">Pick</button>
    <button onclick="out.textContent = confirm('Delete all 12 files for good?')">Review</button><p id="out"></p><a href="/next">Next</a>`);
  // Playwright would dismiss them.
  tab.on('dialog', () => {});
  assert.match(await web.act(['click', 'Pick']), /The page said: Hello[^]*Which colour\?/);
  assert.match(await web.act(['dialog', null, 'teal']), /\+ teal/);
  await web.act(['click', 'Review']);
  const { result, cards } = await app.answering('deny', web.attempt(['dialog', null, 'accept']));
  assert.deepEqual([result.status, /Delete this\?[^]*12 files/.test(cards[0])], ['denied', true]);
  assert.match(await web.act(['dialog', null, 'dismiss']), /\+ false/);
  assert.match(await web.act(['click', 'Next'], ['wait', null, 'ready now']), /Ready now/);
  assert.match(await web.act(['back']), /button "Pick"/);
  assert.match(await web.act(['forward']), /Loading/);
});

test('a file is uploaded to a hidden input, a picker and a drop zone', async (t) => {
  const app = await start(t);
  const web = await browse(app, {}, { 'cv.txt': 'my story', '.env': 'KEY=1' });
  const { tab } = await web.open(`<script>log = []; take = async (how, [file]) => log.push([how, file.name, await file.text()].join())</script>
    <div><input type="file" aria-label="Résumé" hidden onchange="take('input', files)"></div>
    <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { take('picker', this.files) } }).click()">Browse</button>
    <div ondragover="event.preventDefault()" ondrop="event.preventDefault(); take('drop', event.dataTransfer.files)">Drop here</div>`);
  const uploads = ['Résumé', 'Browse', 'Drop here'].map((name) => ['upload', name, 'cv.txt']);
  const { result, cards } = await app.answering('allow', web.attempt(...uploads));
  assert.deepEqual([result.status, cards.length], ['ok', 1], result.text);
  assert.deepEqual(await logOf(tab), ['input', 'picker', 'drop'].map((how) => `${how},cv.txt,my story`));
  assert.notEqual((await web.attempt(['upload', 'Résumé', '.env'])).status, 'ok');
});

test('downloads go to the project, however the page offers them', async (t) => {
  const app = await start(t);
  const file = (type, disposition) => ({ url, body }, response) => {
    if (disposition) response.setHeader('content-disposition', disposition);
    response.setHeader('content-type', type).end(Buffer.concat([Buffer.from([0xff, 0]), Buffer.from(url + body)]));
  };
  const web = await browse(app, {
    '/attached': file('text/plain', "attachment; filename*=UTF-8''%E5%8F%91%E7%A5%A8.txt"),
    '/inline.pdf': file('application/pdf'),
    '/shown.pdf': file('application/pdf'),
    '/plain': file('text/plain'),
    '/moved': (_, response) => void response.writeHead(302, { location: '/export.zip' }).end(),
    '/export.zip': file('application/zip'),
  });
  const { tab } = await web.open(`<a href="/attached">One</a> <a href="/inline.pdf" target="_blank">Two</a>
    <a href="/plain" download="named.txt">Three</a> <a href="/moved">Four</a>
    <button onclick="const a = Object.assign(document.createElement('a'), { download: 'made.csv', href: window.URL.createObjectURL(new Blob(['a,b'])) });
      a.click(); window.URL.revokeObjectURL(a.href)">Five</button><embed title="Six" src="/shown.pdf" type="application/pdf">`);
  const [url, tabs] = [tab.url(), app.context.pages().length];
  await web.act(...['One', 'Two', 'Three', 'Six'].map((name) => ['download', name]), ['click', 'Four'], ['click', 'Five']);
  const saved = await app.sh('cd downloads; for f in *; do echo "$f $(xxd -p -l 2 "$f") $(tail -c +3 "$f")"; done');
  const expected = ['export.zip ff00 /export.zip', 'inline.pdf ff00 /inline.pdf', 'made.csv 612c b', 'named.txt ff00 /plain'];
  assert.deepEqual(saved.trim().split('\n'), [...expected, 'shown.pdf ff00 /shown.pdf', '发票.txt ff00 /attached']);
  assert.equal(tab.url(), url);
  await until(() => app.context.pages().length === tabs);
});

test("a run's tabs are grouped and marked, and the temporary ones close when it ends", async (t) => {
  const app = await start(t);
  const posted = ({ body }) => `<title>Posted</title>${body}`;
  const form = '<form method="post" action="/posted" target="_blank" role="search"><input name="q" value="7"><button>Search</button></form>';
  const web = await browse(app, { '/': '<title>Start</title>', '/form': form, '/posted': posted });
  const ours = () => app.context.pages().filter((page) => page.url().startsWith(web.site.url));
  let during;
  const model = await app.connect([
    ['page_open', { url: web.site.url }],
    ['page_open', { url: `${web.site.url}/form`, new_tab: true }],
    () => ['page_act', { actions: [{ action: 'click', ref: refIn(model.toolResults().at(-1), 'Search') }] }],
    async () => {
      const tabs = await app.inside.evaluate(() => chrome.tabs.query({}));
      const groups = new Set(tabs.filter(({ url }) => url.startsWith(web.site.url)).map(({ groupId }) => groupId));
      const marks = await Promise.all(ours().map((page) => page.locator('deskhand-overlay').count()));
      const own = tabs.find(({ url }) => url.startsWith(app.site.url));
      during = { groups: groups.size, isGrouped: !groups.has(-1), marks, own: [own.autoDiscardable, own.active] };
      return 'Finished.';
    },
  ]);
  await app.page.bringToFront();
  await app.ask('Look around.');
  assert.match(model.toolResults().at(-1), /A new tab opened[^]*q=7/);
  assert.deepEqual(during, { groups: 1, isGrouped: true, marks: [1, 1, 1], own: [false, true] });
  await until(async () => ours().length === 1 && (await ours()[0].locator('deskhand-overlay').count()) === 0);
  assert.equal(web.site.requests.filter(({ method }) => method === 'POST').length, 1);
});
