// Draws the border and the capsule on a worked tab. It runs again at each injection.
(() => {
  const TAG = 'deskhand-overlay';
  const ACCENT = '#0f6b5c';
  if (window !== top || document.querySelector(TAG) || !(document.documentElement instanceof HTMLElement)) return;

  /**
   * Styles go through the object model, which a page's Content Security Policy allows.
   * @param {string} tag
   * @param {string} style
   */
  const make = (tag, style, text = '') => {
    const element = document.createElement(tag);
    element.style.cssText = style;
    element.textContent = text;
    return element;
  };
  const host = make(TAG, 'all:initial;position:fixed;inset:0;z-index:2147483647;pointer-events:none');
  const border = make('div', `position:absolute;inset:0;box-shadow:inset 0 0 0 3px ${ACCENT}`);
  const capsule = make(
    'div',
    `position:absolute;bottom:16px;left:50%;translate:-50%;display:flex;gap:12px;align-items:center;white-space:nowrap;
    padding:6px 6px 6px 16px;border-radius:99px;background:${ACCENT};color:#fff;font:500 13px system-ui,sans-serif;
    box-shadow:0 2px 12px #0005`,
    chrome.i18n.getMessage('overlay_working'),
  );
  const stop = make(
    'button',
    `font:inherit;padding:5px 14px;border:0;border-radius:99px;background:#fff;color:${ACCENT};cursor:pointer;
    pointer-events:auto`,
    chrome.i18n.getMessage('overlay_stop'),
  );
  stop.addEventListener('click', (event) => event.isTrusted && chrome.runtime.sendMessage({ stop: true }));
  capsule.append(stop);
  host.attachShadow({ mode: 'closed' }).append(border, capsule);
  document.documentElement.append(host);

  chrome.runtime.onMessage.addListener(function obey(message, _, reply) {
    if (message === 'dodge') {
      const wasLow = capsule.style.bottom !== '';
      Object.assign(capsule.style, { bottom: wasLow ? '' : '16px', top: wasLow ? '16px' : '' });
    } else if (message === 'finish') {
      host.remove();
      chrome.runtime.onMessage.removeListener(obey);
    }
    reply();
  });
})();
