// What a configuration file gets when it imports Vite, Vitest or a plugin, none of which can load here.
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readText } from '../../loader/text.js';
import { isFile } from '../../runners/resolver.js';

const PLUGIN_PACKAGE =
  /^(?![./]).*(\bvite(st)?-|\bunplugin\b|(vitejs|rollup)\/plugin-|rollup-plugin-|[/-]vite$|\/vite\/)/;

/** @param {any} value */
const isPlain = (value) => Object.prototype.toString.call(value) === '[object Object]';

/** @param {any} alias @returns {{ find: string | RegExp, replacement: string }[]} */
export const aliasList = (alias = []) =>
  Array.isArray(alias) ? alias : Object.entries(alias).map(([find, replacement]) => ({ find, replacement }));

/** @param {any} base @param {any} extra */
export function mergeConfig(base, extra) {
  const merged = { ...base };
  for (const [key, value] of Object.entries(extra)) {
    const old = merged[key];
    if (value === undefined || value === null) continue;
    if (old === undefined || old === null) merged[key] = value;
    else if (key === 'alias') merged[key] = [...aliasList(value), ...aliasList(old)];
    else if (Array.isArray(old) || Array.isArray(value)) merged[key] = [old, value].flat();
    else merged[key] = isPlain(old) && isPlain(value) ? mergeConfig(old, value) : value;
  }
  return merged;
}

/** @param {string} mode @param {string} folder @param {string | string[]} prefixes */
export function loadEnv(mode, folder, prefixes = 'VITE_') {
  const files = ['.env', '.env.local', `.env.${mode}`, `.env.${mode}.local`].map((name) => join(folder, name));
  const all = Object.assign({}, ...files.filter(isFile).map((file) => parseEnv(readText(file))), process.env);
  return Object.fromEntries(
    Object.entries(all).filter(([name]) => [prefixes].flat().some((prefix) => name.startsWith(prefix))),
  );
}

/** @param {number} major Of the project's Vitest. */
export const defaultsOf = (major) => ({
  include: ['**/*.{test,spec}.?(c|m)[jt]s?(x)'],
  exclude: [
    '**/node_modules/**',
    '**/.git/**',
    ...(major < 4 ? ['**/{dist,cypress,.idea,.cache,.output,.temp}/**'] : []),
  ],
  coverage: { exclude: [] },
});

/** @param {string} specifier @param {number} major @returns {Record<string, any> | undefined} */
export function configImport(specifier, major) {
  if (['vite', 'vitest', 'vitest/config'].includes(specifier)) {
    const configDefaults = defaultsOf(major);
    const same = (/** @type {unknown} */ config) => config;
    return {
      ...{ defineConfig: same, defineProject: same, defineWorkspace: same, normalizePath: same },
      ...{ mergeConfig, loadEnv, configDefaults, coverageConfigDefaults: configDefaults.coverage },
      ...{ defaultInclude: configDefaults.include, defaultExclude: configDefaults.exclude },
    };
  }
  if (!PLUGIN_PACKAGE.test(specifier)) return undefined;
  const plugin = (/** @type {unknown} */ options) => ({ name: specifier, options });
  return new Proxy({}, { get: (_, name) => (name === 'then' ? undefined : plugin) });
}
