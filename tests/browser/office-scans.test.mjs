// Scanned pages, and the progress of a long job. The scripted model proves what is sent, not that a model can read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FORMATS, serve, SIDE_REPLY, useApp } from '../support/index.mjs';
import { transcript } from '../ui/page.mjs';

const start = useApp();

const PICTURE = 'q 200 0 0 200 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 00ff> EI Q';
const SCAN = `%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 3/Kids[3 0 R 4 0 R 5 0 R]/MediaBox[0 0 200 200]>> endobj
${[3, 4, 5].map((id) => `${id} 0 obj <</Type/Page/Parent 2 0 R/Contents 6 0 R>> endobj`).join('\n')}
6 0 obj <</Length ${PICTURE.length}>> stream\n${PICTURE}\nendstream endobj
trailer <</Root 1 0 R/Size 7>>
%%EOF`;

test('scanned pages go to the model only after the user agrees to the cost, and only once', async (t) => {
  const app = await start(t);
  await app.openNew({ 'scan.pdf': SCAN }, 'read-only');
  const model = await app.connect(['unused']);
  assert.match(await app.use('read', { path: 'scan.pdf' }), /again with `transcribe`/);

  const declined = app.tool('read', { path: 'scan.pdf', transcribe: 'all' });
  assert.match(await app.approvalCard.textContent(), /these 3 scanned pages.*about 9 thousand tokens.*scan\.pdf: 1, 2, 3/s);
  await app.answerCard('deny');
  assert.deepEqual([(await declined).status, model.sideRequests], ['denied', []]);

  const agreed = app.use('read', { path: 'scan.pdf', transcribe: '2-' });
  await app.answerCard('allow');
  const text = await agreed;
  assert.match(text, new RegExp(`## Page 1\n\n.*is a scan.*\n\n## Page 2\n\n.*may have misread.*\n\n${SIDE_REPLY}\n\n## Page 3`));
  assert.equal(await app.use('read', { path: 'scan.pdf', transcribe: '3' }), text);
  assert.equal(model.sideRequests.length, 2);
});

for (const format of FORMATS) {
  test(`a model that refuses the picture is not asked to guess (${format})`, async (t) => {
    const app = await start(t);
    await app.openNew({ 'scan.pdf': SCAN });
    const bodies = [];
    const blind = await serve(async (request, response) => {
      const headers = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };
      if (request.method === 'POST') bodies.push((await request.toArray()).join(''));
      response.writeHead(request.method === 'POST' ? 400 : 204, headers).end('{"error":{"message":"No image input"}}');
    });
    await app.configure({ model: { format, baseUrl: app.own(blind).url, name: 'blind' } });
    const reading = app.tool('read', { path: 'scan.pdf', transcribe: 'all' });
    await app.answerCard('allow');
    assert.match((await reading).text, /Page 1 could not be transcribed: .*No image input/);
    assert.deepEqual(bodies.map((body) => body.includes('iVBORw0KGgo')), [true]);
  });
}

test('a long job says what it is working on, and Stop leaves no half-written file', async (t) => {
  const app = await start(t);
  const rows = Array.from({ length: 50_000 }, (_, n) => `${n},name ${n},${n / 4}\n`).join('');
  const folder = await app.openNew({ 'big.csv': `id,name,amount\n${rows}` });
  const script = 'while :; do office convert big.csv big.xlsx; done';
  await app.connect([['bash', { script }]]);
  const running = app.ask('Convert it.');
  await transcript(app.page).getByText('Working on big.csv').waitFor();
  await app.stop();
  assert.equal((await running).status, 'stopped');
  if ('big.xlsx' in folder.contents()) await app.sh('office check big.xlsx');
});
