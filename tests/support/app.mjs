// The built app in a tab, driven through its scripting API.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { grantFolder, launch } from './browser.mjs';
import { Folder } from './folder.mjs';
import { serveModel } from './model.mjs';
import { serveSite } from './site.mjs';

/** @import { BrowserContext, Page } from 'playwright-core' */
/** @import { Files } from './folder.mjs' */
/** @import { Format, Step } from './model.mjs' */
/** @typedef {'read-only' | 'review' | 'auto'} Access */
/** @typedef {Awaited<ReturnType<typeof serveSite>>} Site */

/** How long to wait for something that should happen. Only a failing test waits it out. */
const PATIENCE_MS = 60_000;

/**
 * Call it at the top of a test file. The function that it returns starts the app for one test, with empty storage,
 * in a browser that the file's tests share. That test then fails on any page error or CSP violation.
 * @param {Record<string, string>} [environment] Variables to add to the browser's environment.
 */
export function useApp(environment) {
  /** @type {Promise<BrowserContext> | undefined} */
  let browser;
  after(async () => (await browser)?.close());
  /** @param {import('node:test').TestContext} test */
  return async (test, { acceptNotice = true } = {}) => {
    const context = await (browser ??= launch({ environment }));
    const site = await serveSite();
    const app = new App(await context.newPage(), site);
    test.after(async () => {
      site.close();
      await app.close();
    });
    await app.load();
    if (acceptNotice) await app.configure({ dataNoticeAccepted: true });
    return app;
  };
}

/**
 * Resolves to what `condition` gives, once that is truthy.
 * @template T
 * @param {() => T | Promise<T>} condition
 */
export async function until(condition) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await condition();
    if (found) return found;
    assert(Date.now() < deadline, `this never became true: ${condition}`);
    await sleep(10);
  }
}

export class App {
  /**
   * Uncaught errors and CSP violations. A test that causes one on purpose takes it out of this list.
   * @type {string[]}
   */
  problems = [];
  /** @type {{ close(): unknown }[]} */
  #owned = [];

  /**
   * @param {Page} page
   * @param {Site} site
   */
  constructor(page, site) {
    this.page = page;
    this.site = site;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.problems.push(error.stack || error.message));
    page.on('crash', () => this.problems.push('the tab crashed'));
    page.on('console', (message) => {
      if (/Content Security Policy|panicked at/.test(message.text())) this.problems.push(message.text());
    });
  }

  /** Loads or reloads the page, and waits until the app is ready. */
  async load() {
    await this.page.goto(this.site.url);
    await until(async () => this.problems.length > 0 || (await this.page.evaluate(() => 'deskhand' in window)));
    assert.deepEqual(this.problems, []);
  }

  /** Opens the app in another tab, which shares this one's storage. */
  async secondTab() {
    const tab = this.own(new App(await this.page.context().newPage(), this.site));
    await tab.load();
    return tab;
  }

  /**
   * Closes `resource` along with the app.
   * @template {{ close(): unknown }} T
   * @param {T} resource
   */
  own(resource) {
    this.#owned.push(resource);
    return resource;
  }

  async close() {
    await this.page.close();
    await Promise.all(this.#owned.splice(0).map((resource) => resource.close()));
    assert.deepEqual([...this.problems, ...this.site.violations], []);
  }

  /**
   * Makes a folder that holds `files`, and opens it.
   * @param {Files} files
   * @param {Access} access
   */
  async openNew(files = {}, access = 'auto') {
    const folder = new Folder(files);
    await this.open(folder);
    await this.configure({ access });
    return folder;
  }

  /** @param {Folder} folder */
  async open(folder) {
    await this.page.evaluate((handle) => window.deskhand.open(handle), await grantFolder(this.page, folder.root));
  }

  /**
   * Makes the folder picker choose `folder`. The real one cannot open in a headless browser.
   * @param {Folder} folder
   */
  async willPick(folder) {
    await (await grantFolder(this.page, folder.root)).evaluate((handle) => {
      window.showDirectoryPicker = async () => handle;
    });
  }

  /**
   * Starts a scripted model that lasts as long as the app, and connects it.
   * @param {Step[]} script
   * @param {Format} [format]
   */
  async connect(script, format) {
    const model = this.own(await serveModel(script));
    await this.configure({ model: model.settings(format) });
    return model;
  }

  /** @param {object} settings */
  configure(settings) {
    return this.page.evaluate((settings) => window.deskhand.configure(settings), settings);
  }

  /**
   * @param {string} script
   * @param {{ cwd?: string }} [options]
   */
  exec(script, options) {
    return this.page.evaluate(({ script, options }) => window.deskhand.exec(script, options), { script, options });
  }

  /**
   * Runs a script that must succeed, and returns what it printed.
   * @param {string} script
   */
  async sh(script) {
    const { stdout, stderr, exitCode } = await this.exec(script);
    assert.equal(exitCode, 0, `\`${script}\` failed: ${stderr}`);
    return stdout;
  }

  /**
   * @param {string} name
   * @param {object} args
   */
  tool(name, args) {
    return this.page.evaluate(({ name, args }) => window.deskhand.tool(name, args), { name, args });
  }

  /**
   * Calls a tool that must succeed, and returns what the model would be given.
   * @param {string} name
   * @param {object} args
   */
  async use(name, args) {
    const { status, text } = await this.tool(name, args);
    assert.equal(status, 'ok', `${name} failed: ${text}`);
    return text;
  }

  /** @param {string} prompt */
  ask(prompt) {
    return this.page.evaluate((prompt) => window.deskhand.ask(prompt), prompt);
  }

  apply() {
    return this.page.evaluate(() => window.deskhand.apply());
  }

  undo() {
    return this.page.evaluate(() => window.deskhand.undo());
  }

  stop() {
    return this.page.evaluate(() => window.deskhand.stop());
  }

  get approvalCard() {
    return this.page.locator('form[data-approval]');
  }

  /**
   * Waits for an approval card and presses one of its buttons.
   * @param {'allow' | 'deny'} answer
   */
  answerCard(answer) {
    return this.approvalCard.locator(`button[value=${answer}]`).click();
  }
}
