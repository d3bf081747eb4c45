// The main job as a scripted model plays it. The story's test and the README's screenshot share it.
import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE = new URL('../../app/engine/sample/', import.meta.url);

export const TASK = 'Total these by region; give me a workbook and a one-page Word summary';

/** Three monthly exports, by file name. */
export const EXPORTS = Object.fromEntries(readdirSync(SAMPLE).map((name) => [name, readFileSync(new URL(name, SAMPLE), 'utf8')]));

/** Worked out here, apart from the shell that the story tests. Largest revenue first. */
export const TOTALS = (() => {
  /** @type {Record<string, { region: string, units: number, cents: number }>} */
  const totals = {};
  for (const line of Object.values(EXPORTS).flatMap((text) => text.trim().split('\n').slice(1))) {
    const [, region, , units, revenue] = line.split(',');
    totals[region] ??= { region, units: 0, cents: 0 };
    totals[region].units += Number(units);
    totals[region].cents += Math.round(Number(revenue) * 100);
  }
  return Object.values(totals).sort((one, other) => other.cents - one.cents);
})();

const TOTAL_SCRIPT = `echo Region,Units,Revenue > /tmp/totals.csv
awk -F, 'FNR > 1 { units[$2] += $4; revenue[$2] += $5 }
  END { for (r in units) printf "%s,%d,%.2f\\n", r, units[r], revenue[r] }' sales-*.csv |
  sort -t, -k3 -rn >> /tmp/totals.csv
cat /tmp/totals.csv`;

const CONVERT_SCRIPT = `office convert /tmp/totals.csv totals-by-region.xlsx
office convert /tmp/summary.md summary.docx`;

/** @param {number} cents */
const money = (cents) => (cents / 100).toLocaleString('en', { minimumFractionDigits: 2 });
const TABLE = [
  '| Region | Units | Revenue |',
  '| --- | --- | --- |',
  ...TOTALS.map(({ region, units, cents }) => `| ${region} | ${units} | ${money(cents)} |`),
].join('\n');
const FINDING = `**${TOTALS[0].region}** led the quarter, with ${money(TOTALS[0].cents)} in revenue.`;

/** @type {import('../support/model.mjs').Step[]} */
export const SCRIPT = [
  { toolCalls: Object.keys(EXPORTS).map((path) => ({ name: 'read', arguments: JSON.stringify({ path }) })) },
  ['bash', { script: TOTAL_SCRIPT, purpose: 'Total the units and revenue by region' }],
  ['write', { path: '/tmp/summary.md', content: `# Sales by region\n\n${FINDING}\n\n${TABLE}\n` }],
  ['bash', { script: CONVERT_SCRIPT, purpose: 'Make the workbook and the Word summary' }],
  `${FINDING} I wrote [totals-by-region.xlsx](totals-by-region.xlsx) and [summary.docx](summary.docx).\n\n${TABLE}`,
];
