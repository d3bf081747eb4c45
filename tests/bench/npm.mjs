// A cold install beside the real npm from one loopback registry, and the same packages after a reload.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { App, Folder, launch } from '../support/index.mjs';
import { realNpm, serveRegistry } from '../support/registry.mjs';
import { serveSite } from '../support/site.mjs';

/** @import { BrowserContext } from 'playwright-core' */

const ROUNDS = 5;
const PACKAGES = 100;
const DIRECT = 10;
const VERSIONS = 10;
const PROJECT = { 'package.json': JSON.stringify({ dependencies: needs(0, DIRECT) }) };
const READ_EACH = 'cat node_modules/*/index.js | wc -l';

/**
 * The rows of the report: a job, Deskhand's time, the real npm's, and a ratio beside its target.
 * @param {Parameters<typeof serveSite>[0]} files
 */
export async function measureNpm(files) {
  const registry = await serveRegistry(Array.from({ length: PACKAGES }, (_, index) => releases(index)).flat());
  const browser = await launch();
  /** @type {Record<string, number>[]} */
  const rounds = [];
  try {
    while (rounds.length < ROUNDS) rounds.push(await round(browser, files, registry));
  } finally {
    registry.close();
    await browser.close();
  }
  const median = (/** @type {string} */ name) => rounds.map((times) => times[name]).sort((a, b) => a - b)[ROUNDS >> 1];
  const ms = (/** @type {string} */ name) => `${Math.round(median(name))} ms`;
  const [slower, faster] = [median('install') / median('real'), median('install') / median('restore')];
  return [
    [`A cold install of ${PACKAGES} packages`, ms('install'), ms('real'), `${slower.toFixed(2)} (at most 1.5)`],
    ['Reading each after a reload, and how much faster', ms('restore'), '-', `${faster.toFixed(1)} (at least 10)`],
    ['The reload itself, with loading the shell', ms('reload'), '-', '-'],
    ['The same reload before the install', ms('bare'), '-', '-'],
  ];
}

/**
 * @param {BrowserContext} browser
 * @param {Parameters<typeof serveSite>[0]} files
 * @param {{ url: string }} registry
 */
async function round(browser, files, registry) {
  const site = await serveSite(files);
  const app = new App(await browser.newPage(), site);
  app.own(site);
  try {
    await app.load();
    await app.configure({ dataNoticeAccepted: true, npmRegistry: registry.url });
    await app.openNew(PROJECT, 'review');
    await app.sh('true');
    const reload = () => app.load().then(() => app.sh('true'));
    const added = new RegExp(`added ${PACKAGES} packages`);
    return {
      bare: await timed(reload),
      install: await timed(() => app.sh('npm install'), added),
      reload: await timed(reload),
      restore: await timed(() => app.sh(READ_EACH), new RegExp(`^${PACKAGES}\n`)),
      real: await timed(() => realNpm(new Folder(PROJECT).root, registry, 'install'), added),
    };
  } finally {
    await app.close();
  }
}

/** @param {() => Promise<string>} job @param {RegExp} [prints] */
async function timed(job, prints = /^$/) {
  const from = performance.now();
  assert.match(await job(), prints);
  return performance.now() - from;
}

/**
 * Each needs two more, so the tree is four deep. Every tenth is large: in all, 2,900 files and 11 MB.
 * @param {number} index
 */
function releases(index) {
  const length = index % 10 ? 8 : 198;
  const modules = Array.from({ length }, (_, file) => [`lib/${file}.js`, source(`${index}/${file}`)]);
  const contents = { 'index.js': `module.exports = ${index};\n`, ...Object.fromEntries(modules) };
  return Array.from({ length: VERSIONS }, (_, minor) => ({
    name: `package-${index}`,
    version: `1.${minor}.0`,
    dependencies: needs(DIRECT + 2 * index, 2),
    contents: minor === VERSIONS - 1 ? contents : {},
  }));
}

/** @param {number} first @param {number} count */
function needs(first, count) {
  const indexes = Array.from({ length: count }, (_, offset) => first + offset).filter((index) => index < PACKAGES);
  return Object.fromEntries(indexes.map((index) => [`package-${index}`, '^1.0.0']));
}

/**
 * About 4 KB, with random names so that it does not compress to nothing.
 * @param {string} seed
 */
function source(seed) {
  const names = createHash('shake256', { outputLength: 540 }).update(seed).digest('hex').match(/.{18}/g) ?? [];
  return names.map((name) => `exports.f${name} = (value) => value ?? 'is not given';\n`).join('');
}
