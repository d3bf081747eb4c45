// Does for a project what Vite would: finds modules and compiles them, once for all test files.
import { isBuiltin } from 'node:module';
import { dirname, extname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { borrow } from '../../internal/borrow.js';
import { aliasedPaths, optionsIn } from '../../internal/typescript.js';
import { readText } from '../../loader/text.js';
import { manifestIn, Resolver, upFrom } from '../../runners/resolver.js';
import { rewriteModule } from './rewrite.js';

/** @typedef {{ id: string, isExternal: boolean }} Resolved An external module is left to Node. */

const EXTENSIONS = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json'];
/** The line before it opens the function. */
const FIRST_BODY_LINE = 2;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const STYLE = /\.(css|less|s[ac]ss|styl|stylus|pcss|postcss)$/;
const ASSET = /\.(a?png|jpe?g|gif|svg|ico|webp|avif|bmp|mp[34]|webm|ogg|wav|flac|aac|woff2?|eot|[ot]tf|pdf|txt)$/i;
const IMPORTS_VITEST = /\b(from|import)\s*["']vitest["']/;

/** @param {string} specifier @param {{ find: string | RegExp, replacement: string }[]} aliases */
function applyAlias(specifier, aliases) {
  const alias = aliases.find(({ find }) =>
    typeof find === 'string'
      ? specifier === find || specifier.startsWith(find.replace(/\/?$/, '/'))
      : specifier.search(find) >= 0,
  );
  return alias ? specifier.replace(alias.find, alias.replacement) : specifier;
}

export class Sources {
  /** @type {Map<string, Resolved | undefined>} */
  #resolved = new Map();
  /** @type {Map<string, { body: string, origins?: number[], map?: string, trace?: TraceMap }>} */
  #compiled = new Map();
  #config;
  #resolver;

  /** @param {any} config Vite's, with `root` absolute and `resolve.alias` a list. */
  constructor(config) {
    const { extensions = EXTENSIONS, conditions = [] } = config.resolve ?? {};
    this.#config = config;
    this.#resolver = new Resolver({
      extensions,
      conditions: ['node', 'import', 'development', ...conditions, ...(config.ssr?.resolve?.conditions ?? [])],
      mainFields: ['main', 'module'],
    });
  }

  /** @param {string} specifier @param {string} importer */
  resolve(specifier, importer) {
    const key = `${dirname(importer)}\0${specifier}`;
    if (!this.#resolved.has(key)) this.#resolved.set(key, this.#find(specifier, importer));
    return this.#resolved.get(key);
  }

  /** @param {string} specifier @param {string} importer @returns {Resolved | undefined} */
  #find(specifier, importer) {
    const folder = dirname(importer);
    const { root, resolve: { alias = [], tsconfigPaths = false } = {} } = this.#config;
    const aliased = applyAlias(specifier, alias);
    if (isBuiltin(aliased)) return { id: aliased.replace(/^(node:)?/, 'node:'), isExternal: true };
    if (aliased.startsWith('data:')) return { id: aliased, isExternal: true };
    const [name, query = ''] = aliased.split(/(?=\?)/, 2);
    const path = name.startsWith('file:') ? fileURLToPath(name) : name;
    const isMapped = tsconfigPaths && !/^[./]/.test(path);
    const candidates = [
      ...(isMapped ? aliasedPaths(path, importer) : []),
      path,
      ...(path[0] === '.' ? [] : [join(root, path)]),
    ];
    for (const candidate of candidates) {
      // TypeScript has a file imported by the name that it will have once compiled.
      const spellings = new Set([
        candidate,
        candidate.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'),
        candidate.replace(/\.js$/, '.tsx'),
      ]);
      for (const spelling of spellings) {
        const file = this.#resolver.resolve(spelling, folder);
        if (file) return { id: file + query, isExternal: !query && this.#isExternal(file) };
      }
    }
    return undefined;
  }

  /** @param {string} file */
  #isExternal(file) {
    if (!file.includes('/node_modules/') || !/\.([cm]?js|node)$/.test(file)) return /\.(cjs|node)$/.test(file);
    if (/\.(cjs|node)$/.test(file)) return true;
    const { test = {}, ssr = {} } = this.#config;
    const inlined = [test.server?.deps?.inline, test.deps?.inline, ssr.noExternal].flat().filter(Boolean);
    const isAsked = inlined.some((rule) =>
      rule instanceof RegExp ? file.search(rule) >= 0 : rule === true || file.includes(`/node_modules/${rule}`),
    );
    const manifest = upFrom(dirname(file))
      .map(manifestIn)
      .find((found) => found?.name);
    const source = readText(file);
    const isModule = () => /^(import|export)\b/m.test(source);
    // A package that imports Vitest must get the stand-in.
    return !((isAsked || manifest?.peerDependencies?.vitest) && isModule()) && !IMPORTS_VITEST.test(source);
  }

  /** The body of the function that runs a module. @param {string} id */
  load(id) {
    let compiled = this.#compiled.get(id);
    if (!compiled) this.#compiled.set(id, (compiled = this.#compile(id)));
    return compiled.body;
  }

  /** @param {string} id */
  #compile(id) {
    const [file, query] = id.split('?');
    const flags = new URLSearchParams(query);
    /** @param {string} text */
    const exportText = (text) => ({ body: `$module.export("default", () => ${JSON.stringify(text)});` });
    if (flags.has('raw')) return exportText(readText(file));
    if (flags.has('url') || (ASSET.test(file) && !query)) return exportText(`/${relative(this.#config.root, file)}`);
    if (STYLE.test(file)) return /\.module\.\w+$/.test(file) ? { body: '$module.exportClassNames();' } : exportText('');
    if (file.endsWith('.json'))
      return { body: `$module.exportCommonJs(JSON.parse(${JSON.stringify(readText(file))}));` };
    if (!SCRIPT.test(file) || flags.has('worker')) {
      throw new Error(
        `Cannot load ${id}: it needs Vite or one of its plugins, which cannot run here. Mock it with vi.mock.`,
      );
    }
    const { code, map, errors } = borrow('transform', { source: readText(file), options: this.#esbuildOptions(file) });
    if (!errors?.length) return { ...rewriteModule(code), map };
    const lines = errors.map(
      (/** @type {any} */ { text, location }) => `${file}:${location?.line}:${location?.column}: ERROR: ${text}`,
    );
    throw new Error(`Transform failed with ${lines.length} error${lines.length > 1 ? 's' : ''}:\n${lines.join('\n')}`);
  }

  /** @param {string} file */
  #esbuildOptions(file) {
    const { define = {}, esbuild = {} } = this.#config;
    const kind = extname(file).replace(/^\.[cm]?/, '');
    const compilerOptions = kind === 'js' ? {} : optionsIn(dirname(file));
    const isClassic = compilerOptions.jsx === 'react';
    const { jsx = isClassic ? 'transform' : 'automatic', jsxFactory, jsxFragment, jsxImportSource } = esbuild || {};
    const constants = Object.entries(define).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    return {
      ...{ jsx, jsxFactory, jsxFragment, jsxImportSource },
      loader: kind,
      sourcefile: file,
      format: 'esm',
      target: 'es2022',
      charset: 'utf8',
      sourcemap: 'external',
      sourcesContent: false,
      legalComments: 'none',
      treeShaking: false,
      supported: { 'template-literal': false },
      define: { ...Object.fromEntries(constants), 'import.meta': '$import_meta' },
      tsconfigRaw: { compilerOptions: { ...compilerOptions, jsx: undefined } },
    };
  }

  /** The place in the source of a place in what ran. @param {string} file @param {number} line @param {number} column */
  originalPlace(file, line, column) {
    const compiled = this.#compiled.get(file);
    const origin = compiled?.origins?.[line - FIRST_BODY_LINE];
    if (!compiled?.map || !origin) return { line, column };
    const trace = (compiled.trace ??= new TraceMap(compiled.map));
    const needle = { line: origin, column: Math.max(column - 1, 0) };
    const before = originalPositionFor(trace, needle);
    const place = before.line === null ? originalPositionFor(trace, { ...needle, bias: LEAST_UPPER_BOUND }) : before;
    return place.line === null ? { line, column } : { line: place.line, column: place.column + 1 };
  }
}
