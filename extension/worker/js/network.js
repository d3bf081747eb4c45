// The two requests that the extension makes itself.

const PROBE_MS = 8000;

/**
 * The IP address that answers for `origin`, if any does. An extension cannot ask DNS, so this sends a request that
 * carries no path, cookie or body.
 * @param {string} origin
 */
export async function addressOf(origin) {
  const { onResponseStarted, onBeforeRedirect, onErrorOccurred } = chrome.webRequest;
  const url = `${origin}/`;
  const { promise: answered, resolve } = Promise.withResolvers();
  /** @param {{ url: string, ip?: string }} details */
  const note = (details) => void (details.url === url && resolve(details.ip ?? null));
  const filter = { urls: [`*://${new URL(url).hostname}/*`], tabId: chrome.tabs.TAB_ID_NONE };
  onResponseStarted.addListener(note, filter);
  onBeforeRedirect.addListener(note, filter);
  onErrorOccurred.addListener(note, filter);
  try {
    // The browser has the listeners once it has answered a later call.
    await chrome.runtime.getPlatformInfo();
    const signal = AbortSignal.timeout(PROBE_MS);
    signal.addEventListener('abort', () => resolve(null));
    fetch(url, { method: 'HEAD', credentials: 'omit', redirect: 'manual', cache: 'no-store', signal }).catch(() => {});
    return await answered;
  } finally {
    for (const event of [onResponseStarted, onBeforeRedirect, onErrorOccurred]) event.removeListener(note);
  }
}

/**
 * The file that a tab shows, in Base64, or nothing if it has more than `maxBytes`.
 * @param {string} url
 * @param {number} maxBytes
 */
export async function fetchFile(url, maxBytes) {
  const response = await fetch(url, { credentials: 'include', redirect: 'error', cache: 'force-cache' });
  if (!response.ok) throw new Error(`the site answered ${response.status}`);
  if (Number(response.headers.get('content-length')) > maxBytes) return null;
  const blob = await response.blob();
  if (blob.size > maxBytes) return null;
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  const data = String(reader.result);
  return { base64: data.slice(data.lastIndexOf(',') + 1), media_type: blob.type };
}
