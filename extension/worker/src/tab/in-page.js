// What must be done inside a page. It runs in a world of its own, where the page cannot replace what it calls.

/** @typedef {{ name: string, media_type: string, base64: string }} Upload */

const memory = /** @type {{ changedAt?: number, stamp?: number, watched?: WeakSet<Node> }} */ (globalThis);
const HIGHLIGHT = 'deskhand';
/** What can change how a page looks without changing its markup. */
const RESTYLING = 'scroll load toggle focusin focusout pointerover transitionend animationend'.split(' ');

/** @param {Node} node */
const elementOf = (node) => /** @type {HTMLElement} */ (node instanceof Element ? node : node.parentElement);

/** @param {Element} element */
const announce = (element) => {
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
};

/** @param {Upload[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const { name, media_type: type, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
    transfer.items.add(new File([bytes], name, { type }));
  }
  return transfer;
}

/** @param {Element | null} element */
function scrollerOf(element) {
  for (let at = element; at; at = at.parentElement) {
    const overflows = at.scrollHeight > at.clientHeight + 1 || at.scrollWidth > at.clientWidth + 1;
    if (overflows && /auto|scroll/.test(getComputedStyle(at).overflow) && at !== document.body) return at;
  }
  return document.scrollingElement ?? document.documentElement;
}

export const helpers = {
  /** Milliseconds since the document last changed. */
  quietFor() {
    if (memory.changedAt === undefined) {
      const note = () => void (memory.changedAt = performance.now());
      note();
      new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
    }
    const isMoving = document.getAnimations().some(({ playState, effect }) => {
      return playState === 'running' && Number(effect?.getComputedTiming().endTime) < 1000;
    });
    return isMoving ? 0 : performance.now() - (memory.changedAt ?? 0);
  },

  /** Text that differs once the document has changed. */
  stamp() {
    const renew = () => void (memory.stamp = Math.random());
    const watched = (memory.watched ??= new WeakSet());
    /** @type {(Document | ShadowRoot)[]} */
    const roots = [document];
    const values = [];
    for (const root of roots) {
      if (!watched.has(root)) {
        watched.add(root);
        const everything = { subtree: true, childList: true, characterData: true, attributes: true };
        new MutationObserver(renew).observe(root, everything);
        for (const type of RESTYLING) root.addEventListener(type, renew, { capture: true, passive: true });
        renew();
      }
      for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
      const fields = /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll('input, select, textarea'));
      for (const { type, value, checked } of fields) values.push(type === 'password' ? value.length : value, checked);
    }
    const unready = document.querySelectorAll(':not(:defined)').length;
    return [memory.stamp, location.href, innerWidth, innerHeight, scrollX, scrollY, unready, values].join();
  },

  /**
   * @param {Node} node
   * @param {ScrollLogicalPosition} block
   */
  reveal(node, block) {
    elementOf(node).scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  },

  /**
   * Whether the keyboard is now in it.
   * @param {Node} node
   */
  focus(node) {
    const element = elementOf(node);
    if (!element.matches(':focus')) element.focus();
    return element.matches(':focus');
  },

  /** @param {Node} node */
  hasFocus: (node) => elementOf(node).matches(':focus'),

  /** @param {Node} node */
  blur: (node) => elementOf(node).blur(),

  focused() {
    let active = document.activeElement;
    for (let inner = active; inner; ) {
      active = inner;
      const frame = inner instanceof HTMLIFrameElement ? inner.contentDocument : null;
      inner = (inner.shadowRoot ?? frame)?.activeElement ?? null;
    }
    return active;
  },

  /**
   * Whether a space would be typed, and not press a button that the page has moved the keyboard to.
   * @param {Node} node
   */
  isTyping(node) {
    const active = /** @type {Document} */ (node.isConnected ? node.getRootNode() : document).activeElement;
    const pressable = 'button, summary, [role=button], [type=submit], [type=button], [type=checkbox], [type=radio]';
    return !active?.matches(pressable);
  },

  /**
   * @param {HTMLInputElement} input
   * @param {string} value
   * @param {boolean} isAnnounced
   */
  setValue(input, value, isAnnounced) {
    const earlier = input.value;
    input.value = value;
    if (input.value === '' && value !== '') {
      input.value = earlier;
      return null;
    }
    const taken = input.value;
    if (isAnnounced) announce(input);
    return taken;
  },

  /** @param {HTMLInputElement} input */
  isReadOnly: (input) => input.readOnly,

  /**
   * @param {HTMLInputElement} input
   * @param {string} site
   */
  takesPassword(input, site) {
    const isForPassword = input.type === 'password' || input.autocomplete.endsWith('-password');
    return isForPassword && input.matches(':focus') && origin === site;
  },

  /** @param {HTMLInputElement} input */
  valueOf: (input) => input.value,

  /**
   * @param {HTMLSelectElement} select
   * @param {number[]} indexes
   * @param {boolean} isAnnounced
   */
  choose(select, indexes, isAnnounced) {
    if (select.multiple) for (const option of select.options) option.selected = indexes.includes(option.index);
    else select.selectedIndex = indexes[0];
    if (isAnnounced) announce(select);
  },

  /** @param {HTMLSelectElement} select */
  chosen: (select) => select.selectedIndex,

  /**
   * What the browser will say instead of submitting.
   * @param {HTMLFormElement} form
   */
  objections(form) {
    if (form.hasAttribute('novalidate')) return [];
    /** @type {NodeListOf<HTMLInputElement>} */
    const fields = form.querySelectorAll(':is(input, select, textarea):invalid');
    return [...fields].map((it) => `${it.labels?.[0]?.innerText || it.ariaLabel || it.name}: ${it.validationMessage}`);
  },

  /**
   * @param {HTMLInputElement} input
   * @param {Upload[]} files
   */
  setFiles(input, files) {
    if (files.length > 1 && !input.multiple) return false;
    input.files = transferOf(files).files;
    announce(input);
    return true;
  },

  /**
   * Whether the page took them.
   * @param {Node} node
   * @param {Upload[]} files
   */
  dropFiles(node, files) {
    const zone = elementOf(node);
    const { x, y, width, height } = zone.getBoundingClientRect();
    const at = { clientX: x + width / 2, clientY: y + height / 2 };
    const init = { ...at, dataTransfer: transferOf(files), bubbles: true, cancelable: true, composed: true };
    return ['dragenter', 'dragover', 'drop'].map((type) => zone.dispatchEvent(new DragEvent(type, init))).includes(false);
  },

  /**
   * Scrolls what holds the node, or else what is in the middle of the screen. Gives the pixels moved, and those left.
   * @param {Node} node
   * @param {number} right
   * @param {number} down Both are in screens.
   */
  scroll(node, right, down) {
    const page = scrollerOf(null);
    const isTall = page.scrollHeight > page.clientHeight + 100;
    const middle = isTall ? null : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    const box = scrollerOf(node === document ? middle : elementOf(node));
    const before = box.scrollTop + box.scrollLeft;
    box.scrollBy({ left: right * box.clientWidth, top: down * box.clientHeight, behavior: 'instant' });
    const left = box.scrollHeight - box.clientHeight - box.scrollTop;
    return [Math.abs(box.scrollTop + box.scrollLeft - before), left].map(Math.round);
  },

  selection() {
    const active = helpers.focused();
    return active?.matches('[type=password]') ? '' : String(getSelection());
  },

  contentType: () => document.contentType,

  /**
   * Whether the passage is there. With none, it clears them all.
   * @param {Node} _
   * @param {string} passage
   */
  highlight(_, passage) {
    const wanted = passage.toLowerCase().replace(/\s/g, '');
    if (!wanted) return CSS.highlights.delete(HIGHLIGHT);
    /** @type {[Node, number][]} */
    const places = [];
    let letters = '';
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (!node.parentElement?.checkVisibility()) continue;
      for (const { 0: letter, index } of (node.nodeValue ?? '').matchAll(/\S/g)) {
        letters += letter.toLowerCase()[0];
        places.push([node, index]);
      }
    }
    const start = letters.indexOf(wanted);
    if (start < 0) return false;
    const [range, [last, end]] = [new Range(), places[start + wanted.length - 1]];
    range.setStart(...places[start]);
    range.setEnd(last, end + 1);
    if (!CSS.highlights.has(HIGHLIGHT)) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`::highlight(${HIGHLIGHT}) { background: #ffe066; color: #000 }`);
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    }
    CSS.highlights.set(HIGHLIGHT, new Highlight(...(CSS.highlights.get(HIGHLIGHT) ?? []), range));
    helpers.reveal(last, 'center');
    return true;
  },
};
