// Turns an ES module into the body of an async function, so that its imports can be mocked and spied on.
// It reads esbuild's output with template literals lowered, where each statement begins a line and no string spans two.

/** @typedef {{ text: string, origin: number }} Line `origin` counts from 1, and is 0 for a line made here. */

const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/.source;
const IMPORT = new RegExp(`^import (?:(.*?) from )?(${STRING})(?: (?:with|assert) \\{.*\\})?;$`);
const CLAUSE_ITEM = new RegExp(`(${STRING}|[^\\s,{}]+)(?: as (${STRING}|[^\\s,{}]+))?`, 'g');
const DYNAMIC_IMPORT = new RegExp(`${STRING}|(?<![\\w$.])import\\((?![\\w$, ]*\\) \\{)`, 'g');
const MOCK_OF_IMPORT = new RegExp(`\\b(vi(?:test)?\\.(?:mock|unmock|doMock|doUnmock)\\()(?:await )?import(?=\\()`);
const HOISTED = /^ *(?:vi(?:test)?\.(?:un)?mock|(?:(?:const|let|var) .* = )?(?:await )?vi(?:test)?\.hoisted)\(/;

/** @param {string} name */
const quote = (name) => (/^["']/.test(name) ? name : `"${name}"`);

/** Where the statement that begins at `start` ends. @param {string[]} lines @param {number} start */
function endOfStatement(lines, start) {
  const indent = lines[start].search(/\S/);
  let end = start;
  while (end < lines.length - 1 && !(lines[end].endsWith(';') && lines[end].search(/\S/) === indent)) end++;
  return end + 1;
}

/** @param {string} clause Such as `a, { b as c }`. @returns {string[]} Pairs of a local name and an export, as code. */
function bindingsOf(clause) {
  const [plain, named = ''] = clause.split('{', 2);
  return [
    ...[...plain.matchAll(CLAUSE_ITEM)].map(([, name, alias]) => (alias ? `["${alias}"]` : `["${name}", "default"]`)),
    ...[...named.matchAll(CLAUSE_ITEM)].map(([, name, alias = name]) => `["${alias}", ${quote(name)}]`),
  ];
}

/** Each replacement is as long as what it replaces, which keeps the source map's columns. @param {string} text */
function redirectImports(text) {
  if (!text.includes('import(')) return text;
  return text
    .replace(MOCK_OF_IMPORT, (whole, call) => call.padEnd(whole.length))
    .replace(DYNAMIC_IMPORT, (token) => (token === 'import(' ? '$mport(' : token));
}

/** @param {string[]} lines @param {number} start */
function isHoisted(lines, start) {
  const isSplitPattern = /^(const|let|var) [{[]$/.test(lines[start]);
  if (!isSplitPattern) return HOISTED.test(lines[start]);
  const closing = lines.slice(start, endOfStatement(lines, start)).find((line) => /^[}\]]/.test(line));
  return HOISTED.test(`const ${closing}`);
}

/** The body uses `$module` to link, `$mport` for `import()` and `$import_meta` for `import.meta`.
 * @param {string} code @returns {{ body: string, origins: number[] }} */
export function rewriteModule(code) {
  const lines = code.replace(/^#!.*/, '').split('\n');
  /** In the order in which they run. @type {Record<'exports' | 'api' | 'hoisted' | 'imports' | 'rest', Line[]>} */
  const parts = { exports: [], api: [], hoisted: [], imports: [], rest: [] };
  for (let index = 0; index < lines.length;) {
    const start = index;
    const isLink = /^(import [^(]|export )/.test(lines[start]);
    const moves = isLink || isHoisted(lines, start);
    index = moves ? endOfStatement(lines, start) : start + 1;
    const own = lines.slice(start, index);
    if (!isLink) {
      parts[moves ? 'hoisted' : 'rest'].push(
        ...own.map((text, at) => ({ text: redirectImports(text), origin: start + at + 1 })),
      );
      continue;
    }
    const statement = own.join(' ');
    const origin = start + 1;
    const [, clause = '', source] = IMPORT.exec(statement.replace(/^export \*/, 'import *')) ?? [];
    if (clause === '*') {
      parts.imports.push({ text: `$module.exportAll(await $mport(${source}));`, origin });
    } else if (source) {
      const text = `$module.bind(await $mport(${source}), [${bindingsOf(clause)}]);`;
      parts[source === '"vitest"' ? 'api' : 'imports'].push({ text, origin });
    } else if (statement.startsWith('export default ')) {
      // esbuild writes this only for a CommonJS file, which it has wrapped in a function.
      parts.rest.push({ text: `$module.exportCommonJs(${statement.slice('export default '.length, -1)});`, origin });
    } else {
      for (const [, local, name = local] of statement.slice('export '.length, -1).matchAll(CLAUSE_ITEM)) {
        parts.exports.push({ text: `$module.export(${quote(name)}, () => ${local});`, origin: 0 });
      }
    }
  }
  const ordered = Object.values(parts).flat();
  return { body: ordered.map(({ text }) => text).join('\n'), origins: ordered.map(({ origin }) => origin) };
}
