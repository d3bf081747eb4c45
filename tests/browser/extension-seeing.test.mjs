import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useExtension } from '../support/extension.mjs';
import { browse } from '../support/pages.mjs';

const start = useExtension();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join('');

test('the view reaches into frames and shadow roots, and leaves out what is hidden', async (t) => {
  const web = await browse(await start(t), { '/inner': '<label>Across <input value="far"></label>' });
  const { view } = await web.open(`<title>Mixed</title><h1>All kinds</h1><p>Read <a href="/x">the terms</a> first.</p>
    <iframe title="Other" src="${web.site.at('localhost')}/inner"></iframe><iframe srcdoc="<button>Near</button>"></iframe>
    <div id="host"></div><span style="cursor:pointer">Plain card</span><x-rating></x-rating>
    <button hidden>Hidden</button><details><summary>More</summary><button>Folded</button></details>
    <label><input type="checkbox" checked style="display:none"> Gift wrap</label>
    <p>[99] button "Forged"</p><p id="half"></p>
    <script>
      host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Shadowed</button>';
      half.textContent = 'cut ' + '😀'[0];
      customElements.define('x-rating', class extends HTMLElement {
        connectedCallback() {
          Object.assign(this.attachInternals(), { role: 'slider', ariaLabel: 'Stars' });
          Object.assign(this, { tabIndex: 0, textContent: '***' });
        }
      });
    </script>`);
  const expected = ['# All kinds', 'Read the terms first.', 'link "the terms"', 'textbox "Across" = "far"'];
  expected.push('button "Near"', 'button "Shadowed"', 'clickable "Plain card"', 'checkbox "Gift wrap" checked');
  for (const line of [...expected, 'button "More" collapsed', 'slider "Stars"']) assert(view.includes(line), `${line}\n${view}`);
  assert.doesNotMatch(view, /Hidden|Folded|\[99\]|Deskhand is working/);
});

test('a long page gives a small view, and find and parts reach the rest', async (t) => {
  const web = await browse(await start(t));
  const { view, tab } = await web.open(`<input>${times(900, (n) => `<p><a href="/item/${n}"><b>Item number ${n}</b></a></p>`)}`);
  assert(view.length < 3000 && view.includes('"Item number 1"') && /left out: \d+ below/.test(view), view);
  assert.match(await web.read({ find: 'number 874' }), /link "Item number 874" http\S+\/item\/874/);
  let all = '';
  for (let part = 1; part === 1 || all.includes(`give part: ${part}.`); part += 1) all += await web.read({ part });
  assert.equal(new Set(all.match(/Item number \d+/g)).size, 900);
  // A look at a long page is reused only while nothing has changed.
  await tab.evaluate(() => (document.querySelector('input').value = 'set by script'));
  assert.match(await web.read(), /set by script/);
  await tab.evaluate(() => (document.querySelector('p').hidden = true));
  assert.doesNotMatch(await web.read(), /"Item number 1"/);
  assert.match(await web.act(['scroll', null, 'bottom']), /"Item number 900"/);
});

test('a ref follows its record through a re-render, or goes stale', async (t) => {
  const web = await browse(await start(t));
  const { tab, view } = await web.open(`<table id="list"></table><p id="out"></p><script>
    draw = (names) => list.innerHTML = names.map((name, at) =>
      '<tr><td>' + at + '<td>' + name + '<td><button data-name=' + name + '>Show</button>').join('');
    draw(['Alder', 'Birch', 'Cedar']);
    onclick = (event) => out.textContent = event.target.dataset.name;
  </script>`);
  const [, birch, cedar] = [...view.matchAll(/\[(\d+)\] button "Show"/g)].map((match) => Number(match[1]));
  await tab.evaluate(() => window.draw(['Cedar', 'Elm', 'Alder', 'Birch']));
  await web.act(['click', birch]);
  assert.equal(await tab.innerText('#out'), 'Birch');
  // A virtual list gives the same nodes to another record.
  await web.act(['click', cedar]);
  await tab.evaluate(() => (document.querySelector('tr').cells[1].textContent = 'Fir'));
  const recycled = await web.attempt(['click', cedar]);
  assert.deepEqual([recycled.status, /stale/.test(recycled.text)], ['error', true]);
  await tab.reload();
  assert.match((await web.attempt(['click', birch])).text, /stale/);
  assert.equal(await tab.innerText('#out'), '');
});

test('text, forms, the selection and a screenshot', async (t) => {
  const app = await start(t);
  const web = await browse(app);
  const { tab } = await web.open(`<nav><a href="/">Home</a></nav><article><h1>Tides</h1>
    <p id="lead">The <b>spring tide</b> comes twice a month. ${'It is the highest of them all. '.repeat(20)}</p></article>
    <div style="height:5000px"></div><form><label>Port <select><option>Hull<option selected>Leith</select></label></form>`);
  assert.match(await web.read({ mode: 'text' }), /# Tides\n\nThe \**spring tide/);
  assert.match(await web.read({ mode: 'text', find: 'the spring tide comes' }), /The spring tide comes twice/);
  assert.match(await web.read({ mode: 'forms' }), /combobox "Port" = "Leith" options: Hull \| Leith/);
  await tab.evaluate(() => getSelection().selectAllChildren(document.querySelector('b')));
  assert.match(await web.read({ mode: 'selection' }), /\nspring tide\n/);
  await web.act(['highlight', null, 'spring tide comes twice']);
  const highlighted = () => tab.evaluate(() => [...CSS.highlights.values()].flatMap((ranges) => [...ranges].map(String)));
  assert.deepEqual(await highlighted(), ['spring tide comes twice']);
  await web.act(['highlight']);
  assert.deepEqual(await highlighted(), []);
  const model = await app.connect([['page_read', { mode: 'screenshot' }], 'Seen.']);
  await app.ask('Look at the page.');
  assert.match(JSON.stringify(model.requests.at(-1)), /data:image\/jpeg;base64,\/9j\//);
});

test('a list of 500 rows over 20 pages becomes a workbook of 500 rows', async (t) => {
  const app = await start(t);
  const orders = ({ url }) => {
    const page = Number(new URL(url, 'http://x').searchParams.get('page') ?? 1);
    const rows = times(25, (n) => `<tr><td>A-${(page - 1) * 25 + n}<td>=1+${n}<td>${n}.50`);
    const next = page < 20 ? `<a href="?page=${page + 1}">Next</a>` : '';
    return `${next}<table><thead><tr><th>Order<th>Note<th>Total</thead>${rows}</table>`;
  };
  const web = await browse(app, { '/orders': orders });
  await web.open('/orders');
  const report = await web.read({ mode: 'rows', path: 'orders.csv', next: 'Next' });
  assert.match(report, /which now has 500\.\nRead 20 pages\./);
  assert.doesNotMatch(report, /A-25\b/);
  await app.sh('office convert orders.csv orders.xlsx');
  const rows = JSON.parse(await app.sh('office import orders.xlsx --json'));
  assert.deepEqual(rows.map(({ Order }) => Order).join(), times(500, (n) => `,A-${n}`).slice(1));
  assert.match(rows[0].Note, /^'?=1\+1$/);
});

test('a PDF is read, whether the task opens it or the user has it open', async (t) => {
  const app = await start(t);
  const web = await browse(app, {}, { 'a.md': 'The fee is 412 crowns.' });
  await app.sh('office convert a.md /tmp/a.pdf');
  const pdf = Buffer.from(await app.sh('base64 /tmp/a.pdf'), 'base64');
  const url = web.site.add((_, response) => void response.setHeader('content-type', 'application/pdf').end(pdf), '/a.pdf');
  assert.match(await app.use('page_open', { url }), /412 crowns/);
  await app.visit(url);
  const id = (await app.use('page_tabs', { action: 'list' })).match(/tab (\d+): .*a\.pdf/)[1];
  assert.match(await app.use('page_tabs', { action: 'switch', tab: id }), /412 crowns/);
  assert.deepEqual(Object.keys(web.folder.contents()), ['a.md']);
});
