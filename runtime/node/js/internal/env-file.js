// Reads the files of `--env-file` and `process.loadEnvFile`.
import host from '#host';
import { resolvePath } from '../loader/paths.js';
import { readText } from '../loader/text.js';
import { state } from './lifecycle.js';

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** @param {string} text @returns {Record<string, string>} */
export function parseEnv(text) {
  const matches = [...text.replaceAll('\r', '').matchAll(ASSIGNMENT)];
  return Object.fromEntries(
    matches.map(([, name, double, single, backtick, bare]) => [
      name,
      double?.replaceAll('\\n', '\n') ?? single ?? backtick ?? bare.trim(),
    ]),
  );
}

/** A later file overrides an earlier one, and none overrides the environment. @param {string[]} paths */
export function loadEnvFiles(paths) {
  const variables = Object.assign({}, ...paths.map((path) => parseEnv(readText(resolvePath(state.cwd, path)))));
  for (const [name, value] of Object.entries(variables)) host.env[name] ??= value;
  host.setTimeZone(host.env.TZ);
}
