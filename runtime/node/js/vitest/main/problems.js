// Shows an error with its diff and the lines of source around it.
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readText } from '../../loader/text.js';
import { isFile } from '../../runners/resolver.js';

const FRAME = /^\s*at (?:(.*?) \()?(?:file:\/\/)?(\/.*):(\d+):(\d+)\)?$/gm;
const LONGEST_SHOWN_LINE = 200;

/** @param {string} file @param {number} line @param {number} column */
function excerpt(file, line, column) {
  const first = Math.max(line - 2, 1);
  const lines = readText(file)
    .split(/\r?\n/)
    .slice(first - 1, line + 2);
  if (lines.some(({ length }) => length > LONGEST_SHOWN_LINE)) return [];
  return lines.flatMap((text, index) => [
    `    ${String(first + index).padStart(3)}| ${text.replaceAll('\t', ' ')}`.trimEnd(),
    ...(first + index === line ? [`       | ${' '.repeat(column - 1)}^`] : []),
  ]);
}

/** @param {import('./run-file.js').Problem} problem @param {import('./config.js').Project} project @returns {string} */
export function showProblem({ name = 'Unknown Error', message, stack, diff, cause }, project) {
  let hasExcerpt = false;
  const frames = [...String(stack).matchAll(FRAME)].flatMap(([, method = '', file, ...numbers]) => {
    const { line, column } = project.sources.originalPlace(file, Number(numbers[0]), Number(numbers[1]));
    const isShown = !hasExcerpt && !file.includes('/node_modules/') && isFile(file);
    hasExcerpt ||= isShown;
    const label = method && !method.includes('<anonymous>') ? `${method} ` : '';
    return [
      ` ❯ ${label}${relative(project.root, file)}:${line}:${column}`,
      ...(isShown ? excerpt(file, line, column) : []),
    ];
  });
  const causes = cause?.message ? ['', `Caused by: ${showProblem(cause, project)}`] : [];
  return [`${name}: ${message}`, ...(diff ? ['', process.stdout.isTTY ? diff : stripVTControlCharacters(diff), ''] : []), ...frames, ...causes].join('\n');
}
