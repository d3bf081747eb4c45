// Opens workbooks, documents and decks with @silurus/ooxml, for the file pane and for `office render`.
import { chartEx } from '@silurus/ooxml/chart-ex';
import { math } from '@silurus/ooxml/math';
import { threeD } from '@silurus/ooxml/three-d';
import { tiff } from '@silurus/ooxml/tiff';
import { standIns } from './fonts.js';

/**
 * @typedef {object} Paged A file that is drawn page by page.
 * @property {{ width: number, height: number, hidden?: boolean }[]} pages In CSS pixels.
 * @property {(index: number, width: number, density: number, text?: HTMLDivElement) => Promise<ImageBitmap>} draw
 *   Draws a page `width` CSS pixels wide, and fills `text` with its words, to be selected.
 * @property {() => string[]} faults What could not be read so far.
 * @property {() => void} close
 */

const PIXELS_PER_POINT = 96 / 72;
const EMU_PER_PIXEL = 9525;
const SHEET_LIMITS = { maxRows: 500_000, maxCells: 500_000, maxOwnedUtf8Bytes: 64e6, maxJsonBytes: 128e6 };

/** @param {{ fontResolver: typeof import('@silurus/ooxml/docx').fontResolver }} library */
function options({ fontResolver }) {
  // In its other mode the library starts workers from blob: addresses, which the site's policy forbids.
  const mode = /** @type {const} */ ('worker');
  const cjkFallback = /** @type {'auto' | 'sc'} */ (/^(ja|ko|zh)/.test(navigator.language) ? 'auto' : 'sc');
  return { mode, cjkFallback, fonts: [fontResolver(standIns)], chartEx, math, threeD, tiff };
}

/** @param {{ partFailures: readonly { message: string }[] }} file */
export const faultsOf = (file) => file.partFailures.map(({ message }) => message);

/** @param {Uint8Array} bytes */
export async function openWorkbook(bytes) {
  const library = await import('@silurus/ooxml/xlsx');
  return library.XlsxWorkbook.load(bytes.slice().buffer, { ...options(library), xlsxWorksheetLimits: SHEET_LIMITS });
}

/**
 * How far a sheet's cells and drawings reach. A drawing ends `beyond` the top left corner of a cell.
 * @param {import('@silurus/ooxml/xlsx').Worksheet} sheet
 */
export function contentsOf(sheet) {
  let [lastRow, lastColumn] = [1, 1];
  /** @type {(row: number, column: number) => void} */
  const reach = (row, column) => void ([lastRow, lastColumn] = [Math.max(lastRow, row), Math.max(lastColumn, column)]);
  for (const row of sheet.rows) {
    for (const cell of row.cells) if (cell.value.type !== 'empty' || cell.formula) reach(cell.row, cell.col);
  }
  for (const merged of sheet.mergeCells) reach(merged.bottom, merged.right);
  const drawings = [...sheet.charts, ...sheet.images, ...(sheet.shapeGroups ?? [])].map((anchor) => ({
    row: Math.max(0, anchor.toRow) + 1,
    column: Math.max(0, anchor.toCol) + 1,
    beyond: { width: anchor.toColOff / EMU_PER_PIXEL, height: anchor.toRowOff / EMU_PER_PIXEL },
  }));
  return { lastRow, lastColumn, drawings, isChart: Boolean(sheet.isChartSheet) };
}

/**
 * @param {Uint8Array} bytes
 * @returns {Promise<Paged>}
 */
export async function openDocument(bytes) {
  const library = await import('@silurus/ooxml/docx');
  const file = await library.DocxDocument.load(bytes.slice().buffer, { ...options(library), showTrackedChanges: true });
  const pages = Array.from({ length: file.pageCount }, (_, index) => {
    const { widthPt, heightPt } = file.pageSize(index);
    return { width: widthPt * PIXELS_PER_POINT, height: heightPt * PIXELS_PER_POINT };
  });
  return {
    pages,
    async draw(index, width, dpr, text) {
      /** @type {import('@silurus/ooxml/docx').DocxTextRunInfo[]} */
      const runs = [];
      const picture = await file.renderPageToBitmap(index, { width, dpr, onTextRun: (run) => runs.push(run) });
      // With no handler for links, they are plain text.
      if (text) library.buildDocxTextLayer(text, runs, width, (width * pages[index].height) / pages[index].width);
      if (text) stretch(text, runs);
      return picture;
    },
    faults: () => faultsOf(file),
    close: () => file.destroy(),
  };
}

/**
 * @param {Uint8Array} bytes
 * @returns {Promise<Paged>}
 */
export async function openDeck(bytes) {
  const library = await import('@silurus/ooxml/pptx');
  const file = await library.PptxPresentation.load(bytes.slice().buffer, options(library));
  const size = { width: file.slideWidth / EMU_PER_PIXEL, height: file.slideHeight / EMU_PER_PIXEL };
  return {
    pages: Array.from({ length: file.slideCount }, (_, index) => ({ ...size, hidden: file.isHidden(index) })),
    async draw(index, width, dpr, text) {
      /** @type {import('@silurus/ooxml/pptx').PptxTextRunInfo[]} */
      const runs = [];
      const picture = await file.renderSlideToBitmap(index, { width, dpr, onTextRun: (run) => runs.push(run) });
      if (text) library.buildPptxTextLayer(text, runs, width, (width * size.height) / size.width);
      if (text) stretch(text, runs);
      return picture;
    },
    faults: () => faultsOf(file),
    close: () => file.destroy(),
  };
}

/**
 * Only the library's worker has our fonts, so each run of selectable text is stretched to the width that was drawn.
 * @param {HTMLElement} layer
 * @param {{ text: string, font: string, w: number }[]} runs
 */
function stretch(layer, runs) {
  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  for (const span of layer.querySelectorAll('span')) {
    const { text, font, w } = runs[Number(span.dataset.runIndex)];
    ruler.font = font;
    const transform = `${span.style.transform} scaleX(${w / ruler.measureText(text).width})`;
    Object.assign(span.style, { transform, transformOrigin: '0 0', letterSpacing: '0', width: '' });
  }
}
