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
  // No test can reach beyond this computer, whatever address the app is given.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

/**
 * Starts Chromium in a fresh profile.
 * @param {Record<string, string>} [environment] Variables to add to its environment.
 */
export function launch(environment) {
  const profile = scratch('profile');
  // Nobody can answer a prompt in a headless browser. The read guard keeps a stored handle usable after a reload.
  const loopback = { 'http://127.0.0.1:*,*': { setting: 1 }, 'http://localhost:*,*': { setting: 1 } };
  const exceptions = { file_system_read_guard: loopback, file_system_write_guard: loopback };
  mkdirSync(join(profile, 'Default'));
  const preferences = { profile: { content_settings: { exceptions } } };
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
  const env = { ...process.env, ...environment };
  return chromium.launchPersistentContext(profile, { executablePath: required('chromium'), args: FLAGS, env });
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
