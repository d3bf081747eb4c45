// A table of ten columns from CSV to XLSX and back: time and memory beside SheetJS, and how the time grows.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { App, launch } from '../support/index.mjs';
import { serveSite } from '../support/site.mjs';

/** @import { BrowserContext } from 'playwright-core' */
/** @typedef {Parameters<typeof serveSite>[0]} Site */
/** @typedef {{ ms: number, bytes: number }} Cost `bytes` is the peak of resident memory above its idle level. */

const ROUNDS = 3;
const [FEW, COMPARED, MANY] = [50_000, 100_000, 500_000];
const ROUND_TRIP = 'office convert in.csv book.xlsx && office convert book.xlsx out.csv';
const SAMPLE_MS = 20;

/**
 * The rows of the report: a job, Deskhand's figure, SheetJS's, and their ratio beside its target.
 * @param {Site} files
 */
export async function measureOffice(files) {
  const ours = await medianOf(() => deskhand(files, COMPARED));
  const theirs = await medianOf(async () => sheetJs(COMPARED));
  const [few, many] = [await medianOf(() => deskhand(files, FEW)), await medianOf(() => deskhand(files, MANY))];
  const time = (/** @type {Cost} */ { ms }) => `${Math.round(ms).toLocaleString('en')} ms`;
  const memory = (/** @type {Cost} */ { bytes }) => (bytes > 0 ? `${Math.round(bytes / 2 ** 20)} MiB` : '-');
  const share = ours.bytes > 0 ? (ours.bytes / theirs.bytes).toFixed(2) : '-';
  const rows = (/** @type {number} */ count) => `${count.toLocaleString('en')} rows`;
  return [
    [`${rows(COMPARED)}: time`, time(ours), time(theirs), `${(theirs.ms / ours.ms).toFixed(1)} (at least 3)`],
    [`${rows(COMPARED)}: peak memory above idle`, memory(ours), memory(theirs), `${share} (at most 0.5)`],
    [`${rows(FEW)}: time`, time(few), '-', '-'],
    [`${rows(MANY)}: time, and its ratio to that`, time(many), '-', `${(many.ms / few.ms).toFixed(1)} (at most 12)`],
  ];
}

/** @param {number} rows */
function table(rows) {
  const lines = Array.from({ length: rows }, (_, n) => {
    const amounts = [5, 23, 41, 59, 83, 97].map((factor) => ((n * factor) % 99_991) / 100);
    return [n + 1, `Shop ${n % 4000}`, `2026-${10 + (n % 3)}-${10 + (n % 19)}`, ...amounts, `Order note ${n}`];
  });
  return `Id,Shop,Day,A,B,C,D,E,F,Note\n${lines.join('\n')}\n`;
}

/** @param {() => Promise<Cost>} round */
async function medianOf(round) {
  /** @type {Cost[]} */
  const costs = [];
  for (let count = 0; count < ROUNDS; count += 1) costs.push(await round());
  const median = (/** @type {keyof Cost} */ key) => costs.map((cost) => cost[key]).sort((a, b) => a - b)[ROUNDS >> 1];
  return { ms: median('ms'), bytes: median('bytes') };
}

/**
 * @param {number} rows
 * @returns {Cost}
 */
function sheetJs(rows) {
  const script = fileURLToPath(new URL('office-sheetjs.mjs', import.meta.url));
  const { ms, bytes, lines } = JSON.parse(String(execFileSync(process.execPath, [script], { input: table(rows) })));
  assert.equal(lines, rows + 1);
  return { ms, bytes };
}

/**
 * Each round has a new browser, since a process keeps memory that it has once had.
 * @param {Site} files
 * @param {number} rows
 * @returns {Promise<Cost>}
 */
async function deskhand(files, rows) {
  const [browser, site] = [await launch(), await serveSite(files)];
  const app = new App(await browser.newPage(), site);
  app.own(site);
  try {
    await app.load();
    await app.configure({ dataNoticeAccepted: true });
    const csv = table(rows);
    const folder = await app.openNew({ 'in.csv': csv, 'warm/in.csv': table(1000) });
    await app.sh(`cd warm && ${ROUND_TRIP}`);
    const cost = await costOf(await processIds(browser), () => app.sh(ROUND_TRIP));
    assert(String(folder.bytes('out.csv')) === csv, 'the table changed on its way');
    return cost;
  } finally {
    await app.close().finally(() => browser.close());
  }
}

/** @param {BrowserContext} context */
async function processIds(context) {
  const devtools = await context.browser()?.newBrowserCDPSession();
  assert(devtools, 'Chromium gave no DevTools session');
  return (await devtools.send('SystemInfo.getProcessInfo')).processInfo.map(({ id }) => id);
}

/**
 * Memory is summed over all of the browser's processes. It is read from /proc, so it is 0 except on Linux.
 * @param {number[]} ids
 * @param {() => Promise<unknown>} job
 */
async function costOf(ids, job) {
  const resident = () => ids.reduce((sum, id) => sum + residentBytes(id), 0);
  const [idle, started] = [resident(), performance.now()];
  let peak = idle;
  const sampler = setInterval(() => (peak = Math.max(peak, resident())), SAMPLE_MS);
  await job().finally(() => clearInterval(sampler));
  return { ms: performance.now() - started, bytes: peak - idle };
}

/** @param {number} id */
function residentBytes(id) {
  const path = `/proc/${id}/status`;
  return existsSync(path) ? Number(/VmRSS:\s*(\d+)/.exec(readFileSync(path, 'utf8'))?.[1] ?? 0) * 1024 : 0;
}
