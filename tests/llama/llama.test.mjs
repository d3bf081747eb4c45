// The built app against a server that we did not write. It proves the wire formats, not the model's skill.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { FORMATS, KEY, useApp } from '../support/index.mjs';
import { serveLlama } from './server.mjs';

const start = useApp();
const llama = await serveLlama(KEY);
after(llama.close);

for (const format of FORMATS) {
  test(`llama-server streams an answer, calls a tool and takes its result, as ${format}`, async (t) => {
    const app = await start(t);
    const answers = [];
    app.page.on('response', (response) => {
      if (response.url().startsWith(llama.url)) answers.push(`${response.status()} ${response.headers()['content-type']}`);
    });
    await app.openNew({ 'note.txt': 'The door is green.' });
    // A tiny model that goes astray repeats itself, and each step takes seconds.
    await app.configure({ stepLimit: 4, model: { format, baseUrl: `${llama.url}/v1`, name: 'smollm2', key: KEY } });

    const answer = await app.ask('What is the capital of France?');
    assert.equal(answer.status, 'done', answer.text);
    assert.match(answer.text, /Paris/);

    // Only a call of `read`, and its result going back, can tell the model the colour.
    const report = await app.ask('Read note.txt');
    assert.equal(report.status, 'done', report.text);
    assert.match(report.text, /green/);

    assert.deepEqual([...new Set(answers)], ['200 text/event-stream']);
  });
}
