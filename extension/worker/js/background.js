// The service worker's loader. A listener must be added before the first `await` to wake a sleeping worker, so events
// wait here until the module has started.
import { addressOf, fetchFile } from './network.js';
import init from './worker.js';

/** @typedef {(name: string, args: unknown[]) => void} Handler */

/** @type {Parameters<Handler>[]} */
const early = [];
/** @type {Handler} */
let handle = (name, args) => void early.push([name, args]);

/** @param {string} name */
function forward(name) {
  return (/** @type {unknown[]} */ ...args) => handle(name, args);
}

chrome.runtime.onConnectExternal.addListener((port) => {
  handle('connect', [port]);
  port.onMessage.addListener((message) => handle('request', [port, message]));
  port.onDisconnect.addListener(() => handle('disconnect', [port, chrome.runtime.lastError]));
});
chrome.runtime.onMessage.addListener(forward('page-message'));
chrome.debugger.onEvent.addListener(forward('debugger'));
chrome.debugger.onDetach.addListener(forward('detach'));
chrome.action.onClicked.addListener(forward('toolbar'));

const onTab = forward('tab-created');
const onPopUp = forward('pop-up');
const onFailure = forward('navigation-failed');

/**
 * These would wake the worker for all of the user's browsing, so they are on only during a task.
 * @param {boolean} isOn
 */
function watchTabs(isOn) {
  const method = isOn ? 'addListener' : 'removeListener';
  chrome.tabs.onCreated[method](onTab);
  chrome.webNavigation.onCreatedNavigationTarget[method](onPopUp);
  chrome.webNavigation.onErrorOccurred[method](onFailure);
}

/** @param {Handler} handler */
function listen(handler) {
  handle = handler;
  for (const event of early.splice(0)) handler(...event);
}

Object.assign(self, { loader: { addressOf, fetchFile, listen, watchTabs } });
init({ module_or_path: 'worker.wasm' }).catch(reportError);
