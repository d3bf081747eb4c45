// The words that are selected on drawn pages. Each is placed by itself, so only their positions tell where lines end.

/**
 * @param {HTMLElement} scroller
 * @returns {{ text: string, first: number, last: number } | null} With the indices of its first and last page.
 */
export function selectedText(scroller) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  if (!range.intersectsNode(scroller)) return null;
  const walker = document.createTreeWalker(scroller, NodeFilter.SHOW_TEXT);
  let [text, first, last] = ['', -1, -1];
  /** @type {DOMRect | undefined} */
  let previous;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!node.parentElement || !range.intersectsNode(node)) continue;
    const start = node === range.startContainer ? range.startOffset : 0;
    const words = node.textContent?.slice(start, node === range.endContainer ? range.endOffset : undefined);
    if (!words) continue;
    const box = node.parentElement.getBoundingClientRect();
    text += (previous ? between(previous, box, /\s/.test(text.slice(-1) + words[0])) : '') + words;
    previous = box;
    last = Number(/** @type {HTMLElement} */ (node.parentElement.closest('.page')).dataset.index);
    if (first < 0) first = last;
  }
  return text.trim() ? { text: text.toWellFormed(), first, last } : null;
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} next
 * @param {boolean} hasSpace
 */
function between(one, next, hasSpace) {
  if (next.top >= one.bottom - one.height / 3 || next.bottom <= one.top + one.height / 3) return '\n';
  const gap = Math.max(next.left - one.right, one.left - next.right);
  return !hasSpace && gap > one.height / 5 ? ' ' : '';
}
