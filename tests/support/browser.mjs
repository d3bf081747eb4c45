// Headless Chromium that can be handed real folders, with no picker and no prompt.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { required } from './programs.mjs';
import { scratch } from './scratch.mjs';

/** @import { JSHandle, Page } from 'playwright-core' */

// Replaces Playwright's list, which also turns off the storage partitioning that users have.
const DISABLED_FEATURES = [
  'AimEnabled',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
];

const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

/**
 * @typedef {object} LaunchOptions
 * @property {Record<string, string>} [environment] Variables to add to the browser's environment.
 * @property {string} [extension] The folder of an extension to load, or several with commas between.
 * @property {boolean} [exampleHosts] Whether every name that ends in `.example` leads to 127.0.0.1.
 * @property {string[]} [flags] More of Chromium's flags.
 */

/**
 * The flags and the fresh profile of a test's browser, also for a test that starts Chromium without Playwright.
 * @param {LaunchOptions} [options]
 */
export function browserSetup({ extension, exampleHosts, flags = [] } = {}) {
  const profile = scratch('profile');
  // Nobody can answer a prompt in a headless browser. The read guard keeps a stored handle usable after a reload.
  const loopback = { 'http://127.0.0.1:*,*': { setting: 1 }, 'http://localhost:*,*': { setting: 1 } };
  const exceptions = { file_system_read_guard: loopback, file_system_write_guard: loopback };
  mkdirSync(join(profile, 'Default'));
  // Outside developer mode, an unpacked extension is switched off when it is reloaded.
  const preferences = { profile: { content_settings: { exceptions } }, extensions: { ui: { developer_mode: true } } };
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
  // No test can reach beyond this computer, whatever address the app is given.
  const hosts = `${exampleHosts ? 'MAP *.example 127.0.0.1, ' : ''}MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1`;
  const loading = extension ? [`--load-extension=${extension}`] : [];
  return { profile, args: [...FLAGS, ...loading, ...flags, `--host-resolver-rules=${hosts}`] };
}

/**
 * Starts Chromium in a fresh profile.
 * @param {LaunchOptions} [options]
 */
export function launch(options = {}) {
  const { profile, args } = browserSetup(options);
  return chromium.launchPersistentContext(profile, {
    executablePath: required('chromium'),
    args,
    env: { ...process.env, ...options.environment },
    ignoreDefaultArgs: options.extension ? ['--disable-extensions'] : [],
  });
}

/**
 * Gets a read-write handle to the folder at `path` by dropping it on `page`, which must be served from loopback.
 * @param {Page} page
 * @param {string} path
 * @returns {Promise<JSHandle<FileSystemDirectoryHandle>>}
 */
export async function grantFolder(page, path) {
  const target = await page.evaluateHandle(addDropTarget);
  const devtools = await page.context().newCDPSession(page);
  try {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
      await devtools.send('Input.dispatchDragEvent', { type, x: 10, y: 10, data });
    }
    return await target.evaluateHandle(({ dropped }) => dropped);
  } finally {
    await target.evaluate(({ overlay }) => overlay.remove());
    await devtools.detach();
  }
}

// Runs in the page. A modal dialog covers the app's own dialogs and drop zones.
function addDropTarget() {
  const overlay = document.createElement('dialog');
  overlay.style.cssText = 'margin:0;width:100vw;height:100vh;max-width:none;max-height:none;animation:none';
  document.documentElement.append(overlay);
  overlay.showModal();
  for (const type of ['dragenter', 'dragover', 'drop']) {
    overlay.addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }
  /** @type {Promise<FileSystemDirectoryHandle>} */
  const dropped = new Promise((resolve, reject) => {
    overlay.addEventListener('drop', (event) => {
      const item = event.dataTransfer?.items[0];
      if (item) resolve(item.getAsFileSystemHandle());
    });
    setTimeout(() => reject(new Error('Chromium did not hand over the dropped folder')), 30_000);
  });
  return { overlay, dropped };
}
