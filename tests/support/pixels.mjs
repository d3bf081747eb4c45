// Looks at pictures, with the browser as the decoder.
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './scratch.mjs';

/** @import { Page } from 'playwright-core' */

/**
 * A picture's size, a checksum of its pixels, and the heights of the runs of strong colour along `row`, which is a
 * share of its height. In a column chart those are the columns.
 * @param {Page} page
 * @param {Uint8Array} png
 */
export function look(page, png, row = 0.5) {
  return page.evaluate(
    async ({ base64, row }) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      const { width, height } = picture;
      const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext('2d'));
      canvas.drawImage(picture, 0, 0);
      const { data } = canvas.getImageData(0, 0, width, height);
      /** @type {(x: number, y: number) => boolean} */
      const isBlue = (x, y) => data[(y * width + x) * 4 + 2] - data[(y * width + x) * 4] > 60;
      const columns = [];
      for (let x = 0, run = 0, y = Math.floor(height * row); x < width; x++) {
        run = isBlue(x, y) ? run + 1 : 0;
        if (run !== 20) continue;
        let [top, bottom] = [y, y];
        while (isBlue(x, top - 1)) top--;
        while (isBlue(x, bottom + 1)) bottom++;
        columns.push(bottom - top + 1);
      }
      return { width, height, columns, checksum: data.reduce((sum, byte) => (sum * 31 + byte) | 0, 0) };
    },
    { base64: Buffer.from(png).toString('base64'), row },
  );
}

/** The environment in which a browser on Linux has one Latin font and no other. Other systems ignore it. */
export function withoutFonts() {
  const folder = scratch('fonts');
  const font = '../../node_modules/@expo-google-fonts/caladea/400Regular/Caladea_400Regular.ttf';
  copyFileSync(new URL(font, import.meta.url), join(folder, 'only.ttf'));
  writeFileSync(join(folder, 'fonts.conf'), `<fontconfig><dir>${folder}</dir><cachedir>${folder}</cachedir></fontconfig>`);
  return { FONTCONFIG_FILE: join(folder, 'fonts.conf') };
}
