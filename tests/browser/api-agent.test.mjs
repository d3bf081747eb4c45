// The loop: Stop, queued messages, limits, approvals and the evidence check.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useApp } from '../support/index.mjs';

const start = useApp();
const SALES = { 'sales.csv': 'region,amount\nNorth,1200.5\nSouth,34\nNorth,7\n' };
const never = () => new Promise(() => {});
const sent = (request) => JSON.stringify(request.messages);
const failedClaims = ({ evidence }) => evidence.filter(({ holds }) => !holds).map(({ claim }) => claim);

test('the fixed prompt is at most 12,000 characters, holds no file, and stays the same', async (t) => {
  const app = await start(t);
  await app.openNew(SALES);
  const model = await app.connect([['write', { path: 'a.txt', content: 'a' }], 'Finished.']);
  await app.ask('Hi.');
  await app.ask('Again.');
  const [first, ...later] = model.requests;
  const { length } = JSON.stringify([first.messages, first.tools]);
  t.diagnostic(`${length} characters`);
  assert(length <= 12_000, `${length} characters`);
  assert(!sent(first).includes('1200.5'));
  assert.equal(later.length, 2);
  for (const request of later) {
    assert.deepEqual(request.tools, first.tools);
    assert.deepEqual(request.messages.slice(0, first.messages.length), first.messages);
  }
});

test('AGENTS.md reaches the model only once the user has agreed', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'AGENTS.md': 'Always sign off as Marlowe.' });
  const model = await app.connect(['Hello.']);
  await app.ask('Hi.');
  await app.configure({ useAgentsFile: true });
  await app.open(folder);
  await app.ask('Hi.');
  assert.deepEqual(
    model.requests.map((request) => sent(request).includes('Marlowe')),
    [false, true],
  );
});

test('Stop ends a run that waits on the model, and keeps its work', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({}, 'review');
  const model = await app.connect([['write', { path: 'part.txt', content: 'part' }], never, 'Carried on.']);
  const asking = app.ask('Work.');
  await until(() => model.requests.length === 2);
  await app.stop();
  assert.equal((await asking).status, 'stopped');
  await app.apply();
  assert.deepEqual(folder.contents(), { 'part.txt': 'part' });
  assert.equal((await app.ask('Go on.')).text, 'Carried on.');
});

test('Stop ends a runaway command, and the next request has a result for it', async (t) => {
  const app = await start(t);
  await app.openNew();
  await app.configure({ askBeforeCommands: true });
  const model = await app.connect([['bash', { script: "awk 'BEGIN { while (1) {} }'" }], 'Carried on.']);
  const asking = app.ask('Work.');
  // The card is how the test knows that the command is about to run.
  await app.answerCard('allow');
  await app.approvalCard.waitFor({ state: 'detached' });
  await app.stop();
  assert.equal((await asking).status, 'stopped');
  assert.equal(await app.sh('echo alive'), 'alive\n');
  assert.equal((await app.ask('Go on.')).status, 'done');
  assert.equal(model.toolResults().length, 1);
});

test('a message sent during a run reaches the model at its next step', async (t) => {
  const app = await start(t);
  await app.openNew(SALES);
  let queued;
  const interject = async () => {
    queued = app.ask('Use euros.');
    await app.page.getByText('Use euros.').waitFor();
    return ['read', { path: 'sales.csv' }];
  };
  const model = await app.connect([interject, 'Finished.']);
  assert.deepEqual(await app.ask('Total the sales.'), await queued);
  assert.deepEqual(
    model.requests.map((request) => sent(request).includes('Use euros.')),
    [false, true],
  );
});

test('a run pauses at the step limit', async (t) => {
  const app = await start(t);
  await app.openNew();
  await app.configure({ stepLimit: 4 });
  const model = await app.connect([({ messages }) => ['write', { path: `${messages.length}.txt`, content: 'x' }]]);
  assert.equal((await app.ask('Keep going.')).status, 'paused');
  assert.equal(model.requests.length, 4);
});

test('a run pauses after three identical failures', async (t) => {
  const app = await start(t);
  await app.openNew();
  const model = await app.connect([['read', { path: 'missing.txt' }]]);
  assert.equal((await app.ask('Read it.')).status, 'paused');
  assert.equal(model.requests.length, 3);
});

test('a command waits for its approval card, and runs only if allowed', async (t) => {
  const app = await start(t);
  const folder = await app.openNew();
  await app.configure({ askBeforeCommands: true });
  for (const [answer, status, contents] of [
    ['deny', 'denied', {}],
    ['allow', 'ok', { 'ran.txt': 'allow\n' }],
  ]) {
    const script = `echo ${answer} >> ran.txt`;
    const calling = app.tool('bash', { script });
    await app.approvalCard.getByText(script).waitFor();
    assert.deepEqual(folder.contents(), {});
    await app.answerCard(answer);
    assert.equal((await calling).status, status);
    assert.deepEqual(folder.contents(), contents);
  }
  assert.equal(await app.sh('echo the user needs no card'), 'the user needs no card\n');
});

test('Stop withdraws an approval card, and its command never runs', async (t) => {
  const app = await start(t);
  const folder = await app.openNew();
  await app.configure({ askBeforeCommands: true });
  await app.connect([['bash', { script: 'touch ran.txt' }]]);
  const asking = app.ask('Work.');
  await app.approvalCard.waitFor();
  await app.stop();
  assert.equal((await asking).status, 'stopped');
  await app.approvalCard.waitFor({ state: 'detached' });
  assert.equal(await app.sh('ls'), '');
  assert.deepEqual(folder.contents(), {});
});

test('a claim about a file that was never written goes back twice, then shows as unverified', async (t) => {
  const app = await start(t);
  await app.openNew(SALES);
  const model = await app.connect([['read', { path: 'sales.csv' }], 'I saved the totals in totals.xlsx.']);
  assert.match(failedClaims(await app.ask('Total the sales.')).join(), /totals\.xlsx/);
  assert.equal(model.requests.length, 4);
});

test('a model that makes good a false claim ends with evidence that holds', async (t) => {
  const app = await start(t);
  await app.openNew(SALES);
  const claim = 'I wrote notes.md.';
  await app.connect([claim, ['write', { path: 'notes.md', content: '# Notes\n' }], claim]);
  const answer = await app.ask('Write notes.');
  assert.deepEqual(failedClaims(answer), []);
  assert.match(answer.evidence[0].claim, /notes\.md/);
});

test('a workbook that does not open is not shown as made', async (t) => {
  const app = await start(t);
  await app.openNew(SALES);
  await app.connect([['bash', { script: 'cp sales.csv sales.xlsx' }], 'I wrote sales.xlsx.']);
  assert.match(failedClaims(await app.ask('Make a workbook.')).join(), /sales\.xlsx/);
});

test('a figure holds only if a tool gave it', async (t) => {
  const app = await start(t);
  await app.openNew(SALES);
  const total = ['bash', { script: "awk -F, '{ sum += $2 } END { print sum }' sales.csv" }];
  await app.connect([total, 'Sales come to 1,241.5.']);
  assert.deepEqual(failedClaims(await app.ask('Total the sales.')), []);
  await app.connect([total, 'Sales come to 1,421.5.']);
  assert.match(failedClaims(await app.ask('Check it.')).join(), /1,?421\.5/);
});

test('a message sent while a run is stopping gets a run of its own', async (t) => {
  const app = await start(t);
  await app.openNew();
  const model = await app.connect([['bash', { script: 'sleep 600' }], 'Second answer.']);
  const first = app.ask('First.');
  await until(() => model.requests.length === 1);
  const second = await app.page.evaluate(() => {
    window.deskhand.stop();
    return window.deskhand.ask('Second.');
  });
  assert.deepEqual([(await first).status, second.text], ['stopped', 'Second answer.']);
});
