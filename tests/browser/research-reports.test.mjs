// Citations in real report files: checked, and marked in the file where they fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useApp } from '../support/index.mjs';

const start = useApp();
const NOTES = { 'notes.md': 'In 2025 the harbour handled 48,300 containers. It has 14 berths. Revenue was €86.4 million.' };
const REPORT = `# Harbour

## Findings

In 2025 the harbour handled **48,300** containers [1]. The harbour has 19 berths [1].

该港2025年处理了4.83万个集装箱[1]。

| Measure | Value |
|---|---|
| Revenue | €86.4m [1] |
`;

async function report(t, script, file) {
  const app = await start(t);
  await app.openNew(NOTES);
  await app.connect([
    ['web_read', { urls: ['notes.md'] }],
    ['write', { path: '/tmp/r.md', content: REPORT }],
    ['bash', { script }],
    'Finished.',
  ]);
  const { evidence } = await app.ask('Report on notes.md.');
  const claims = (holding) => evidence.filter(({ holds }) => holds === holding).map(({ claim }) => claim);
  assert.deepEqual(claims(false), [`[1] in ${file} is unverified: The harbour has 19 berths.`]);
  assert.match(claims(true).join('\n'), /2 citations have their figures.*\n1 citation has its figures.* not compared/);
  const text = await app.sh(file.endsWith('.md') ? `cat ${file}` : `office read ${file}`);
  assert.match(text, /19 berths.{0,20}unverified/s);
  assert.doesNotMatch(text, /containers.{0,12}unverified/);
}

for (const file of ['r.docx', 'r.pdf', 'r.pptx', 'r.md']) {
  test(`a wrong figure is marked in ${file}`, (t) => report(t, `office convert /tmp/r.md ${file}`, file));
}

for (const [file, form] of [['r.docx', 'footnotes'], ['r.pptx', 'bibliography']]) {
  const edit = `office edit ${file} '[{"op": "replace", "find": "Findings", "with": "Results"}]'`;
  test(`and in ${file} after an edit`, (t) => report(t, `office convert /tmp/r.md ${file} --cite ${form} && ${edit}`, file));
}
