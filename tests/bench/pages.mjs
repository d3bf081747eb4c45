// The default view of long pages beside Playwright's snapshot for models: its size, and the time that it takes.
import assert from 'node:assert/strict';
import { ExtensionApp, startBrowser } from '../support/extension.mjs';
import { serveSite } from '../support/site.mjs';
import { LONG_PAGES } from './long-pages.mjs';

/** @typedef {{ characters: number, first: number, repeat: number }} Sample */

const ROUNDS = 5;

/**
 * The rows of the report: a measure, Deskhand's figure, Playwright's, and their ratio beside its target.
 * @param {Parameters<typeof serveSite>[0]} files
 */
export async function measurePages(files) {
  const inside = await startBrowser([], {});
  const site = await serveSite(files);
  const app = new ExtensionApp(await inside.context().newPage(), site, inside);
  app.own(site);
  try {
    await app.store('local', 'settings', { version: 1, paired: site.url });
    await app.load();
    await app.configure({ dataNoticeAccepted: true });
    await app.openNew();
    const fixtures = await app.fixtures();
    const rows = [];
    for (const [name, write] of Object.entries(LONG_PAGES)) {
      const rounds = [];
      while (rounds.length < ROUNDS) rounds.push(await round(app, fixtures.add(write()), rounds.length % 2 === 0));
      rows.push(...report(name, rounds));
    }
    return rows;
  } finally {
    await app.close().finally(() => app.context.close());
  }
}

/**
 * Each reads a page that has just loaded. They take turns to go first, since the first warms the browser's caches.
 * @param {ExtensionApp} app
 * @param {string} url
 * @param {boolean} isOursFirst
 */
async function round(app, url, isOursFirst) {
  await app.answering('task', app.use('page_open', { url }));
  const tab = await app.tab(url);
  const elements = await tab.evaluate(() => document.querySelectorAll('*').length);
  const heading = await tab.title();
  /** @param {() => Promise<string>} read @returns {Promise<Sample>} */
  const sample = async (read) => {
    // `page_open` has already read the page once.
    await tab.reload();
    const times = [performance.now()];
    const view = await read();
    times.push(performance.now());
    const again = await read();
    times.push(performance.now());
    assert(view.includes(heading), `the view lacks the page's heading: ${view.slice(0, 500)}`);
    return { characters: Math.max(view.length, again.length), first: times[1] - times[0], repeat: times[2] - times[1] };
  };
  const readOurs = () => sample(() => app.use('page_read', { mode: 'elements' }));
  const early = isOursFirst ? await readOurs() : undefined;
  const theirs = await sample(() => tab.ariaSnapshot({ mode: 'ai' }));
  const ours = early ?? (await readOurs());
  await tab.close();
  return { elements, ours, theirs };
}

/**
 * @param {string} name
 * @param {Awaited<ReturnType<typeof round>>[]} rounds
 */
function report(name, rounds) {
  const whole = (/** @type {number} */ number) => Math.round(number).toLocaleString('en');
  /** @param {string} title @param {keyof Sample} measure @param {string} unit @param {number} target */
  const row = (title, measure, unit, target) => {
    const [ours, theirs] = /** @type {const} */ (['ours', 'theirs']).map(
      (side) => rounds.map((round) => round[side][measure]).sort((a, b) => a - b)[ROUNDS >> 1],
    );
    return [title, whole(ours) + unit, whole(theirs) + unit, `${(ours / theirs).toFixed(2)} (at most ${target})`];
  };
  return [
    row(`${name}, ${whole(rounds[0].elements)} elements: characters`, 'characters', '', 0.25),
    row('The first read after a load', 'first', ' ms', 1),
    row('A repeat', 'repeat', ' ms', 1),
  ];
}
