// The main job, with nothing but clicks and keys.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Folder, KEY, printedPages, serveModel, useApp, workbookCsv } from '../support/index.mjs';
import { button, download, say, transcript } from '../ui/page.mjs';
import { EXPORTS, SCRIPT, TASK, TOTALS } from '../ui/story.mjs';

const start = useApp();

test('exports become a workbook and a report, which are reviewed, applied, opened and undone', async (t) => {
  const app = await start(t, { acceptNotice: false });
  const { page } = app;
  const folder = new Folder(EXPORTS);
  const model = app.own(await serveModel(SCRIPT));
  await button(page, 'Accept and continue').click();

  await app.willPick(folder);
  await page.getByRole('button', { name: 'Open a folder' }).click();
  await page.getByText('What needs doing in project?').waitFor();

  await button(page, 'Connect a model').first().click();
  await page.getByRole('radio', { name: 'Custom' }).check();
  await page.getByRole('textbox', { name: 'Base URL' }).fill(model.settings().baseUrl);
  await page.getByLabel('API key', { exact: true }).fill(KEY);
  await page.getByRole('textbox', { name: 'Model name' }).fill('scripted');
  await button(page, 'Save').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await say(page, TASK);
  await transcript(page).getByText('Not in your folder yet').waitFor();
  await transcript(page).getByText('Read 3 items').waitFor();
  await button(transcript(page), 'totals-by-region.xlsx was written and opens').waitFor();
  assert.equal(await page.getByText('could not be verified').count(), 0);
  assert.deepEqual(folder.contents(), EXPORTS);

  await button(page, 'Review').click();
  await page.getByRole('group', { name: 'totals-by-region.xlsx' }).getByRole('cell', { name: TOTALS[0].region }).waitFor();
  await button(page, 'Apply all').click();
  await page.getByText('Saved in your folder').waitFor();

  const [head, ...rows] = (await workbookCsv(folder.path('totals-by-region.xlsx'))).trim().split('\n');
  assert.equal(head, 'Region,Units,Revenue');
  const read = rows.map((row) => row.match(/^(\w+),(\d+),(.*)/)).map(([, region, units, revenue]) => ({
    region,
    units: Number(units),
    cents: Math.round(Number(revenue.replace(/[",]/g, '')) * 100),
  }));
  assert.deepEqual(read, TOTALS);
  const pages = await printedPages(folder.path('summary.docx'));
  assert.equal(pages.length, 1);
  assert.match(pages[0], new RegExp(`${TOTALS[0].region} led the quarter`));

  await button(transcript(page), 'Undo').click();
  await button(transcript(page), 'Redo').waitFor();
  assert.deepEqual(folder.contents(), EXPORTS);
});

test('the sample needs no folder, waits for a model, and its results can be downloaded', async (t) => {
  const app = await start(t);
  const { page } = app;
  await page.getByRole('button', { name: 'Try the sample' }).click();
  await button(page, TASK).click();
  await button(transcript(page), 'Model settings').waitFor();

  await app.connect(SCRIPT);
  await button(page, 'Continue').click();
  await page.getByText('checks passed').waitFor();
  assert.equal(await page.getByText('Not in your project yet').count(), 1);
  const zip = await download(button(page, 'Download'));
  assert.equal(zip.name, 'Sample sales.zip');
  assert(['summary.docx', 'totals-by-region.xlsx'].every((name) => zip.bytes.includes(name)));
  assert(!zip.bytes.includes('sales-2026-01.csv'));

  await button(transcript(page), 'summary.docx').click();
  await page.locator('.page canvas').waitFor();
  await button(page, 'Show text').click();
  await page.getByRole('complementary').getByRole('heading', { name: 'Sales by region' }).waitFor();
});
