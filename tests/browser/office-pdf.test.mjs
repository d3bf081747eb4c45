// The PDF files that `office` writes in the browser, judged by Poppler.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';
import { required } from '../support/programs.mjs';

const start = useApp();

const poppler = (tool, ...args) =>
  execFileSync(required('pdftotext').replace(/pdftotext(?=(\.exe)?$)/, tool), args, { maxBuffer: 1e8 });
const pages = (file) => String(poppler('pdftotext', '-layout', '-enc', 'UTF-8', file, '-')).split('\f').slice(0, -1);
const fontsSent = (app) => [...app.site.sent.keys()].flatMap((path) => path.match(/(\w+)-\w+\.ttf$/)?.[1] ?? []).sort();

const SENTENCES = [
  'Efficient offices cost €1.2 million',
  'Объём перевозок вырос',
  '这说明集装箱吞吐量持续增长',
  '這說明貨櫃吞吐量持續增長',
  '東京の港は混雑している',
  '부산항 물동량이 증가했다',
  'ท่าเรือน้ำลึกที่สำคัญที่สุดเพิ่มสินค้า',
  'ارتفعت حركة الملاحة في السنوات الأخيرة',
];

test('every script copies as written, plain and bold, from fonts that are fetched when needed', async (t) => {
  const app = await start(t);
  const all = SENTENCES.flatMap((sentence) => [sentence, `**${sentence}**`]).join('\n\n');
  const folder = await app.openNew({ 'plain.md': 'Plain', 'all.md': `${all}\n\n*a* ***b*** \`c\` **\`d\`** ☒ 🚀` });
  await app.sh('office convert plain.md plain.pdf');
  assert.deepEqual(fontsSent(app), ['NotoSans_400Regular']);

  await app.sh('office convert all.md all.pdf && office check all.pdf');
  for (const text of [pages(folder.path('all.pdf')).join(), await app.sh('office read all.pdf')]) {
    for (const sentence of SENTENCES) assert.equal(text.split(sentence).length - 1, 2, `${sentence} in ${text}`);
  }
  // The other families are the viewer's.
  assert.equal(fontsSent(app).length, [...app.site.files.keys()].filter((path) => /\/(Noto|IBM).*\.ttf$/.test(path)).length);
  assert(folder.bytes('all.pdf').length < 150_000, 'the fonts are not subset');
});

test('rare Chinese characters are drawn, and one that no font has is reported', async (t) => {
  const app = await start(t);
  const letters = ['一', '龘', '**龘**', '爨', '㐀', '𠮷', '\u{2a6a5}'];
  const folder = await app.openNew({ 'rare.md': letters.join('\n\n<!-- pagebreak -->\n\n') });
  const { stderr } = await app.exec('office convert rare.md rare.pdf');
  assert.match(stderr, /^no font has \S+ \(U\+2A6A5\);/);
  assert.match((await app.exec('office check rare.pdf')).stdout, /^rare.pdf: page 7: 1 character drawn as a box.*\n$/);

  const corner = ['-gray', '-r', '720', '-x', '660', '-y', '680', '-W', '160', '-H', '200', folder.path('rare.pdf')];
  const drawn = letters.map((_, index) => poppler('pdftoppm', '-f', `${index + 1}`, '-l', `${index + 1}`, ...corner));
  assert.equal(new Set(drawn.map((pixels) => pixels.toString('hex'))).size, letters.length, 'two look the same');
  const [stroke, dense, bold, ...rest] = drawn.map((pixels) => pixels.filter((level) => level < 128).length);
  assert(rest.every((ink) => ink > stroke) && dense > stroke * 4 && bold > dense * 1.1, `${[stroke, dense, bold, rest]}`);
});

test('a long report has true contents, repeated headers and no line that starts with a full stop', async (t) => {
  const app = await start(t);
  const rows = Array.from({ length: 70 }, (_, index) => `| Quay ${index} | ${index * 7} |\n`).join('');
  const prose = Array.from({ length: 60 }, (_, index) => `${'港'.repeat(1 + (index % 7))}，（口）。`).join('').repeat(3);
  const report = `# Review\n\n## Quays\n\n| Name | Units |\n|-|-|\n${rows}\n## Outlook\n\nSo[^a]\n\n${prose}\n\n[^a]: [Yearbook](https://example.org/a)`;
  const folder = await app.openNew({ 'report.md': report });
  const said = await app.sh('office convert report.md report.pdf --toc');
  const all = pages(folder.path('report.pdf'));
  assert.match(said, new RegExp(`: ${all.length} pages`));

  const outlook = all.findLastIndex((page) => page.includes('Outlook'));
  assert.match(all[0], new RegExp(`Outlook +${outlook + 1}\n`));
  assert.match(all[outlook], /So ?1\n[^]*1 +Yearbook/);
  assert.match(await app.sh('office inspect report.pdf'), new RegExp(`Outlook \\(page ${outlook + 1}\\)`));
  assert.match(String(poppler('pdfinfo', '-url', folder.path('report.pdf'))), /https:\/\/example.org\/a/);
  for (const page of all.filter((page) => /Quay \d/.test(page))) assert.match(page, /Name +Units\s+Quay \d/);
  assert.equal(all.join().match(/Quay \d+ +\d+/g).length, 70);
  assert.doesNotMatch(all.join('\n'), /^ *[，。）]|（$/m);
});

test("the skill's example makes a report, which can be looked at", async (t) => {
  const app = await start(t);
  const folder = await app.openNew();
  await app.sh(readFileSync(new URL('../../skills/pdf/SKILL.md', import.meta.url), 'utf8').split(/````(?:sh)?/)[1]);
  assert.match(pages(folder.path('report.pdf'))[0], /Units handled[^]*48,300[^]*North +30,100/);

  await app.sh('office render report.pdf page.png');
  const bluePixels = await app.page.evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    canvas.drawImage(picture, 0, 0);
    const pixels = new Uint32Array(canvas.getImageData(0, 0, picture.width, picture.height).data.buffer);
    return pixels.filter((pixel) => pixel === 0xff9b5c2b).length;
  }, [...folder.bytes('page.png')]);
  assert(bluePixels > 50_000, `the chart's columns cover ${bluePixels} pixels`);
});

test('a chart stays on the page of its heading, wherever that falls', async (t) => {
  const app = await start(t);
  const chart = '```chart\n{"type": "column", "categories": ["Quay"], "series": [{"name": "Ships", "values": [7]}]}\n```';
  const section = (lines) => `${'Filler\n\n'.repeat(lines)}## Traffic\n\nIt grew.\n\n${chart}\n\n<!-- pagebreak -->\n\n`;
  const folder = await app.openNew({ 'a.md': [10, 20, 24, 28].map(section).join('') });
  await app.sh('office convert a.md a.pdf');
  const all = pages(folder.path('a.pdf'));
  assert(all.length > 4, 'no chart met the end of a page');
  for (const page of all) assert.equal(page.includes('Traffic'), page.includes('Quay'), page);
});

const FORM = `%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]>>>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Annots[4 0 R]>> endobj
4 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(name)/Rect[20 40 280 60]>> endobj
trailer <</Root 1 0 R/Size 5>>
%%EOF`;

test('a filled field shows its text in a script that the form has no font for', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'form.pdf': FORM });
  await app.sh(`office edit form.pdf '{"op": "fill", "field": "name", "value": "Пётр 王"}' --out filled.pdf`);
  assert.match(pages(folder.path('filled.pdf'))[0], /Пётр 王/);
  assert.match(await app.sh('office read filled.pdf'), /- name: Пётр 王/);
  assert.equal(folder.read('form.pdf'), FORM);
});
