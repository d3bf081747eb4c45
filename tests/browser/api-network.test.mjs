// curl and wget, against servers that each test starts.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve, useApp } from '../support/index.mjs';

const start = useApp();
const DATA = randomBytes(200_000);
const OPEN = new Headers({
  'access-control-allow-origin': '*',
  'access-control-allow-headers': '*, authorization',
  'access-control-allow-methods': '*',
});

/** Echoes each request as JSON. `/closed` sends no CORS headers, and `/to?URL` redirects. */
async function site(app) {
  const requests = [];
  const server = await serve(async (request, response) => {
    const { method, url, headers } = request;
    const body = Buffer.concat(await request.toArray()).toString();
    if (!url.startsWith('/closed')) response.setHeaders(OPEN);
    if (method === 'OPTIONS') return void response.end();
    requests.push({ method, url, headers, body });
    if (url.startsWith('/to?')) return void response.writeHead(302, { location: url.slice(4) }).end();
    response.statusCode = url === '/missing' ? 404 : 200;
    response.end(url === '/data.bin' ? DATA : JSON.stringify({ method, url, body }));
  });
  return app.own({ ...server, requests });
}

async function allowed(app, running) {
  await app.answerCard('allow');
  return running;
}

test('nothing is sent until the user allows the site on a card with the whole address', async (t) => {
  const app = await start(t);
  await app.openNew();
  const { url, requests } = await site(app);
  const script = `curl -s '${url}/a?secret=${'x'.repeat(300)}end'`;
  const denied = app.tool('bash', { script });
  assert.match(await app.approvalCard.textContent(), /private network.*GET http:.*secret=x{300}end/);
  await app.answerCard('deny');
  assert.match((await denied).text, /did not allow/);
  assert.deepEqual(requests, []);

  // The time that the user takes does not count against the script.
  const slow = app.use('bash', { script: `${script} | jq -r .method`, timeout: 3 });
  await app.approvalCard.waitFor();
  await sleep(3500);
  assert.equal(await allowed(app, slow), 'GET');
  assert.equal(await app.use('bash', { script: `curl -s ${url}/b | jq -r .url` }), '/b');

  const sending = app.use('bash', { script: `curl -s -d a=1 ${url}` });
  assert.match(await app.approvalCard.textContent(), /cannot be taken back.*a=1/s);
  await allowed(app, sending);
});

test('the usual options make the requests that they should', async (t) => {
  const app = await start(t);
  const folder = await app.openNew({ 'note.txt': 'héllo\n' });
  const { url, requests } = await site(app);
  await app.page.context().addCookies([{ name: 'session', value: 'mine', url }]);
  await allowed(app, app.sh(`curl -fsSLO ${url}/data.bin; wget -q ${url}/data.bin; curl -s ${url}/data.bin | cat > piped`));
  for (const name of ['data.bin', 'data.bin.1', 'piped']) assert(DATA.equals(folder.bytes(name)), name);

  const sent = async (options) => (await app.sh(`curl -s ${options} ${url}/p`), requests.at(-1));
  assert.equal((await sent(`-G --data-urlencode 'q=a b&c' -d n=1`)).url, '/p?q=a+b%26c&n=1');
  const { method, body, headers } = await sent(`-X PUT -u ada:pw -H 'X-Key: 1' --json @note.txt`);
  assert.deepEqual(
    [method, body, headers['x-key'], headers['content-type'], headers.authorization, headers.cookie],
    ['PUT', 'héllo\n', '1', 'application/json', `Basic ${btoa('ada:pw')}`, undefined],
  );
  const form = await sent('-F who=Ada -F doc=@note.txt');
  const fields = await new Response(form.body, { headers: { 'content-type': form.headers['content-type'] } }).formData();
  assert.deepEqual([fields.get('who'), fields.get('doc').name, await fields.get('doc').text()], ['Ada', 'note.txt', 'héllo\n']);
  assert.equal(await app.sh(`curl -sf -o /dev/null -w '%{http_code}\\n' ${url}/missing; echo $?`), '404\n22\n');
});

test('a redirect to another site is asked about, and a refusal by CORS is explained', async (t) => {
  const app = await start(t);
  await app.openNew({ '.env': 'KEY=1' });
  const [first, second] = [await site(app), await site(app)];
  const moved = `${first.url}/to?${second.url}/there`;
  assert.match((await allowed(app, app.exec(`curl '${moved}'`))).stderr, /redirects.*Add -L/);
  assert.deepEqual(second.requests, []);
  const followed = app.sh(`curl -L '${moved}' | jq -r .url`);
  assert((await app.approvalCard.textContent()).includes(`${second.url}/there`));
  assert.equal(await allowed(app, followed), '/there\n');

  assert.match((await app.exec(`curl -s ${first.url}/closed`)).stderr, /\(CORS\)/);
  second.close();
  assert.match((await app.exec(`curl -s ${second.url}`)).stderr, /could not be reached/);
  assert.match((await app.tool('bash', { script: `curl -d @.env ${first.url}` })).text, /keeps this file private/);
});
