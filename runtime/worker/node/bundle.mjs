// node runtime/worker/node/bundle.mjs FOLDER: writes each service of runtime/node/borrowed there as one module for
// the browser. Prints the bundled npm packages.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const { metafile } = await build({
  absWorkingDir: fileURLToPath(new URL('../../node/borrowed', import.meta.url)),
  entryPoints: ['./*.js'],
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  metafile: true,
  format: 'esm',
  platform: 'browser',
  // A service reaches for these only outside the browser.
  external: ['node:*'],
  logLevel: 'warning',
});

const packages = Object.keys(metafile.inputs).map((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1]);
for (const name of new Set(packages.sort())) if (name) console.log(name);
