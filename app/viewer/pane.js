// The drawn view of the file pane. `app/ui/src/views/pane/drawn.rs` loads it, and has all its controls and words.
import { showPages } from './pages.js';

/**
 * @typedef {object} Status As `Status` in `app/ui/src/logic/viewer.rs`.
 * @property {number} scale
 * @property {number} place The page, slide or sheet on show, from 0.
 * @property {number} pages
 * @property {string[]} sheets
 * @property {object | null} selection
 * @property {string | null} failure
 *
 * @typedef {object} View
 * @property {(scale: number | null) => void} zoom With `null` it fits the width.
 * @property {(index: number) => void} [goTo]
 * @property {() => any} memory What the view of the file's next version needs to open at the same spot.
 * @property {() => void} close
 *
 * @typedef {{ element: HTMLElement, label: string, memory: any, report: (news: Partial<Status>) => void }} Stage
 */

/**
 * Opens a file out of sight, and gives a function that shows it and one that drops it.
 * @param {string} format
 * @param {Uint8Array} bytes
 * @returns {Promise<{ show: (stage: Stage) => View | Promise<View>, close: () => void }>}
 */
async function open(format, bytes) {
  if (format === 'xlsx') return (await import('./sheets.js')).openSheets(bytes);
  const file = await (format === 'pdf'
    ? (await import('./pdf.js')).openPdf(bytes)
    : (await import('./ooxml.js'))[format === 'docx' ? 'openDocument' : 'openDeck'](bytes));
  const [fault] = file.faults();
  if (file.pages.length === 0 || (fault && format === 'docx')) {
    file.close();
    throw new Error(fault ?? '');
  }
  return { show: (stage) => showPages(file, stage), close: file.close };
}

/** @param {{ element: HTMLElement, label: string, listener: (status: Status) => void }} options */
export function mount({ element, label, listener }) {
  /** @type {Status} */
  const status = { scale: 1, place: 0, pages: 0, sheets: [], selection: null, failure: null };
  /** @type {View | undefined} */
  let view;
  let [latest, isClosed, work] = [0, false, Promise.resolve()];
  /** @param {Partial<Status>} news */
  const report = (news) => void (isClosed || listener(Object.assign(status, news)));

  /** @type {(format: string, bytes: Uint8Array, turn: number) => Promise<void>} */
  async function replace(format, bytes, turn) {
    if (turn !== latest) return;
    const file = await open(format, bytes);
    if (turn !== latest) return file.close();
    const [memory, hadFocus] = [view?.memory(), element.contains(document.activeElement)];
    view?.close();
    view = undefined;
    report({ selection: null });
    try {
      view = await file.show({ element, label, memory, report });
    } catch (error) {
      file.close();
      throw error;
    }
    if (isClosed) view.close();
    else if (hadFocus) /** @type {HTMLElement | null} */ (element.querySelector('[tabindex="0"]'))?.focus();
  }

  return {
    /** @param {{ format: string, bytes: Uint8Array }} file The last version stays on show until this one is open. */
    show({ format, bytes }) {
      const turn = ++latest;
      work = work
        .then(() => replace(format, bytes, turn))
        .catch((error) => void (turn === latest && report({ failure: String(error?.message ?? error) })));
    },
    /** @param {number | null} scale */
    zoom: (scale) => view?.zoom(scale),
    /** @param {number} index */
    goTo: (index) => view?.goTo?.(index),
    close() {
      [isClosed, latest] = [true, -1];
      view?.close();
    },
  };
}
