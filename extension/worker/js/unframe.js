// The browser refuses the debugger a tab that holds another extension's frame, such as a password manager's menu.
// This empties such frames until the task lets go of the tab, since a menu comes back whenever its field has the focus.
(() => {
  const REATTACHING_MS = 2000;
  const scope = /** @type {{ unframing?: MutationObserver }} */ (globalThis);
  scope.unframing?.disconnect();
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) (type === 'attributes' ? [target] : addedNodes).forEach(sweep);
  });
  scope.unframing = observer;

  /** @param {Node} root */
  function watch(root) {
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ['src'] });
    root.childNodes.forEach(sweep);
  }

  /** @param {Node} node */
  function sweep(node) {
    if (!(node instanceof Element)) return;
    for (const element of [node, ...node.querySelectorAll('*')]) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) watch(shadow);
      if (element instanceof HTMLIFrameElement && element.src.startsWith('chrome-extension:')) element.srcdoc = '';
    }
  }
  watch(document);

  // When the debugger returns, the page gets its focus back. Nothing is told, or the menu would open again.
  const active = document.activeElement;
  const signal = AbortSignal.timeout(REATTACHING_MS);
  /** @param {Event} event */
  const hush = (event) => (event.target === active || event.target === window) && event.stopImmediatePropagation();
  for (const type of ['focus', 'focusin']) {
    addEventListener(type, hush, { capture: true, signal });
  }

  chrome.runtime.onMessage.addListener(function obey(message) {
    if (message !== 'finish') return;
    observer.disconnect();
    chrome.runtime.onMessage.removeListener(obey);
  });
})();
