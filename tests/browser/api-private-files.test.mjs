// The contents of a private file never reach the model, whichever tool asks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp();
const SECRET = 'hunter2secret';
const FILES = {
  '.env': `TOKEN=${SECRET}\n`,
  'deploy/server.pem': `TOKEN ${SECRET}\n`,
  'open.txt': 'TOKEN goes in .env\n',
};

test('the user can read a private file, and the file tools cannot', async (t) => {
  const app = await start(t);
  const folder = await app.openNew(FILES);
  assert.equal(await app.sh('cat .env'), FILES['.env']);
  for (const [name, args] of [
    ['read', { path: '.env' }],
    ['read', { path: 'deploy/../.env', find: 'TOKEN' }],
    ['read', { path: 'deploy/server.pem' }],
    // Whether an edit matches would tell the model what the file holds.
    ['edit', { path: '.env', old: 'TOKEN=h', new: 'TOKEN=x' }],
  ]) {
    const { status, text } = await app.tool(name, args);
    assert.notEqual(status, 'ok', JSON.stringify(args));
    assert.match(text, /private/i);
  }
  const found = await app.use('read', { path: '.', find: 'TOKEN' });
  assert(found.includes('goes in .env') && !found.includes(SECRET), found);
  assert.deepEqual(folder.contents(), FILES);
});

test('no shell command shows a private file to the model', async (t) => {
  const app = await start(t);
  await app.openNew(FILES, 'review');
  // What the user has read may sit in a cache.
  await app.sh('cat .env deploy/server.pem');
  for (const script of [
    'cat .env',
    'echo "$(< .env)"',
    'source .env; echo $TOKEN',
    'grep -r TOKEN .',
    'awk 1 deploy/*',
    'cp .env /tmp/copy; cat /tmp/copy',
    'cp -r deploy copied; cat copied/*',
    'tar cf /tmp/all.tar .env; cat /tmp/all.tar',
    'office read .env; office convert .env env.xlsx; office read env.xlsx',
    'ln -s .env link; cat link',
    'mv .env renamed; cat renamed',
    'mv deploy /tmp/deploy; cat /tmp/deploy/*',
  ]) {
    const { text } = await app.tool('bash', { script });
    assert(text.includes('[stderr]') && !text.includes(SECRET), `${script}: ${text}`);
  }
});

test('a project’s own list covers a directory, even against a move, and can be emptied', async (t) => {
  const app = await start(t);
  await app.openNew({ 'hr/pay/june.csv': `name,pay\nAda,${SECRET}\n` }, 'review');
  await app.configure({ privateFiles: ['hr/pay/'] });
  const model = await app.connect([
    ['read', { path: 'hr/pay/june.csv' }],
    ['bash', { script: 'office read hr/pay/june.csv; mv hr people; cat people/pay/june.csv' }],
    'Finished.',
  ]);
  await app.ask('What does Ada earn? See @hr/pay/june.csv');
  assert.equal(model.toolResults().length, 2);
  assert(!JSON.stringify([model.requests, model.sideRequests]).includes(SECRET));
  await app.configure({ privateFiles: [] });
  assert.match(await app.use('read', { path: '.', find: 'Ada' }), new RegExp(SECRET));
});
