// The JUnit XML reporter.
import { inspect } from '../assert/message.js';

/** @typedef {{ xml: string[], tests: number, failures: number, skipped: number }} Level */

/** @param {unknown} text */
const escape = (text) => String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
/** @param {Record<string, unknown>} values */
const attributes = (values) =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escape(value).replaceAll('\n', '').replaceAll('"', '&quot;')}"`)
    .join('');
/** @returns {Level} */
const newLevel = () => ({ xml: [], tests: 0, failures: 0, skipped: 0 });

/** @param {any} data @param {Level} children @param {string} indent */
function element(
  { name, skip, todo, details: { duration_ms: duration, error } },
  { xml, tests, failures, skipped },
  indent,
) {
  const time = (duration / 1000).toFixed(6);
  const failure = error && attributes({ type: error.failureType, message: error.message });
  const reason = failure
    ? `${indent}\t<failure${failure}>\n${escape(inspect(error.cause))}\n${indent}\t</failure>\n`
    : '';
  if (tests) {
    const counts = attributes({ name, time, disabled: 0, errors: 0, tests, failures, skipped });
    return `${indent}<testsuite${counts}>\n${xml.join('')}${failures ? '' : reason}${indent}</testsuite>\n`;
  }
  const directive = attributes({ type: skip ? 'skipped' : 'todo', message: skip ?? todo });
  const body = `${skip || todo ? `${indent}\t<skipped${directive}/>\n` : ''}${reason}`;
  const start = `${indent}<testcase${attributes({ name, time, classname: 'test', failure: error?.message })}`;
  return body ? `${start}>\n${body}${indent}</testcase>\n` : `${start}/>\n`;
}

/** @returns {import('../internal/test-report.js').Format} */
export function junit() {
  const levels = [newLevel()];
  return {
    opening: '<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n',
    event({ type, data }) {
      const indent = '\t'.repeat(data.nesting + 1);
      const level = levels[data.nesting];
      if (type === 'test:start') levels[data.nesting + 1] = newLevel();
      if (type === 'test:diagnostic')
        level.xml.push(`${indent}<!-- ${data.message.replaceAll('--', '&#45;&#45;')} -->\n`);
      if (type === 'test:pass' || type === 'test:fail') {
        level.xml.push(element(data, levels[data.nesting + 1], indent));
        level.tests++;
        if (type === 'test:fail') level.failures++;
        if (data.skip || data.todo) level.skipped++;
      }
      return '';
    },
    closing: () => `${levels[0].xml.join('')}</testsuites>\n`,
  };
}
