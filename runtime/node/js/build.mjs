// node runtime/node/js/build.mjs OUT.json: compiles Node's built-ins into chunks, which the engine runs on first use.
// OUT.json maps a chunk's name to the source of `(function (module, require) {…})`. Prints the bundled npm packages.
import { readdirSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = dirname(fileURLToPath(import.meta.url));

/** The chunk that a file makes, if it makes one. @param {string} path */
function chunkOf(path) {
  const match = /^(?:modules\/(.+)|(internal\/.+))\.js$/.exec(relative(ROOT, path).replaceAll('\\', '/'));
  return match?.[1] ?? match?.[2];
}

/** @type {import('esbuild').Plugin} */
const otherChunksAreExternal = {
  name: 'chunks',
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ path, kind, resolveDir }) => {
      if (kind === 'entry-point') return undefined;
      if (path === '#host') return { path, external: true };
      // These ports would know nothing of this process and its encodings.
      if (path === 'process/' || path === 'string_decoder/') return { path: path.slice(0, -1), external: true };
      // readable-stream asks for it only where there is no global `AbortController`.
      if (path === 'abort-controller') return { path, external: true };
      if (isBuiltin(path)) return { path: path.replace(/^node:/, ''), external: true };
      const chunk = path.startsWith('.') && chunkOf(resolve(resolveDir, path));
      return chunk ? { path: chunk, external: true } : undefined;
    });
  },
};

/** Uses another chunk's exports as they are, where esbuild would copy every property. @param {string} code */
function importDirectly(code) {
  /** @type {Set<string>} */
  const defaults = new Set();
  return code
    .replace(/\b([\w$]+) = __toESM\((require\("([^"]+)"\))(?:, 1)?\)/g, (_, variable, call, chunk) => {
      if (!chunk.startsWith('internal/')) defaults.add(variable);
      return `${variable} = ${call}`;
    })
    .replace(/(?<![\w$])([\w$]+)\.default\b/g, (whole, variable) => (defaults.has(variable) ? variable : whole));
}

/** Drops the calls that give a function the name that it would have anyway. @param {string} code */
function dropNeedlessNaming(code) {
  const named = /^( *)((?:const |let |var )?([\w$]+)(?: =|:) )\/\* @__PURE__ \*\/ __name\(/.source;
  const arrow = String.raw`((?:async )?\((?:.*|.*\{\n(?:\1 .*\n)*\1\})), "\3"\)([;,]?)$`;
  const pattern = new RegExp(named + arrow, 'gm');
  let result = code.replace(/^ *__name\(([\w$]+), "\1"\);\n/gm, '');
  // Each pass reaches one level further into nested functions.
  for (let before = ''; before !== result;) [before, result] = [result, result.replace(pattern, '$1$2$4$5')];
  return result;
}

/** Drops those of esbuild's helpers, which open the code, that nothing calls now. @param {string} code */
function dropUnusedHelpers(code) {
  const end = code.search(/^\/\/ /m);
  let kept = code.slice(end);
  for (const helper of code
    .slice(0, end)
    .split(/^(?=var )/m)
    .reverse()) {
    const name = /^var (__\w+)/.exec(helper)?.[1];
    if (!name || new RegExp(`\\b${name}\\b`).test(kept)) kept = helper + kept;
  }
  return kept;
}

/** @param {string} name @param {string} code */
function wrap(name, code) {
  const exported = /^module\.exports = __toCommonJS\(([\w$]+)\);$/m.exec(code);
  let body = dropNeedlessNaming(importDirectly(code));
  if (exported && name.startsWith('internal/'))
    body = body.replace(exported[0], () => `module.exports = ${exported[1]};`);
  else if (exported) body = `${body.replace(exported[0], '')}module.exports = ${exported[1]}.default;\n`;
  return `(function (module, require) {'use strict';var exports = module.exports;${dropUnusedHelpers(body)}})`;
}

const files = readdirSync(ROOT, { recursive: true, encoding: 'utf8' }).map((file) => join(ROOT, file));
const entryPoints = files.sort().flatMap((file) => {
  const out = chunkOf(file);
  return out ? [{ in: file, out }] : [];
});
const outdir = join(ROOT, 'chunks');
const { outputFiles, metafile } = await build({
  entryPoints,
  outdir,
  absWorkingDir: ROOT,
  bundle: true,
  write: false,
  metafile: true,
  format: 'cjs',
  platform: 'neutral',
  mainFields: ['main', 'module'],
  target: 'es2024',
  keepNames: true,
  legalComments: 'none',
  logLevel: 'warning',
  plugins: [otherChunksAreExternal],
});

const chunks = outputFiles.map(({ path, text }) => {
  const name = relative(outdir, path).replaceAll('\\', '/').replace(/\.js$/, '');
  return [name, wrap(name, text)];
});
writeFileSync(process.argv[2], JSON.stringify(Object.fromEntries(chunks)));

const packages = Object.keys(metafile.inputs).map((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1]);
for (const name of new Set(packages.sort())) if (name) console.log(name);
