// Prints the site's sizes, and Deskhand's times beside those of its peers. Arguments choose the parts.
import assert from 'node:assert/strict';
import { cpus, loadavg } from 'node:os';
import { App, brotliSize, Folder, grantFolder, launch, nativeBash, programs } from '../support/index.mjs';
import { readSite, serveSite } from '../support/site.mjs';
import { measureNode } from './node.mjs';
import { measureNpm } from './npm.mjs';
import { measureOffice } from './office.mjs';
import { measurePages } from './pages.mjs';
import { measureResearch } from './research.mjs';
import { measureSearch } from './search.mjs';
import { WORKLOADS } from './workloads.mjs';

/** @import { BrowserContext } from 'playwright-core' */
/** @import { Workload } from './workloads.mjs' */
/** @typedef {Record<'deskhand' | 'bash' | 'direct', number[]>} Samples Milliseconds, one for each round. */

const ROUNDS = 3;

const files = readSite();
/** @type {Record<string, () => unknown>} */
const PARTS = {
  sizes: printSizes,
  files: () => inBrowser(printFileAccess),
  search: () => inBrowser(printSearch),
  office: async () => printTable(['Ten columns from CSV to XLSX and back', 'Deskhand', 'SheetJS', 'Ratio (target)'], await measureOffice(files)),
  node: async () => printTable(['JavaScript', 'Deskhand', 'The other', 'Ratio (target)'], await measureNode(files)),
  npm: async () => printTable(['Packages', 'Deskhand', 'The real npm', 'Ratio (target)'], await measureNpm(files)),
  pages: async () => printTable(['The default view of a page', 'Deskhand', 'Playwright', 'Ratio (target)'], await measurePages(files)),
  research: async () => printTable(['Reading slow pages', 'In one call', 'One at a time', 'Ratio (target)'], await measureResearch(files)),
};

const chosen = process.argv.slice(2);
assert(chosen.every((name) => name in PARTS), `The parts are ${Object.keys(PARTS).join(', ')}.`);
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0]}`);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
  console.log();
  await PARTS[name]();
}

/** @param {(browser: BrowserContext) => Promise<void>} print */
async function inBrowser(print) {
  const browser = await launch();
  try {
    console.log(`Chromium ${browser.browser()?.version()}: the median of ${ROUNDS} rounds, each with a new folder and empty storage.\n`);
    await print(browser);
  } finally {
    await browser.close();
  }
}

/** @param {BrowserContext} browser */
async function printFileAccess(browser) {
  printHeader('Job', 'Deskhand', 'Native Bash', 'File System Access');
  await measureStart(browser);
  for (const workload of WORKLOADS) await measure(browser, workload);
}

function printSizes() {
  printHeader('Part, with its scripts and data', 'Bytes', 'With Brotli');
  /** @type {Map<string, number[]>} */
  const parts = new Map();
  // Compressing the fonts would take minutes.
  for (const [path, bytes] of [...files].filter(([path]) => !path.endsWith('.ttf'))) {
    const part = /^\/assets\/(node-esbuild|viewer-ooxml|viewer-pdfjs|[a-z]+)-/.exec(path)?.[1];
    if (!part) continue;
    const [plain, compressed] = parts.get(part) ?? [0, 0];
    parts.set(part, [plain + bytes.length, compressed + brotliSize(bytes)]);
  }
  for (const [part, sizes] of [...parts].sort()) printRow(part, ...sizes.map(whole));
}

/** @param {BrowserContext} browser */
async function measureStart(browser) {
  const [cold, warm] = [noSamples(), noSamples()];
  await eachRound(browser, async (app) => {
    const folder = await app.openNew({}, 'review');
    for (const samples of [cold, warm]) {
      await timed(samples.deskhand, () => app.sh('true'));
      if (programs.bash) await timed(samples.bash, () => nativeBash('true', folder));
    }
  });
  printTimes('First command (Deskhand: with loading the shell)', cold);
  printTimes('Second command', warm);
}

/**
 * @param {BrowserContext} browser
 * @param {Workload} workload
 */
async function measure(browser, { name, files, script, direct, operations, apply }) {
  const samples = noSamples();
  await eachRound(browser, async (app) => {
    await app.openNew(files(), 'review');
    let printed = await app.sh(apply === 'only' ? script : 'true');
    await timed(samples.deskhand, async () => {
      if (apply !== 'only') printed = await app.sh(script);
      if (apply) await app.apply();
    });
    const handle = await grantFolder(app.page, new Folder(files()).root);
    assert.equal(Number(printed), await timed(samples.direct, () => handle.evaluate(direct)), name);
    if (programs.bash) {
      const folder = new Folder(files());
      assert.equal(printed, (await timed(samples.bash, () => nativeBash(script, folder))).stdout, name);
    }
  });
  printTimes(name, samples, operations);
}

/** @param {BrowserContext} browser */
async function printSearch(browser) {
  /** @type {Awaited<ReturnType<typeof measureSearch>>[]} */
  const rounds = [];
  await eachRound(browser, async (app) => void rounds.push(await measureSearch(app)));
  const [plain, first, repeat] = /** @type {const} */ (['plain', 'first', 'repeat']).map((name) =>
    median(rounds.map((round) => round[name])),
  );
  printHeader('Search 5,000 files', 'Time', 'Ratio (target)');
  printRow('Plain JavaScript, 32 at once', `${whole(plain)} ms`, '-');
  printRow('The first `rg`, and its ratio to that', `${whole(first)} ms`, `${(first / plain).toFixed(2)} (at most 1.5)`);
  printRow('A repeat, and how much faster it is', `${whole(repeat)} ms`, `${(first / repeat).toFixed(1)} (at least 10)`);
}

/**
 * @param {BrowserContext} browser
 * @param {(app: App) => Promise<void>} round
 */
async function eachRound(browser, round) {
  for (let count = 0; count < ROUNDS; count += 1) {
    const site = await serveSite(files);
    const app = new App(await browser.newPage(), site);
    app.own(site);
    try {
      await app.load();
      await app.configure({ dataNoticeAccepted: true });
      await round(app);
    } finally {
      await app.close();
    }
  }
}

/** @returns {Samples} */
function noSamples() {
  return { deskhand: [], bash: [], direct: [] };
}

/**
 * Runs `job` and adds its time to `times`.
 * @template T
 * @param {number[]} times
 * @param {() => T} job
 */
async function timed(times, job) {
  const started = performance.now();
  const result = await job();
  times.push(performance.now() - started);
  return result;
}

/**
 * @param {string} name
 * @param {Samples} samples
 * @param {number} [operations]
 */
function printTimes(name, { deskhand, bash, direct }, operations) {
  const cells = [deskhand, bash, direct].map((times) => {
    if (times.length === 0) return '-';
    const ms = median(times);
    return `${whole(ms)} ms${operations ? ` (${whole((operations * 1000) / ms)}/s)` : ''}`;
  });
  printRow(name, ...cells);
}

/** @param {number[]} times */
function median(times) {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
}

/**
 * @param {string[]} titles
 * @param {string[][]} rows
 */
function printTable(titles, rows) {
  printHeader(...titles);
  for (const [first, ...rest] of rows) printRow(first, ...rest);
}

/** @param {string[]} titles */
function printHeader(...titles) {
  printRow(titles[0], ...titles.slice(1));
  printRow('---', ...titles.slice(1).map(() => '---:'));
}

/**
 * One row of a Markdown table.
 * @param {string} first
 * @param {string[]} rest
 */
function printRow(first, ...rest) {
  console.log(`| ${[first.padEnd(62), ...rest.map((cell) => cell.padStart(19))].join(' | ')} |`);
}

/** @param {number} number */
function whole(number) {
  return Math.round(number).toLocaleString('en');
}
