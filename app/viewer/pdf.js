// Opens a PDF with PDF.js. It draws no layer of links or forms, and runs none of the file's scripts.
import { getDocument, GlobalWorkerOptions, TextLayer } from 'pdfjs-dist';
import { fonts, pdfjs } from './addresses.js';

/** @import { PDFPageProxy } from 'pdfjs-dist' */
/** @import { Paged } from './ooxml.js' */

const PIXELS_PER_POINT = 96 / 72;
/** The first that occurs in a page's text chooses its font. */
const EAST_ASIAN = /** @type {const} */ ([
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, 'NotoSansJP_400Regular'],
  [/\p{sc=Hangul}/u, 'NotoSansKR_400Regular'],
  [/\p{sc=Han}/u, 'NotoSansSC_400Regular'],
]);

GlobalWorkerOptions.workerSrc = `${pdfjs}legacy/build/pdf.worker.min.mjs`;

/**
 * @param {Uint8Array} bytes
 * @returns {Promise<Paged>}
 */
export async function openPdf(bytes) {
  const task = getDocument({
    data: bytes.slice(),
    cMapUrl: `${pdfjs}cmaps/`,
    iccUrl: `${pdfjs}iccs/`,
    standardFontDataUrl: `${pdfjs}standard_fonts/`,
    wasmUrl: `${pdfjs}wasm/`,
    // It would name our copies of the standard fonts in CSS, and the site's policy lets CSS load no font.
    useSystemFonts: false,
  });
  /** @type {Map<string, FontFace>} */
  const standIns = new Map();
  function close() {
    for (const face of standIns.values()) document.fonts.delete(face);
    void task.destroy();
  }
  const pages = await task.promise
    .then((file) => Promise.all(Array.from({ length: file.numPages }, (_, index) => file.getPage(index + 1))))
    .catch((error) => {
      close();
      throw error;
    });
  return {
    pages: pages.map((page) => page.getViewport({ scale: PIXELS_PER_POINT })),
    async draw(index, _width, density, container) {
      const page = pages[index];
      let canvas = await paint(page, density);
      if (container) {
        const textContentSource = await page.getTextContent();
        if (await supplyFonts(page, textContentSource.items, standIns)) canvas = await paint(page, density);
        const viewport = page.getViewport({ scale: PIXELS_PER_POINT });
        container.className = 'pdf-words';
        container.style.setProperty('--total-scale-factor', String(viewport.scale * viewport.userUnit));
        await new TextLayer({ textContentSource, container, viewport }).render();
      }
      page.cleanup();
      return createImageBitmap(canvas);
    },
    faults: () => [],
    close,
  };
}

/**
 * @param {PDFPageProxy} page
 * @param {number} density
 */
async function paint(page, density) {
  const viewport = page.getViewport({ scale: PIXELS_PER_POINT * density });
  const canvas = document.createElement('canvas');
  [canvas.width, canvas.height] = [Math.ceil(viewport.width), Math.ceil(viewport.height)];
  await page.render({ canvas, viewport }).promise;
  return canvas;
}

/**
 * East Asian files often leave their fonts to the viewer. Returns whether one was added.
 * @param {PDFPageProxy} page
 * @param {Awaited<ReturnType<PDFPageProxy['getTextContent']>>['items']} items
 * @param {Map<string, FontFace>} standIns
 */
async function supplyFonts(page, items, standIns) {
  const bare = items.filter((item) => 'str' in item).flatMap((item) => {
    const font = page.commonObjs.has(item.fontName) && page.commonObjs.get(item.fontName);
    return font?.missingFile && !standIns.has(font.loadedName) ? [{ str: item.str, family: font.loadedName }] : [];
  });
  const eastAsian = bare.filter(({ str }) => EAST_ASIAN.some(([script]) => script.test(str)));
  const file = EAST_ASIAN.find(([script]) => eastAsian.some(({ str }) => script.test(str)))?.[1];
  const response = file && (await fetch(fonts[file]).catch(() => undefined));
  if (!response || !response.ok) return false;
  const data = await response.arrayBuffer();
  for (const name of new Set(eastAsian.map(({ family }) => family))) {
    const face = await new FontFace(name, data).load();
    standIns.set(name, face);
    document.fonts.add(face);
  }
  return true;
}
