// `office render` for workbooks, documents and decks, in a browser that has no fonts to fall back on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { look, useApp, withoutFonts } from '../support/index.mjs';

const start = useApp(withoutFonts());

const chart = (fields) => {
  const spec = { type: 'column', categories: ['a', 'b'], series: [{ name: 'x', values: [10, 20] }], ...fields };
  return `\`\`\`chart\n${JSON.stringify(spec)}\n\`\`\`\n`;
};

function assertDouble({ columns }) {
  assert.equal(columns.length, 2, `the columns are ${columns}`);
  assert(Math.abs(columns[1] / columns[0] - 2) < 0.05, `the columns are ${columns} pixels tall`);
}

test('one command draws every slide, and the chart has its columns to scale', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.md': `# Review\n\n## Sales\n\n${chart()}\n## Risks\n\nSupply\n` });
  const printed = await app.sh('office convert a.md a.pptx >/dev/null; office render a.pptx out/s.png --all');
  assert.equal(printed, [1, 2, 3].map((n) => `Wrote out/s-${n}.png: slide ${n} of 3, 1500 x 844 pixels\n`).join(''));
  assertDouble(await look(app.page, folder.bytes('out/s-2.png'), 0.7));
  assert.deepEqual((await look(app.page, folder.bytes('out/s-3.png'), 0.7)).columns, []);
});

test("a sheet's picture takes in its chart, and a range leaves it out", async (t) => {
  const app = await start(t);
  const operations = [
    { op: 'set', range: 'Data!A1', rows: [['Region', 'Units'], ['North', 10], ['South', 20]] },
    { op: 'chart', type: 'column', data: 'Data!A1:B3', at: 'Data!K2' },
  ];
  const folder = await app.openNew({ 'ops.json': JSON.stringify(operations) });
  await app.sh('office edit a.xlsx ops.json; office render a.xlsx all.png');
  assertDouble(await look(app.page, folder.bytes('all.png'), 0.75));
  assert.match(await app.sh('office render a.xlsx part.png --range A1:B3'), /"Data", cells A1:B3, \d{3} x \d{3} pixels/);
});

test('a sheet too large to hold is drawn from its first rows, and the others whole', async (t) => {
  const app = await start(t);
  const rows = Array.from({ length: 60_000 }, (_, row) => Array.from({ length: 10 }, (_, column) => row * 7 + column));
  await app.openNew({ 'big.csv': ['a,b,c,d,e,f,g,h,i,j', ...rows].join('\n'), 'small.csv': 'Item\nTea\n' });
  await app.sh('office convert big.csv small.csv a.xlsx');
  assert.match(await app.sh('office render a.xlsx s.png --all'), /"big", cells A1:J\d+ of a very large sheet.*\n.*"small"/);
  assert.match((await app.exec('office render a.xlsx s.png --range A59000:J59010')).stderr, /only its first \d+ rows/);
  await app.page.getByRole('button', { name: 'Files', exact: true }).click();
  await app.page.getByRole('button', { name: 'a.xlsx', exact: true }).click();
  await app.page.getByText('Very large sheets show only their first rows').waitFor();
  await app.page.getByRole('tab', { name: 'small' }).waitFor();
});

test('the model is shown the page that it drew', async (t) => {
  const app = await start(t);
  await app.openNew({ 'a.md': 'One\n\n<!-- pagebreak -->\n\nTwo\n' });
  await app.sh('office convert a.md a.docx');
  const model = await app.connect([
    ['bash', { command: 'office render a.docx /tmp/p.png --page 2' }],
    ['read', { path: '/tmp/p.png' }],
    'It looks right.',
  ]);
  await app.ask('Check the layout.');
  assert.match(model.toolResults()[0], /page 2 of 2, 1060 x 1(499|500) pixels/);
  assert.match(JSON.stringify(model.requests.at(-1).messages), /data:image\/png;base64,iVBOR/);
});

// Two characters that no font has would both be drawn as the same box.
const PLACES = {
  text: (word) => `${word}\n`,
  'chart title': (word) => chart({ title: word }),
  category: (word) => chart({ categories: [word, 'b'] }),
  legend: (word) => chart({ series: [word, 'y'].map((name) => ({ name, values: [1, 2] })) }),
};

for (const format of ['docx', 'pptx']) {
  test(`Chinese is not drawn as boxes anywhere in a ${format} file`, async (t) => {
    const app = await start(t);
    const folder = await app.openNew();
    for (const [place, markdown] of Object.entries(PLACES)) {
      const checksums = [];
      for (const word of ['销售', '利润']) {
        folder.write('a.md', `## Sales\n\n${markdown(word)}`);
        await app.sh(`office convert a.md a.${format}; office render a.${format} a.png`);
        checksums.push((await look(app.page, folder.bytes('a.png'))).checksum);
      }
      assert.notEqual(checksums[0], checksums[1], `in the ${place}`);
    }
  });
}

test('Chinese in a cell or its chart is not drawn as boxes, and its font is fetched only then', async (t) => {
  const app = await start(t);
  const folder = await app.openNew();
  const drawn = async (word) => {
    await app.sh(`printf 'Item\\n${word}\\n' > a.csv; office convert a.csv a.xlsx; office render a.xlsx a.png`);
    return (await look(app.page, folder.bytes('a.png'))).checksum;
  };
  const fetched = (font) => [...app.site.sent.keys()].some((path) => path.includes(font));
  assert.equal(await drawn('Tea'), await drawn('Tea'));
  assert(fetched('Carlito') && !fetched('NotoSansSC'));
  assert.notEqual(await drawn('销售'), await drawn('利润'));

  const titled = async (title) => {
    const rows = [['Item', 'Units'], ['Tea', 2]];
    folder.write('ops.json', JSON.stringify([{ op: 'set', range: 'S!A1', rows }, { op: 'chart', type: 'column', data: 'S!A1:B2', at: 'S!D1', title }]));
    await app.sh('rm -f b.xlsx; office edit b.xlsx ops.json; office render b.xlsx b.png');
    return (await look(app.page, folder.bytes('b.png'))).checksum;
  };
  assert.notEqual(await titled('销售'), await titled('利润'));
});

test('the label of a column that nearly fills the plot is drawn', async (t) => {
  const app = await start(t);
  const folder = await app.openNew();
  const checksums = [];
  for (const format of ['[>14]"A";0', '[>14]"B";0']) {
    folder.write('a.md', chart({ format, labels: true, title: 'Sales', series: ['x', 'y'].map((name) => ({ name, values: [12, 15] })) }));
    await app.sh('office convert a.md a.docx; office render a.docx a.png');
    checksums.push((await look(app.page, folder.bytes('a.png'))).checksum);
  }
  assert.notEqual(checksums[0], checksums[1]);
});

test('several pages of a PDF are drawn with the same options', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'a.md': ['One', 'Two', 'Three'].join('\n\n<!-- pagebreak -->\n\n') });
  await app.sh('office convert a.md a.pdf; office render a.pdf p.png --pages 2-');
  assert.deepEqual([1, 2, 3].map((number) => folder.has(`p-${number}.png`)), [false, true, true]);
});
