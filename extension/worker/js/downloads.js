// Takes the files that a worked page saves with `<a download>`, so that they go to the project.
(() => {
  const scope = /** @type {{ isTakingDownloads?: boolean, navigation?: EventTarget }} */ (globalThis);
  if (scope.isTakingDownloads) return;
  scope.isTakingDownloads = true;
  const MAX_BYTES = 40 << 20;
  const finished = new AbortController();

  /**
   * @param {string} url
   * @param {string} name
   */
  async function take(url, name) {
    if (url.startsWith('http')) return { url, name };
    // The page may revoke the address as soon as this event is over, so the fetch starts within it.
    const blob = await (await fetch(url)).blob();
    if (blob.size > MAX_BYTES) return { name, is_too_large: true };
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    await new Promise((resolve) => reader.addEventListener('loadend', resolve));
    const data = String(reader.result);
    return { name, media_type: blob.type, base64: data.slice(data.lastIndexOf(',') + 1) };
  }

  /** @param {Event & { downloadRequest?: string | null, destination?: { url: string } }} event */
  function onNavigate(event) {
    const { downloadRequest: name, destination } = event;
    // After an update of the extension this script is left behind, with nobody to give the file to.
    if (typeof name !== 'string' || !destination || !event.cancelable || !chrome.runtime?.id) return;
    event.preventDefault();
    chrome.runtime.sendMessage({ downloading: true });
    take(destination.url, name)
      .catch(() => ({ name }))
      .then((download) => chrome.runtime.sendMessage({ download }));
  }
  scope.navigation?.addEventListener('navigate', onNavigate, { signal: finished.signal });

  chrome.runtime.onMessage.addListener(function obey(message) {
    if (message !== 'finish') return;
    finished.abort();
    scope.isTakingDownloads = false;
    chrome.runtime.onMessage.removeListener(obey);
  });
})();
