// What a user does on the page, found by role and name as a screen reader would find it.
import { readFileSync } from 'node:fs';
import { serve } from '../support/index.mjs';

/** @import { Locator, Page } from 'playwright-core' */
/** @import { ServerResponse } from 'node:http' */

/**
 * @param {Page | Locator} within
 * @param {string} name
 */
export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** @param {Page} page */
export const composer = (page) => page.getByRole('textbox', { name: 'Message', exact: true });

/** @param {Page} page */
export const transcript = (page) => page.getByRole('region', { name: 'Conversation', exact: true });

/**
 * @param {Page} page
 * @param {string} text
 */
export async function say(page, text) {
  await composer(page).fill(text);
  await composer(page).press('Enter');
}

/**
 * Runs an entry of the command palette.
 * @param {Page} page
 * @param {string} name
 */
export async function command(page, name) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill(name);
  await page.getByRole('option', { name, selected: true }).waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('combobox').waitFor({ state: 'detached' });
}

/**
 * Presses `control` and returns the file that the browser saves.
 * @param {Locator} control
 */
export async function download(control) {
  const [saved] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

/**
 * Presses `control` and picks files in the chooser that opens.
 * @param {Locator} control
 * @param {Record<string, string>} files Contents by name.
 */
export async function choose(control, files) {
  const [chooser] = await Promise.all([control.page().waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(Object.entries(files).map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })));
}

/** A model whose reply the test writes piece by piece, so that nothing depends on timing. */
export async function servePuppet() {
  /** @type {ServerResponse[]} */
  const waiting = [];
  const headers = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };
  const server = await serve(async (request, response) => {
    const body = (await request.toArray()).join('');
    if (request.method === 'OPTIONS') return void response.writeHead(204, headers).end();
    if (!JSON.parse(body).tools) return void response.writeHead(400, headers).end();
    waiting.push(response.writeHead(200, { ...headers, 'content-type': 'text/event-stream' }));
  });
  /** @param {object} choice */
  const send = (choice) => waiting[0].write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
  return {
    settings: { format: 'openai-chat', baseUrl: `${server.url}/v1`, name: 'puppet' },
    isAsked: () => waiting.length > 0,
    /** @param {string} content */
    write: (content) => send({ delta: { content } }),
    finish() {
      send({ delta: {}, finish_reason: 'stop' });
      waiting.shift()?.end('data: [DONE]\n\n');
    },
    close: server.close,
  };
}
