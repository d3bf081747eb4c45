// The canvas behind `office render`. It runs in the Office worker, and `office/command/src/render` decides what to draw.
import { contentsOf, faultsOf, openDeck, openDocument, openWorkbook } from './ooxml.js';

/** @typedef {{ top: number, left: number, bottom: number, right: number }} Area Rows and columns count from 1. */

/** The most that `measure` reports, in pixels. It is more than one picture takes in. */
const RULER = 4000;
/** The row numbers and column letters fit in a strip this thick. */
const HEADINGS = 8;

/**
 * @param {'xlsx' | 'docx' | 'pptx'} format
 * @param {Uint8Array} bytes
 */
export async function open(format, bytes) {
  if (format === 'xlsx') return sheets(await openWorkbook(bytes));
  const file = await (format === 'docx' ? openDocument : openDeck)(bytes);
  return {
    ...file,
    pages: () => file.pages,
    /** @param {{ index: number, width: number }} request */
    page: async ({ index, width }) => png(await file.draw(index, width, 1)),
  };
}

/** @param {import('@silurus/ooxml/xlsx').XlsxWorkbook} book */
function sheets(book) {
  /**
   * @param {number} index
   * @param {Area} area
   * @param {{ width: number, height: number, dpr: number }} size
   */
  function draw(index, { top, left, bottom, right }, size) {
    const viewport = { row: top, col: left, rows: bottom - top + 1, cols: right - left + 1 };
    return book.renderViewportToBitmap(index, viewport, { ...size, freezeRows: 0, freezeCols: 0 });
  }
  return {
    pages: () => book.sheetNames.map((name, index) => ({ name, hidden: book.isHidden(index) })),

    /** @param {{ index: number }} request */
    contents: async ({ index }) => contentsOf(await book.getWorksheet(index)),

    /**
     * The library does not tell how large it makes rows and columns, so this sees where their headings end.
     * @param {{ index: number, area: Area }} request
     */
    async measure({ index, area }) {
      const across = await draw(index, area, { width: RULER, height: HEADINGS, dpr: 1 });
      const down = await draw(index, area, { width: HEADINGS, height: RULER, dpr: 1 });
      return { width: inkedLength(across), height: inkedLength(down) };
    },

    /** @param {{ index: number, area: Area, width: number, height: number, scale: number }} request */
    cells: async ({ index, area, width, height, scale }) => png(await draw(index, area, { width, height, dpr: scale })),
    faults: () => faultsOf(book),
    close: () => book.destroy(),
  };
}

/**
 * How many pixels of a strip are not white, along its middle.
 * @param {ImageBitmap} strip
 */
function inkedLength(strip) {
  const [width, height] = strip.width > strip.height ? [strip.width, 1] : [1, strip.height];
  const context = onWhite(strip);
  const { data } = context.getImageData(width === 1 ? 2 : 0, height === 1 ? 2 : 0, width, height);
  return new Uint32Array(data.buffer).reduce((count, pixel) => count + Number(pixel !== 0xffffffff), 0);
}

/** @param {ImageBitmap} picture */
function onWhite(picture) {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, 0, 0);
  picture.close();
  return context;
}

/** @param {ImageBitmap} picture */
async function png(picture) {
  return new Uint8Array(await (await onWhite(picture).canvas.convertToBlob()).arrayBuffer());
}
