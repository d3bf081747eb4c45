// Plays the main job in the built site and saves its end as the README's picture: `node tests/ui/screenshot.mjs`.
import { fileURLToPath } from 'node:url';
import { App, launch, serveModel, serveSite } from '../support/index.mjs';
import { button } from './page.mjs';
import { SCRIPT, TASK } from './story.mjs';

const path = fileURLToPath(new URL('../../docs/screenshot.png', import.meta.url));
const [browser, site, model] = await Promise.all([launch(), serveSite(), serveModel(SCRIPT)]);
try {
  const page = await browser.newPage();
  const app = new App(page, site);
  await page.setViewportSize({ width: 1440, height: 940 });
  await app.load();
  await app.configure({ dataNoticeAccepted: true, model: { ...model.settings(), name: 'scripted model' } });
  await page.getByRole('button', { name: 'Try the sample' }).click();
  await button(page, TASK).click();
  await button(page, 'Review').click();
  await page.locator('.diff table').nth(1).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path, animations: 'disabled' });
} finally {
  await Promise.all([browser.close(), site.close(), model.close()]);
}
