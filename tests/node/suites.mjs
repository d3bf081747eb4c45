// node tests/node/suites.mjs [WORD]: runs the tests that real packages ship, and some heavier tools, with the real Node
// and in the built site, and compares the counts. It needs Bash, and the registry that npm is set to.
import { execSync, spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { App, Folder, launch, serve, serveSite } from '../support/index.mjs';

const TAPE = 'tape@5.9.0';
const TAP_COUNTS = /^# (tests|pass|fail|skipped) .*/gm;
const VITEST = 'vitest@3.2.4 vite@6.3.5';
const VITEST_COUNTS = /^ *(Test Files|Tests) .*/gm;
const TYPESCRIPT = 'typescript@5.9.3 @types/node@20.19.43';
const SOURCES = {
  'tsconfig.json':
    '{ "compilerOptions": { "strict": true, "module": "commonjs", "target": "es2022", "skipLibCheck": true } }',
  'sum.ts': 'export const sum = (a: number,b: number): number => a + b;\n',
};

/**
 * `shipped` is the package whose files are copied out of node_modules, where runners do not look.
 * @type {Record<string, { shipped?: string, files?: Record<string, string>, needs: string, run: string, counts: RegExp }>}
 */
const SUITES = {
  minimist: { shipped: '1.2.8', needs: TAPE, run: `tape 'test/**/*.js'`, counts: TAP_COUNTS },
  'secure-json-parse': { shipped: '4.0.0', needs: TAPE, run: `tape 'test/*.test.js'`, counts: TAP_COUNTS },
  'json-schema-traverse': {
    shipped: '1.0.0',
    needs: 'mocha@10.8.2',
    run: 'mocha spec',
    counts: /\d+ (passing|failing|pending)/g,
  },
  'process-warning': { shipped: '5.0.0', needs: '', run: 'node --test', counts: TAP_COUNTS },
  zod: {
    shipped: '3.25.76',
    needs: VITEST,
    run: 'vitest run src/v3',
    counts: VITEST_COUNTS,
  },
  tsc: {
    files: { ...SOURCES, 'wrong.ts': `import { sum } from './sum';\nsum(1, process.argv[2]);\n` },
    needs: TYPESCRIPT,
    run: 'tsc --noEmit',
    counts: /.*error TS\d+/g,
  },
  // What `tsc` suggests when TypeScript is a native program.
  'tsc-6': {
    files: { ...SOURCES, 'wrong.ts': `import { sum } from './sum';\nsum(1, '2');\n` },
    needs: 'typescript@7.1.2',
    run: 'npx -y -p typescript@6 tsc --noEmit',
    counts: /.*error TS\d+/g,
  },
  'happy-dom': {
    files: {
      'page.test.jsx': `import { render, screen } from '@testing-library/react';
        test.each(['Buy', 'Sell'])('%s', (name) => expect(render(<button>Buy</button>) && screen.getByText(name)).toMatchSnapshot());`,
      'vitest.config.mjs': `export default { esbuild: { jsx: 'automatic' }, test: { globals: true, environment: 'happy-dom' } };`,
    },
    needs: `${VITEST} happy-dom@21.0.4 react@19.3.1 react-dom@19.3.1 @testing-library/react@16.3.3`,
    run: 'vitest run',
    counts: VITEST_COUNTS,
  },
  prettier: { files: SOURCES, needs: 'prettier@3.10.3', run: 'prettier sum.ts', counts: /^export .+/gm },
  'ts-jest': {
    files: {
      ...SOURCES,
      'sum.test.ts': `import { sum } from './sum';\ntest.each([2, 3])('%i', (n) => expect(sum(1, 1)).toBe(n));`,
    },
    needs: `${TYPESCRIPT} jest@29.7.0 ts-jest@29.4.15 @types/jest@29.5.14`,
    run: 'jest --preset ts-jest',
    counts: /^Tests: .*/gm,
  },
};

/** The tests' browser reaches only this computer, so this passes its requests on to npm's registry. */
async function relayRegistry() {
  const upstream = execSync('npm config get registry', { encoding: 'utf8' }).trim().replace(/\/$/, '');
  const relay = await serve(async ({ url, headers: { accept = '*/*' } }, response) => {
    response.setHeader('access-control-allow-origin', '*');
    const reply = await fetch(upstream + url, { headers: { accept } }).catch(() => new Response('', { status: 502 }));
    const isArchive = url?.endsWith('.tgz');
    const body = isArchive
      ? Buffer.from(await reply.arrayBuffer())
      : (await reply.text()).replaceAll(upstream, relay.url);
    response.writeHead(reply.status).end(body);
  });
  return relay;
}

/** @param {string} script @param {string} cwd */
const runNatively = (script, cwd) =>
  text(spawn('bash', ['-c', script], { cwd, stdio: ['ignore', 'pipe', 'inherit'] }).stdout);

const [browser, site] = [await launch(), await serveSite()];
const app = new App(await browser.newPage(), site);
await app.load();
await app.configure({ dataNoticeAccepted: true, npmRegistry: app.own(await relayRegistry()).url });
for (const [name, { shipped, files, needs, run, counts }] of Object.entries(SUITES)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const project = { 'package.json': '{}', ...files };
  const install = `npm install --ignore-scripts ${needs} ${shipped ? `${name}@${shipped}` : ''} > /dev/null`;
  const copy = shipped ? `cp -r node_modules/${name} suite; cd suite;` : '';
  const script = `export NO_COLOR=1 PATH=$PWD/node_modules/.bin:$PATH; ${copy} ${run} 2>&1; echo "status $?"`;
  const summary = (/** @type {string} */ printed) =>
    [...(printed.match(counts) ?? []), printed.trimEnd().split('\n').at(-1)].join(', ').replace(/ +/g, ' ').trim();

  const real = await runNatively(`${install}; ${script}`, new Folder(project).root);
  await app.openNew(project, 'review');
  await app.sh(install);
  const from = performance.now();
  const { stdout } = await app.exec(script);
  const isSame = real.search(counts) >= 0 && summary(real) === summary(stdout);
  console.log(
    `${isSame ? 'same' : 'DIFFERENT'}: ${name} in ${Math.round((performance.now() - from) / 1000)} s: ${summary(stdout)}`,
  );
  if (isSame) continue;
  console.log(`The real Node: ${summary(real)}\n${stdout.slice(-6000)}`);
  process.exitCode = 1;
}
await app.close();
site.close();
await browser.close();
