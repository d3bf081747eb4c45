// The wire formats, keys and the data notice.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FORMATS, KEY, serve, useApp } from '../support/index.mjs';

const start = useApp();
const PATHS = { 'openai-chat': '/v1/chat/completions', 'openai-responses': '/v1/responses', anthropic: '/v1/messages' };
const call = (name, args) => ({ name, arguments: JSON.stringify(args) });

/** A provider that wants a key and accepts none. `seen` holds the headers of each request. */
async function serveRefusal(app) {
  const seen = [];
  const server = await serve((request, response) => {
    const cors = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };
    if (request.method === 'OPTIONS') return response.writeHead(204, cors).end();
    seen.push(request.headers);
    response.writeHead(401, cors).end(JSON.stringify({ error: { message: 'Unauthorized' } }));
  });
  return app.own({ ...server, seen });
}

// Runs in the page.
async function lastingStorage() {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const found = [{ ...localStorage }, document.cookie];
  for (const { name } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      found.push(await result(database.transaction(store).objectStore(store).getAll()));
    }
    database.close();
  }
  const entries = [await navigator.storage.getDirectory()];
  for (const entry of entries) {
    if (entry.kind === 'directory') entries.push(...(await Array.fromAsync(entry.values())));
    else found.push(await (await entry.getFile()).text());
  }
  const isBytes = (value) => ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
  return JSON.stringify(found, (_, value) => (isBytes(value) ? new TextDecoder().decode(value) : value));
}

for (const format of FORMATS) {
  test(`${format}: two calls in one reply both run, and their results go back`, async (t) => {
    const app = await start(t);
    const folder = await app.openNew({ 'in.txt': 'naïve 数据 📈\n' });
    const content = 'a "quoted" \\ line\n日本語 📊\n';
    const toolCalls = [call('read', { path: 'in.txt' }), call('write', { path: 'out.txt', content })];
    const model = await app.connect([{ toolCalls, reasoning: 'Thinking it over.' }, 'Voilà 完成 🎉'], format);
    const { status, text } = await app.ask('Work.');
    assert.deepEqual([status, text], ['done', 'Voilà 完成 🎉']);
    assert.equal(folder.read('out.txt'), content);
    assert.equal(model.toolResults().length, 2);
    assert.match(model.toolResults()[0], /naïve 数据 📈/);
    assert.deepEqual(new Set(model.journal().map(({ path }) => path)), new Set([PATHS[format]]));
  });

  test(`${format}: a call in a reply that hit the token limit never runs`, async (t) => {
    const app = await start(t);
    const folder = await app.openNew();
    const cut = { toolCalls: [call('write', { path: 'half.txt', content: 'the first ha' })], finishReason: 'length' };
    const model = await app.connect([cut, 'Finished.'], format);
    await app.ask('Write it.');
    assert(model.requests.length > 0);
    assert.deepEqual(folder.contents(), {});
  });

  test(`${format}: the key goes in its header, and a refusal names it as the cause`, async (t) => {
    const app = await start(t);
    await app.openNew();
    const provider = await serveRefusal(app);
    await app.configure({ model: { format, baseUrl: provider.url, name: 'any', key: KEY } });
    const { status, text } = await app.ask('Hi.');
    assert.notEqual(status, 'done');
    assert.match(text, /key/i);
    const [header, value] = format === 'anthropic' ? ['x-api-key', KEY] : ['authorization', `Bearer ${KEY}`];
    assert.equal(provider.seen[0][header], value);
    assert.equal(provider.seen[0].referer, undefined);
  });
}

test('a busy provider is tried again', async (t) => {
  const app = await start(t);
  await app.openNew();
  await app.connect([429, 500, 'Recovered.']);
  assert.equal((await app.ask('Hi.')).text, 'Recovered.');
});

test('a model that sees images gets one that it reads', async (t) => {
  const app = await start(t);
  const png = await app.page.screenshot({ clip: { x: 0, y: 0, width: 16, height: 16 } });
  await app.openNew({ 'chart.png': png });
  const model = await app.connect([['read', { path: 'chart.png' }], 'Finished.']);
  await app.ask('Look at the chart.');
  assert(JSON.stringify(model.requests[1].messages).includes(png.toString('base64')));
});

test('nothing is sent before the data notice is accepted', async (t) => {
  const app = await start(t, { acceptNotice: false });
  await app.openNew();
  const model = await app.connect(['Hello.']);
  const refused = await app.ask('Too early.').catch(() => ({ status: 'failed' }));
  assert.notEqual(refused.status, 'done');
  assert.deepEqual(model.journal(), []);
  await app.configure({ dataNoticeAccepted: true });
  assert.equal((await app.ask('Now.')).text, 'Hello.');
});

test('a key outlasts a reload but is in no lasting storage, unless it is to be remembered', async (t) => {
  const app = await start(t);
  await app.openNew();
  await app.connect([['write', { path: 'a.txt', content: 'a' }], 'Finished.']);
  await app.ask('A prompt that is stored.');
  await app.load();
  assert((await app.page.evaluate(() => JSON.stringify(sessionStorage))).includes(KEY));
  const stored = await app.page.evaluate(lastingStorage);
  assert(stored.includes('A prompt that is stored.') && !stored.includes(KEY));
  await app.configure({ rememberKeys: true });
  assert((await app.page.evaluate(lastingStorage)).includes(KEY));
  await app.configure({ rememberKeys: false });
  assert(!(await app.page.evaluate(lastingStorage)).includes(KEY));
});

test('a new tab has no key, so its run pauses and asks for one', async (t) => {
  const app = await start(t);
  const provider = await serveRefusal(app);
  await app.configure({ model: { format: 'openai-chat', baseUrl: provider.url, name: 'any', key: KEY } });
  const second = await app.secondTab();
  await second.openNew();
  const { status, text } = await second.ask('Hi.');
  assert.equal(status, 'paused');
  assert.match(text, /key/i);
  assert(!JSON.stringify(provider.seen).includes(KEY));
});

test('a key is not carried over to another provider', async (t) => {
  const app = await start(t);
  await app.openNew();
  await app.connect(['Hello.']);
  const other = await serveRefusal(app);
  await app.configure({ model: { format: 'openai-chat', baseUrl: other.url, name: 'any' } });
  await app.ask('Hi.');
  assert(other.seen.length > 0 && !JSON.stringify(other.seen).includes(KEY));
});
