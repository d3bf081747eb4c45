// Pages or slides in a scrolling column. Only those near the viewport hold a picture.
import { selectedText } from './selection.js';

/** @import { Paged } from './ooxml.js' */
/** @import { Stage, View } from './pane.js' */

const MOST_PIXELS = 16e6;
/** As in `72-viewer.css`. */
const PADDING = 12;

/**
 * @param {Paged} file
 * @param {Stage} stage
 * @returns {View}
 */
export function showPages(file, { element, label, memory, report }) {
  const scroller = Object.assign(document.createElement('div'), { className: 'pages', tabIndex: 0 });
  Object.assign(scroller, { role: 'region', ariaLabel: label });
  const pages = file.pages.map(({ width, height, hidden }, index) => {
    const box = scroller.appendChild(document.createElement('div'));
    box.className = hidden ? 'page dimmed' : 'page';
    box.style.cssText = `--width: ${width}px; --height: ${height}px`;
    box.dataset.index = String(index);
    return { box, index, width, height, isNear: false, drawnAt: 0 };
  });
  const widest = pages.reduce((most, page) => Math.max(most, page.width), 1);
  /** @type {number | null} */
  let chosen = memory?.chosen ?? null;
  let [scale, isDrawing] = [0, false];
  const closed = new AbortController();

  function resize() {
    const next = chosen ?? (scroller.clientWidth - 2 * PADDING) / widest;
    if (next <= 0 || next === scale) return;
    const share = scroller.scrollTop / scroller.scrollHeight;
    scale = next;
    scroller.style.setProperty('--scale', String(scale));
    scroller.scrollTop = share * scroller.scrollHeight;
    report({ scale });
    void drawNear();
  }

  /** One page at a time, so that those scrolled past are never drawn. */
  async function drawNear() {
    if (isDrawing) return;
    isDrawing = true;
    try {
      const distance = (/** @type {typeof pages[0]} */ page) => Math.abs(page.box.offsetTop - scroller.scrollTop);
      const due = () => pages.filter((page) => page.isNear && page.drawnAt !== scale);
      while (!closed.signal.aborted && due().length > 0) await draw(due().sort((a, b) => distance(a) - distance(b))[0]);
    } catch (error) {
      if (!closed.signal.aborted) report({ failure: String(/** @type {Error} */ (error).message) });
    }
    isDrawing = false;
  }

  /** @param {typeof pages[0]} page */
  async function draw(page) {
    page.drawnAt = scale;
    const density = Math.min(scale * devicePixelRatio, Math.sqrt(MOST_PIXELS / (page.width * page.height)));
    // The words are laid out once at 100% and scaled by the style sheet, so a selection outlasts a zoom.
    const words = page.box.querySelector('.words') ? undefined : document.createElement('div');
    const picture = await file.draw(page.index, page.width, density, words);
    const canvas = Object.assign(document.createElement('canvas'), { width: picture.width, height: picture.height });
    canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
    page.box.querySelector('canvas')?.remove();
    page.box.prepend(canvas);
    if (words) page.box.appendChild(Object.assign(document.createElement('div'), { className: 'words' })).append(words);
    if (!page.isNear) release(page);
  }

  /** @param {typeof pages[0]} page */
  function release(page) {
    page.drawnAt = 0;
    page.box.querySelector('canvas')?.remove();
    if (!getSelection()?.containsNode(page.box, true)) page.box.replaceChildren();
  }

  /** The line that decides moves from the top of the viewport to its bottom, so the first and last pages are reached. */
  function current() {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const line = scrollTop + (clientHeight * scrollTop) / Math.max(1, scrollHeight - clientHeight);
    return pages.findLast((page) => page.box.offsetTop <= line) ?? pages[0];
  }

  /** @param {IntersectionObserverEntry[]} entries */
  function follow(entries) {
    for (const { target, isIntersecting } of entries) {
      const page = pages[Number(/** @type {HTMLElement} */ (target).dataset.index)];
      page.isNear = isIntersecting;
      if (!isIntersecting && page.drawnAt) release(page);
    }
    void drawNear();
  }

  /** @param {KeyboardEvent} event */
  function selectPage(event) {
    if (event.key !== 'a' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    getSelection()?.selectAllChildren(current().box);
  }

  /** @param {ClipboardEvent} event The browser would run the lines together. */
  function copy(event) {
    const selection = selectedText(scroller);
    if (!selection) return;
    event.clipboardData?.setData('text/plain', selection.text);
    event.preventDefault();
  }

  element.replaceChildren(scroller);
  resize();
  scroller.scrollTo(memory?.left ?? 0, memory?.top ?? 0);
  const nearness = new IntersectionObserver(follow, { root: scroller, rootMargin: '50% 100%' });
  for (const page of pages) nearness.observe(page.box);
  const size = new ResizeObserver(() => requestAnimationFrame(resize));
  size.observe(scroller);
  const { signal } = closed;
  scroller.addEventListener('scroll', () => report({ place: current().index }), { signal });
  scroller.addEventListener('keydown', selectPage, { signal });
  document.addEventListener('copy', copy, { signal });
  document.addEventListener('selectionchange', () => report({ selection: selectedText(scroller) }), { signal });
  report({ pages: pages.length, place: current().index });

  return {
    zoom(next) {
      chosen = next;
      resize();
    },
    memory: () => ({ chosen, left: scroller.scrollLeft, top: scroller.scrollTop }),
    close() {
      closed.abort();
      nearness.disconnect();
      size.disconnect();
      scroller.remove();
      file.close();
    },
  };
}
