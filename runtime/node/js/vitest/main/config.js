// Reads a project's configuration, and says what in it cannot be honoured.
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from '../../loader/text.js';
import { isFile, manifestIn, upFrom } from '../../runners/resolver.js';
import { Modules } from '../modules.js';
import { aliasList, configImport, defaultsOf, mergeConfig } from './config-api.js';
import { findPaths } from './files.js';
import { Sources } from './sources.js';

/**
 * @typedef {{ major: number, mode: string, overrides: Record<string, any>, notices: Set<string> }} Run
 * @typedef {{ root: string, config: any, test: Record<string, any>, sources: Sources }} Project
 */

/** @param {string} names */
const setOf = (names) => new Set(names.split(/\s+/));
const HONOURED = setOf(`include exclude includeSource dir root name alias globals environment environmentOptions
  environmentMatchGlobs setupFiles globalSetup provide env testTimeout hookTimeout retry bail allowOnly passWithNoTests
  testNamePattern update clearMocks mockReset restoreMocks unstubGlobals unstubEnvs fakeTimers sequence maxConcurrency
  snapshotFormat snapshotSerializers chaiConfig expect silent reporters outputFile projects workspace project server deps
  fileParallelism maxWorkers dangerouslyIgnoreUnhandledErrors tags strictTags shard coverage typecheck browser`);
/** These concern watching, looks, or how Vitest spreads its work, and so no result. */
const WITHOUT_EFFECT = setOf(`watch watchExclude forceRerunTriggers run color clearScreen open ui cache pool poolOptions
  threads singleThread minWorkers minThreads maxThreads isolate slowTestThreshold teardownTimeout benchmark`);

/** @param {string} folder @param {string[]} stems */
const findFile = (folder, stems) =>
  stems
    .flatMap((stem) => ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'].map((type) => join(folder, `${stem}.${type}`)))
    .find(isFile);

/** @param {string} folder */
const configIn = (folder) => findFile(folder, ['vitest.config', 'vite.config']);

/** @param {string | undefined} file @param {Run} run */
async function evaluate(file, { major, mode }) {
  if (!file) return {};
  const root = dirname(file);
  const modules = new Modules(new Sources({ root }), root);
  modules.substitute = (specifier) => configImport(specifier, major);
  const { default: exported } = await modules.importActual(file, file);
  const config = await (typeof exported === 'function' ? exported({ mode, command: 'serve' }) : exported);
  if (typeof config !== 'object' || config === null) throw new Error(`${file} must export or return an object`);
  return config;
}

/** What the plugins that have an equivalent here amount to. @param {any} config @param {Run} run */
async function pluginSettings(config, { notices }) {
  let settings = {};
  for (const { name, options } of (await Promise.all([config.plugins].flat(Infinity))).flat().filter(Boolean)) {
    if (name === 'vite-tsconfig-paths') {
      settings = mergeConfig(settings, { resolve: { tsconfigPaths: true } });
    } else if (/^@vitejs\/plugin-react(-swc|-oxc)?$/.test(name)) {
      const jsx = options?.jsxRuntime === 'classic' ? 'transform' : 'automatic';
      settings = mergeConfig(settings, { esbuild: { jsx, jsxImportSource: options?.jsxImportSource } });
      if (options?.babel || options?.plugins) notices.add(`The compiler plugins given to ${name} are not applied.`);
    } else {
      notices.add(`The Vite plugin ${name} is not applied: Vite cannot run here.`);
    }
  }
  return settings;
}

/** @param {Record<string, any>} test @param {Run} run */
function checkSupport(test, { notices }) {
  for (const [key, what] of [
    ['browser', 'Browser mode'],
    ['typecheck', 'Type testing'],
  ]) {
    const advice = key === 'typecheck' ? ', and check types with tsc --noEmit' : '';
    if (test[key]?.enabled)
      throw new Error(`${what} cannot run here. Run the other tests with --${key}.enabled=false${advice}.`);
  }
  if (test.coverage?.enabled) notices.add('Coverage is not measured: this engine cannot do so.');
  for (const [key, value] of Object.entries(test)) {
    const isHarmless = value === undefined || WITHOUT_EFFECT.has(key) || (key === 'css' && !value);
    if (!HONOURED.has(key) && !isHarmless) notices.add(`The option "${key}" is not applied.`);
  }
}

/** @param {any} given @param {string} folder @param {Run} run @returns {Promise<Project>} */
async function toProject(given, folder, run) {
  const config = mergeConfig(await pluginSettings(given, run), given);
  const { exclude = [], reporters, ...overrides } = run.overrides;
  const test = mergeConfig(
    { ...defaultsOf(run.major), ...config.test, ...(reporters && { reporters }) },
    { ...overrides, exclude },
  );
  const root = resolve(folder, test.root ?? config.root ?? '');
  const alias = [...aliasList(test.alias), ...aliasList(config.resolve?.alias)];
  const whole = { ...config, root, test, resolve: { ...config.resolve, alias } };
  return { root, config: whole, test, sources: new Sources(whole) };
}

/** @param {any} entry A pattern or a configuration. @param {any} parent @param {string} root @param {Run} run */
async function expand(entry, parent, root, run) {
  if (typeof entry !== 'string') {
    const own = await (typeof entry === 'function' ? entry({ mode: run.mode, command: 'serve' }) : entry);
    const base = own.extends === true ? parent : await evaluate(own.extends && resolve(root, own.extends), run);
    return [await toProject(mergeConfig(base, own), root, run)];
  }
  const projects = [];
  for (const { path, isDirectory } of findPaths(root, [entry.replace(/\/$/, '')], ['**/node_modules/**'])) {
    if (!isDirectory && !/config/.test(basename(path))) continue;
    const project = await toProject(
      await evaluate(isDirectory ? configIn(path) : path, run),
      isDirectory ? path : dirname(path),
      run,
    );
    project.test.name ??= manifestIn(project.root)?.name ?? basename(project.root);
    projects.push(project);
  }
  if (!projects.length) throw new Error(`No project matches "${entry}"`);
  return projects;
}

/** @param {{ root?: string, config?: string }} places @param {Run} run */
export async function loadProjects(places, run) {
  const folder = resolve(places.root ?? '');
  const file = places.config ? resolve(folder, places.config) : upFrom(folder).map(configIn).find(Boolean);
  const given = await evaluate(file, run);
  const main = await toProject(given, folder, run);
  const { projects: listed = main.test.workspace } = main.test;
  const listFile =
    typeof listed === 'string' ? resolve(folder, listed) : run.major < 4 && findFile(folder, ['vitest.workspace']);
  const entries = !listFile
    ? listed
    : listFile.endsWith('.json')
      ? JSON.parse(readText(listFile))
      : await evaluate(listFile, run);
  const all = entries ? [] : [main];
  for (const entry of entries ?? []) all.push(...(await expand(entry, given, main.root, run)));
  for (const { test } of all) test.name = test.name?.label ?? test.name;
  const projects = all.filter(({ test }) => !main.test.project || [main.test.project].flat().includes(test.name));
  if (!projects.length) throw new Error(`No project is named "${main.test.project}"`);
  for (const { test } of [main, ...projects]) checkSupport(test, run);
  return { main, projects };
}
