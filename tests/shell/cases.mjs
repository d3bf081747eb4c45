// The shell's recorded cases. Each is `=== name`, a script, `--- status`, and what the real programs printed.

/** @typedef {{ name: string, script: string, status?: number, stdout?: string }} Case */

/** Output that lines could not show exactly is a JSON string after the status. */
const NEEDS_QUOTES = /[^\n]$|[^\P{Cc}\n\t]|^(===|---) /u;

/** @param {string} text @returns {Case[]} */
export function parseCases(text) {
  return text
    .split(/^=== /m)
    .slice(1)
    .map((block) => {
      const [name] = block.split('\n', 1);
      const body = block.slice(name.length + 1);
      const result = [...body.matchAll(/^--- (\d+)(?: (".*"))?\n/gm)].at(-1);
      if (!result) return { name, script: `${body.trimEnd()}\n` };
      const lines = body.slice(result.index + result[0].length);
      const stdout = result[2] ? JSON.parse(result[2]) : lines;
      return { name, script: body.slice(0, result.index), status: Number(result[1]), stdout };
    });
}

/** @param {Case} recorded */
export function printCase({ name, script, status, stdout = '' }) {
  const isQuoted = NEEDS_QUOTES.test(stdout) || /\n(===|---) /.test(stdout);
  return `=== ${name}\n${script}--- ${status}${isQuoted ? ` ${JSON.stringify(stdout)}\n` : `\n${stdout}`}`;
}

/** A known gap has `[gap: why]` in its name, and must still fail. @param {Case} recorded */
export const isGap = ({ name }) => name.includes('[gap: ');
