// The reporters for people: `spec` and `dot`.
import { relative } from 'node:path';
import { inspect } from '../assert/message.js';

/** @typedef {import('../internal/test-report.js').Format} Format */

const DOTS_IN_A_LINE = 20;

/** @param {any} data */
function resultLine({ name, skip, todo, details: { duration_ms: duration, error } }, indent = '', hasChildren = false) {
  const reason = typeof (skip ?? todo) === 'string' ? (skip ?? todo) : skip ? 'SKIP' : todo && 'TODO';
  const title = `${name}${duration ? ` (${duration}ms)` : ''}${reason ? ` # ${reason}` : ''}`;
  const line = `${indent}${skip ? '﹣' : error ? '✖' : '✔'} ${title}`;
  if (!error || (hasChildren && error.failureType === 'subtestsFailed')) return line;
  const cause = inspect(error.cause, { breakLength: Infinity }).replace(/^/gm, `${indent}  `);
  return `${line}\n${hasChildren ? '\n' : ''}${cause}\n`;
}

/** @returns {Format} */
export function spec() {
  /** The tests that have started and not ended. @type {{ name: string, hasChildren: boolean }[]} */
  const open = [];
  /** @type {any[]} */
  const failures = [];

  /** @param {any} data */
  function result(data) {
    const hasChildren = open.pop()?.hasChildren;
    let headings = '';
    for (const [depth, parent] of open.entries()) {
      if (!parent.hasChildren) headings += `${'  '.repeat(depth)}▶ ${parent.name}\n`;
      parent.hasChildren = true;
    }
    if (data.details.error && data.details.error.failureType !== 'subtestsFailed') failures.push(data);
    return `${headings}${resultLine(data, '  '.repeat(data.nesting), hasChildren)}\n`;
  }

  return {
    opening: '',
    event({ type, data }) {
      if (type === 'test:start') open.push({ name: data.name, hasChildren: false });
      if (type === 'test:pass' || type === 'test:fail') return result(data);
      if (type === 'test:diagnostic') return `${'  '.repeat(data.nesting)}ℹ ${data.message}\n`;
      return type === 'test:stdout' || type === 'test:stderr' ? data.message : '';
    },
    closing() {
      const entries = failures.map((data) => {
        const place = data.file ? `test at ${relative('', data.file)}:${data.line}:${data.column}\n` : '';
        return `${place}${resultLine(data)}`;
      });
      return entries.length ? `\n✖ failing tests:\n\n${entries.join('\n')}` : '';
    },
  };
}

/** @returns {Format} */
export function dot() {
  let count = 0;
  let failures = '';
  return {
    opening: '',
    event({ type, data }) {
      if (type !== 'test:pass' && type !== 'test:fail') return '';
      if (type === 'test:fail') failures += resultLine(data);
      return `${type === 'test:pass' ? '.' : 'X'}${++count % DOTS_IN_A_LINE ? '' : '\n'}`;
    },
    closing: () => `\n${failures && `\nFailed tests:\n\n${failures}`}`,
  };
}
