// A workbook's sheets, one at a time, in the library's scrolling grid.
import { XlsxSheetViewer } from '@silurus/ooxml/xlsx';
import { contentsOf, openWorkbook } from './ooxml.js';

/** @import { XlsxSelectionContext, XlsxWorkbook } from '@silurus/ooxml/xlsx' */
/** @import { Stage, View } from './pane.js' */

const MOST_QUOTED = { maxCells: 1000, maxTextCharacters: 100_000 };
/** A sheet that would have to shrink more than this to fit opens at 100%. */
const LEAST_SCALE_UNASKED = 0.55;
/** In pixels: the row numbers at 100%, and room for a scroll bar. */
const [HEADINGS, MARGIN] = [50, 24];

// The library adds an inline style sheet, which the site's policy forbids, unless it finds an element of this name.
// Outside the HTML namespace the element does nothing. `72-viewer.css` has the rules that matter here.
document.head.appendChild(document.createElementNS(null, 'style')).setAttribute('data-xlsx-viewer-styles', '');

/** @param {Uint8Array} bytes */
export async function openSheets(bytes) {
  const book = await openWorkbook(bytes);
  return { show: (/** @type {Stage} */ stage) => showSheets(book, stage), close: () => book.destroy() };
}

/**
 * @param {XlsxWorkbook} book
 * @param {Stage} stage
 * @returns {Promise<View>}
 */
async function showSheets(book, { element, label, memory, report }) {
  const names = book.sheetNames;
  const shown = [...names.keys()].filter((index) => !book.isHidden(index));
  /** @param {Error} error */
  const fail = (error) => report({ failure: error.message });
  const canvas = document.createElement('canvas');
  element.replaceChildren(canvas);
  const viewer = XlsxSheetViewer.fromWorkbook(canvas, book, {
    enableHyperlinks: false,
    // Its cards for comments need an inline style sheet.
    comments: false,
    onError: fail,
    onScaleChange: (scale) => report({ scale }),
    onSheetChange: (index) => report({ place: Math.max(0, shown.indexOf(index)), selection: null }),
    onSelectionContextChange: () => report({ selection: selectedCells(viewer.getSelectionContext(MOST_QUOTED)) }),
  });
  element.querySelector('[data-xlsx-viewport-input]')?.setAttribute('aria-label', label);
  const close = () => {
    viewer.destroy();
    canvas.remove();
    book.destroy();
  };
  let isZoomed = Boolean(memory?.isZoomed);

  /** The library's own fit takes in 26 columns, used or not. */
  async function fittingScale() {
    const { lastColumn, drawings } = contentsOf(await book.getWorksheet(viewer.sheetIndex));
    /** @param {number} col */
    const start = (col) => (viewer.getCellViewportRect({ row: 1, col })?.x ?? 0) / viewer.getScale();
    const reach = (/** @type {number} */ column) => HEADINGS + Math.abs(start(column) - start(1));
    await viewer.setViewportOffset({ x: 0, y: viewer.getViewportOffset().y });
    const ends = drawings.map(({ column, beyond }) => reach(column) + beyond.width);
    return Math.min(1, (element.clientWidth - MARGIN) / Math.max(reach(lastColumn + 1), ...ends));
  }

  /** @param {number} index */
  async function turnTo(index) {
    await viewer.goToSheet(index);
    const scale = isZoomed ? viewer.getScale() : await fittingScale();
    viewer.setScale(isZoomed || scale >= LEAST_SCALE_UNASKED ? scale : 1);
  }

  try {
    const remembered = shown.find((index) => names[index] === memory?.name);
    if (isZoomed) viewer.setScale(memory.scale);
    await turnTo(remembered ?? shown[0] ?? 0);
    if (remembered !== undefined) await viewer.setViewportOffset(memory.offset);
  } catch (error) {
    close();
    throw error;
  }
  report({ pages: shown.length, sheets: shown.map((index) => names[index]), scale: viewer.getScale() });
  return {
    zoom(scale) {
      isZoomed = scale !== null;
      Promise.resolve(scale ?? fittingScale()).then((next) => viewer.setScale(next), fail);
    },
    goTo: (index) => void turnTo(shown[index]).catch(fail),
    memory: () => ({ name: names[viewer.sheetIndex], isZoomed, scale: viewer.getScale(), offset: viewer.getViewportOffset() }),
    close,
  };
}

/** @param {XlsxSelectionContext | null} context */
function selectedCells(context) {
  if (context?.kind !== 'range') return null;
  const cells = context.cells
    .filter((cell) => cell.displayText || cell.formula)
    .map(({ address, displayText, formula }) => ({ ...address, text: displayText, formula: formula ?? '' }));
  return cells.length > 0 ? { sheet: context.sheetName, cells, cut: context.truncated } : null;
}
