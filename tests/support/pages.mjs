// Working a page through the tools, as a model would.
import assert from 'node:assert/strict';

/** @import { ExtensionApp } from './extension.mjs' */
/** @import { serveFixtures } from './fixtures.mjs' */
/** @typedef {[action: string, target?: string | number | null, value?: string]} Step A target is a name or a ref. */

/**
 * The ref of the element named `name` in a tool's text.
 * @param {string} text
 * @param {string} name
 */
export function refIn(text, name) {
  const line = text.split('\n').find((line) => /\[\d+\] \S+ "/.test(line) && line.includes(`"${name}"`));
  assert(line, `no element is named "${name}" in:\n${text}`);
  return Number(line.match(/\[(\d+)\]/)?.[1]);
}

/**
 * Opens a project, and a website that the user always allows.
 * @param {ExtensionApp} app
 * @param {Parameters<typeof serveFixtures>[0]} [routes]
 * @param {import('./folder.mjs').Files} [files]
 */
export async function browse(app, routes, files) {
  const [folder, site] = [await app.openNew(files), await app.fixtures(routes)];
  const trusted = [site.url, site.at('localhost')];
  await app.store('local', 'settings', { ...(await app.stored('local', 'settings')), trusted_sites: trusted });
  /** @param {object} [args] */
  const read = (args) => app.use('page_read', { mode: 'elements', ...args });
  /** @param {string} name */
  const ref = async (name) => refIn(await read({ find: name }), name);
  /** @param {Step[]} steps */
  async function attempt(...steps) {
    const actions = [];
    for (const [action, target, value] of steps) {
      actions.push({ action, ref: typeof target === 'string' ? await ref(target) : target, value });
    }
    return app.tool('page_act', { actions });
  }
  return {
    folder,
    site,
    read,
    ref,
    attempt,
    /**
     * Opens a page, or a path of the site. Gives Playwright's view of its tab, and the model's.
     * @param {string} html
     */
    async open(html) {
      const url = html.startsWith('/') ? site.url + html : site.add(html);
      const view = await app.use('page_open', { url });
      return { view, tab: await app.tab(url) };
    },
    /**
     * Actions that must succeed without a card.
     * @param {Step[]} steps
     */
    async act(...steps) {
      const { result, cards } = await app.answering('deny', attempt(...steps));
      assert.deepEqual([result.status, cards], ['ok', []], result.text);
      return result.text;
    },
  };
}
