// The built app together with the built extension.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { App, until } from './app.mjs';
import { launch } from './browser.mjs';
import { serveFixtures } from './fixtures.mjs';
import { scratch } from './scratch.mjs';
import { serveSite, SITE } from './site.mjs';

/** @import { Page } from 'playwright-core' */
/** @import { LaunchOptions } from './browser.mjs' */
/** @typedef {'allow' | 'task' | 'always' | 'deny'} Choice */

/** The built extension's folder. */
export const EXTENSION = join(SITE, '..', 'extension');

const { key } = JSON.parse(readFileSync(new URL('../../extension/static/manifest.json', import.meta.url), 'utf8'));
const digits = [...createHash('sha256').update(key, 'base64').digest('hex').slice(0, 32)];
export const EXTENSION_ID = digits.map((digit) => 'abcdefghijklmnop'[parseInt(digit, 16)]).join('');
const ORIGIN = `chrome-extension://${EXTENSION_ID}`;

/**
 * As `useApp`, in a browser that has the extension and in which `*.example` is this computer. Each test starts with
 * the extension's storage empty but for its settings, and ends by closing every tab that it opened.
 * @param {LaunchOptions & { granted?: string[] }} [options] `granted` names optional permissions that the extension
 *   has from the start, since nobody can answer the browser's prompt.
 */
export function useExtension({ granted = [], ...options } = {}) {
  /** @type {Promise<Page> | undefined} */
  let started;
  after(async () => (await started)?.context().close());
  /**
   * @param {import('node:test').TestContext} test
   * @param {{ paired?: boolean, settings?: object }} [options] `settings` are the extension's, as they are stored.
   */
  return async (test, { paired = true, settings = {} } = {}) => {
    const inside = await (started ??= startBrowser(granted, options));
    const context = inside.context();
    const [earlier, site] = [context.pages(), await serveSite()];
    const app = new ExtensionApp(await context.newPage(), site, inside);
    test.after(async () => {
      site.close();
      try {
        await app.close();
      } finally {
        await Promise.all(context.pages().flatMap((page) => (earlier.includes(page) ? [] : page.close())));
      }
    });
    await inside.evaluate(() => Promise.all([chrome.storage.session.clear(), chrome.storage.local.clear()]));
    await app.store('local', 'settings', { version: 1, paired: paired ? site.url : null, ...settings });
    await app.load();
    await app.configure({ dataNoticeAccepted: true });
    return app;
  };
}

/**
 * Returns a page of the extension's origin. Unlike its service worker, a page outlasts a test that stops that worker.
 * @param {string[]} granted
 * @param {LaunchOptions} options
 */
export async function startBrowser(granted, options) {
  // A copy, so that a new build does not disturb a running test.
  const folder = scratch('extension');
  cpSync(EXTENSION, folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  manifest.permissions.push(...granted);
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'empty.html'), '');
  const extension = [folder, options.extension ?? []].flat().join(',');
  const context = await launch({ exampleHosts: true, ...options, extension });
  const page = context.pages()[0] ?? (await context.newPage());
  await until(() => page.goto(`${ORIGIN}/empty.html`).catch(() => false));
  return page;
}

export class ExtensionApp extends App {
  /**
   * @param {Page} page
   * @param {import('./app.mjs').Site} site
   * @param {Page} inside A page of the extension, in which `evaluate` has its `chrome`.
   */
  constructor(page, site, inside) {
    super(page, site);
    this.inside = inside;
    this.context = page.context();
  }

  /**
   * @param {'local' | 'session'} area
   * @param {string} key
   * @param {unknown} value It is stored as JSON text.
   */
  store(area, key, value) {
    const items = { [key]: JSON.stringify(value) };
    return this.inside.evaluate(({ area, items }) => chrome.storage[area].set(items), { area, items });
  }

  /**
   * What is stored under `key`, parsed.
   * @param {'local' | 'session'} area
   * @param {string} key
   */
  async stored(area, key) {
    const items = await this.inside.evaluate(({ area, key }) => chrome.storage[area].get(key), { area, key });
    return key in items ? JSON.parse(String(items[key])) : undefined;
  }

  /**
   * Starts a website that lasts as long as the app.
   * @param {Parameters<typeof serveFixtures>[0]} [routes]
   */
  async fixtures(routes) {
    return this.own(await serveFixtures(routes));
  }

  /**
   * Opens an address in a new tab, as the user would. `/settings.html` is a page of the extension.
   * @param {string} url
   */
  async visit(url) {
    const page = await this.context.newPage();
    await page.goto(url.startsWith('/') ? ORIGIN + url : url);
    return page;
  }

  /**
   * Waits for a tab whose address starts with `url`, and returns the newest.
   * @param {string} url
   */
  tab(url) {
    return until(() => this.context.pages().findLast((page) => page.url().startsWith(url)));
  }

  /** The extension's card that waits for an answer now, if one does. */
  async openCard() {
    for (const page of this.context.pages()) {
      if (!page.url().startsWith(`${ORIGIN}/card.html`)) continue;
      const waiting = page.locator('form[data-approval]:has(button[value=deny]:enabled)');
      const [text] = await waiting.allInnerTexts().catch(() => []);
      if (text) return { page, text, answer: press.bind(null, page) };
    }
  }

  /** Waits for a card of the extension. */
  card() {
    return until(() => this.openCard());
  }

  /**
   * Answers each of the extension's cards until `work` is over. Returns its result, and the text of each card.
   * @template T
   * @param {Choice | ((text: string) => Choice)} choice A card that does not offer it gets `allow`.
   * @param {Promise<T>} work
   * @param {string} [password] For a card that takes one.
   */
  async answering(choice, work, password) {
    const over = Promise.allSettled([work]);
    const cards = [];
    while (!(await Promise.race([over, sleep(20)]))) {
      const card = await this.openCard();
      if (!card) continue;
      cards.push(card.text);
      const wanted = typeof choice === 'function' ? choice(card.text) : choice;
      await card.answer((await card.page.locator(`button[value=${wanted}]`).count()) ? wanted : 'allow', password);
    }
    return { result: await work, cards };
  }

  /** Stops the extension's service worker, as the browser does when it has been idle. */
  async stopWorker() {
    const devtools = await this.context.newCDPSession(this.inside);
    await devtools.send('ServiceWorker.enable');
    await devtools.send('ServiceWorker.stopAllWorkers');
    await devtools.detach();
  }
}

/**
 * @param {Page} card
 * @param {Choice} choice
 * @param {string} [password]
 */
async function press(card, choice, password) {
  const field = card.locator('input[type=password]');
  if (password !== undefined && (await field.count())) await field.fill(password);
  // The window may close before Playwright hears that the click arrived.
  await card.locator(`button[value=${choice}]`).click().catch((error) => {
    if (!card.isClosed() && !/has been closed/.test(error.message)) throw error;
  });
}
