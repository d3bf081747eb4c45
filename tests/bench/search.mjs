// `rg` over a granted folder of 5,000 files, twice, beside plain JavaScript that reads the same files.
import assert from 'node:assert/strict';
import { Folder, grantFolder } from '../support/index.mjs';
import { smallFiles } from './workloads.mjs';

const FILES = 5000;

/**
 * Milliseconds for each of the three.
 * @param {import('../support/index.mjs').App} app
 */
export async function measureSearch(app) {
  const files = smallFiles(FILES, (n) => `dir${n % 100}/${n}.txt`);
  await app.openNew(files, 'review');
  await app.sh('true');
  const handle = await grantFolder(app.page, new Folder(files).root);
  /** @param {() => Promise<string | number>} search */
  const timed = async (search) => {
    const started = performance.now();
    assert.equal(Number(await search()), FILES / 100);
    return performance.now() - started;
  };
  const rg = () => app.sh('rg -l needle | wc -l');
  return { first: await timed(rg), repeat: await timed(rg), plain: await timed(() => handle.evaluate(readAll)) };
}

/** @param {FileSystemDirectoryHandle} root */
async function readAll(root) {
  /** @type {FileSystemFileHandle[]} */
  const unread = [];
  /** @param {FileSystemDirectoryHandle} dir */
  const list = async (dir) => {
    for await (const entry of dir.values()) await (entry.kind === 'file' ? unread.push(entry) : list(entry));
  };
  await list(root);
  let found = 0;
  const reader = async () => {
    for (let next = unread.pop(); next; next = unread.pop()) {
      if ((await (await next.getFile()).text()).includes('needle')) found += 1;
    }
  };
  await Promise.all(Array.from({ length: 32 }, reader));
  return found;
}
