// The browser refuses the debugger a tab that holds another extension's frame, such as a password manager's menu.
// This empties such frames, also those in closed shadow roots.
(() => {
  /** @type {ParentNode[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      if (element instanceof HTMLIFrameElement && element.src.startsWith('chrome-extension:')) element.srcdoc = '';
    }
  }
})();
