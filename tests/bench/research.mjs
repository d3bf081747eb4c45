// Slow pages read in one call of `web_read`, beside the same number read one call at a time.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { ExtensionApp, startBrowser } from '../support/extension.mjs';
import { serveSite } from '../support/site.mjs';

const PAGES = 20;
const DELAY_MS = 2000;
/** A browser keeps only six connections to a host, and real sources are on many. */
const SITES = 5;

/**
 * The row of the report: the time in one call, the time one at a time, and their ratio beside its target.
 * @param {Parameters<typeof serveSite>[0]} files
 */
export async function measureResearch(files) {
  const inside = await startBrowser([], {});
  const site = await serveSite(files);
  const app = new ExtensionApp(await inside.context().newPage(), site, inside);
  app.own(site);
  try {
    const servers = await Promise.all(Array.from({ length: SITES }, () => app.fixtures()));
    await app.store('local', 'settings', { version: 1, paired: site.url, trusted_sites: servers.map(({ url }) => url) });
    await app.load();
    await app.configure({ dataNoticeAccepted: true });
    /** @param {number} perCall */
    const time = async (perCall) => {
      await app.openNew();
      const urls = Array.from({ length: PAGES }, (_, index) => servers[index % SITES].add(() => slowPage(index)));
      const started = performance.now();
      let text = '';
      for (let at = 0; at < PAGES; at += perCall) text += await app.use('web_read', { urls: urls.slice(at, at + perCall) });
      const seconds = (performance.now() - started) / 1000;
      urls.forEach((_, index) => assert(text.includes(fact(index)), `page ${index} was not read: ${text.slice(0, 500)}`));
      return seconds;
    };
    // Otherwise whichever goes first would pay for starting the extension's worker.
    await app.openNew();
    await app.use('web_read', { urls: [servers[0].add(fact(0))] });
    const [together, apart] = [await time(PAGES), await time(1)];
    const name = `${PAGES} pages that each take ${DELAY_MS / 1000} s`;
    return [[name, `${together.toFixed(1)} s`, `${apart.toFixed(1)} s`, `${(apart / together).toFixed(1)} (at least 3)`]];
  } finally {
    await app.close().finally(() => app.context.close());
  }
}

/** @param {number} index */
function fact(index) {
  return `Harbour ${index} handled ${48_300 + index} containers.`;
}

/** @param {number} index */
async function slowPage(index) {
  await sleep(DELAY_MS);
  return `<title>Harbour ${index}</title><article><p>${fact(index)}</p><p>${'It serves the islands all year. '.repeat(12)}</p></article>`;
}
