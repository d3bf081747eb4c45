// Computation beside quickjs-emscripten in the same browser, and starting and printing beside the real Node.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { App, launch, serve } from '../support/index.mjs';
import { serveSite } from '../support/site.mjs';

/** @import { BrowserContext } from 'playwright-core' */

const ROUNDS = 5;
const STARTS = 21;
const PRINTING = 'for (let n = 0; n < 100000; n++) console.log("line", n)';

/** Each is run from its source text, and gives a number by which the two engines are compared. */
const COMPUTATIONS = {
  calls() {
    /** @type {(n: number) => number} */
    const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
    return fibonacci(32);
  },
  arithmetic() {
    const isComposite = new Uint8Array(3e6);
    let sum = 0;
    for (let n = 2; n < isComposite.length; n++) {
      if (isComposite[n]) continue;
      sum += Math.sqrt(n);
      for (let multiple = n * 2; multiple < isComposite.length; multiple += n) isComposite[multiple] = 1;
    }
    return Math.round(sum);
  },
  objects() {
    const rows = Array.from({ length: 1e5 }, (_, id) => ({ id, shop: `shop ${id % 977}`, price: (id * 7919) % 1009 }));
    const totals = new Map();
    for (const { shop, price } of rows.sort((a, b) => a.price - b.price))
      totals.set(shop, (totals.get(shop) ?? 0) + price);
    return JSON.parse(JSON.stringify(rows)).length + totals.get('shop 5');
  },
  strings() {
    let text = '';
    for (let n = 0; n < 1e5; n++) text += `word${n % 313} `;
    return text
      .replace(/\d+/g, (digits) => digits + digits)
      .split(' ')
      .map((word) => word.toUpperCase())
      .join().length;
  },
};

/**
 * The rows of the report: a job, Deskhand's time, the other's, and their ratio beside its target.
 * @param {Parameters<typeof serveSite>[0]} files
 */
export async function measureNode(files) {
  const [browser, site] = [await launch(), await serveSite(files)];
  try {
    const app = new App(await browser.newPage(), site);
    await app.load();
    await app.configure({ dataNoticeAccepted: true });
    await app.openNew({}, 'review');
    const first = await timeIn(app, 'node -e 1');
    const rows = [
      ['The first `node -e 1`, with loading it', `${Math.round(first)} ms`, '-', '-'],
      row(
        'A warm `node -e 1`, beside the real Node',
        await pairs(
          STARTS,
          () => timeIn(app, 'node -e 1'),
          () => timeReal('1'),
        ),
        2,
      ),
      row(
        '100,000 lines into a pipe, beside the real Node',
        await pairs(
          ROUNDS,
          () => timeIn(app, `node -e '${PRINTING}' | wc -l`),
          () => timeReal(PRINTING),
        ),
      ),
    ];
    const evaluate = await loadOtherQuickJs(browser, app);
    for (const [name, computation] of Object.entries(COMPUTATIONS)) {
      const source = `{ const from = Date.now(); JSON.stringify([(function ${computation})(), Date.now() - from]) }`;
      const wanted = computation();
      const timeOf = (/** @type {string} */ json) => (assert.equal(JSON.parse(json)[0], wanted), JSON.parse(json)[1]);
      const ours = async () => timeOf(await app.sh(`node -p "$(cat <<'END'\n${source}\nEND\n)"`));
      rows.push(
        row(
          `Computing with ${name}, beside quickjs-emscripten`,
          await pairs(ROUNDS, ours, async () => timeOf(await evaluate(source))),
          1.3,
        ),
      );
    }
    await app.close();
    return rows;
  } finally {
    site.close();
    await browser.close();
  }
}

/** @param {BrowserContext} browser @param {App} app */
async function loadOtherQuickJs(browser, app) {
  const contents = `import { newQuickJSWASMModuleFromVariant as load } from 'quickjs-emscripten-core';
    import variant from '@jitl/quickjs-singlefile-browser-release-sync';
    export const quickJs = await load(variant);`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, format: 'esm' });
  const server = await serve((request, response) => {
    const isScript = request.url === '/quickjs.js';
    response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' });
    response.end(isScript ? outputFiles[0].text : '');
  });
  const page = await browser.newPage();
  await page.goto(app.own(server).url);
  return (/** @type {string} */ source) =>
    page.evaluate(async ([url, source]) => (await import(url)).quickJs.evalCode(source), ['/quickjs.js', source]);
}

/** @param {App} app @param {string} script */
async function timeIn(app, script) {
  const { ms, exitCode } = await app.page.evaluate(async (script) => {
    const from = performance.now();
    return { ...(await window.deskhand.exec(script)), ms: performance.now() - from };
  }, script);
  assert.equal(exitCode, 0);
  return ms;
}

/** @param {string} code */
function timeReal(code) {
  const from = performance.now();
  execFileSync(process.execPath, ['-e', code], { maxBuffer: Infinity });
  return performance.now() - from;
}

/**
 * The median time of each. They take turns, so that a busy moment slows both.
 * @param {number} rounds
 * @param {(() => number | Promise<number>)[]} jobs
 */
async function pairs(rounds, ...jobs) {
  const times = jobs.map(() => /** @type {number[]} */ ([]));
  for (let count = 0; count < rounds; count += 1) {
    for (const [index, job] of jobs.entries()) times[index].push(await job());
  }
  return times.map((all) => all.sort((a, b) => a - b)[rounds >> 1]);
}

/** @param {string} job @param {number[]} times @param {number} [target] */
function row(job, [ours, theirs], target) {
  const ratio = `${(ours / theirs).toFixed(2)}${target ? ` (at most ${target})` : ''}`;
  return [job, `${Math.round(ours)} ms`, `${Math.round(theirs)} ms`, ratio];
}
