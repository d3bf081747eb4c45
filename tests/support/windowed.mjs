// Chromium with real windows on a virtual screen, and without Playwright, which makes every tab act as if in front.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from './app.mjs';
import { browserSetup } from './browser.mjs';
import { required } from './programs.mjs';

/** @import { Readable, Writable } from 'node:stream' */

/**
 * Opens `url`. Only the targets that `evaluator` is asked for are attached to.
 * @param {string} url
 * @param {import('./browser.mjs').LaunchOptions} options
 */
export async function launchWindowed(url, options) {
  const screen = spawn(required('xvfb'), ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp']);
  const display = `:${String((await once(screen.stdout, 'data'))[0]).trim()}`;
  const { profile, args } = browserSetup(options);
  const flags = ['--no-sandbox', '--remote-debugging-pipe', '--password-store=basic', `--user-data-dir=${profile}`];
  const browser = spawn(required('chromium'), [...args, ...flags, url], {
    env: { ...process.env, DISPLAY: display },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const [commands, answers] = /** @type {[Writable, Readable]} */ (browser.stdio.slice(3));
  /** @type {((message: any) => void)[]} */
  const waiting = [];
  let unread = '';
  answers.setEncoding('utf8').on('data', (chunk) => {
    const messages = (unread + chunk).split('\0');
    unread = messages.pop() ?? '';
    for (const message of messages.map((text) => JSON.parse(text))) waiting[message.id - 1]?.(message);
  });
  /**
   * @param {string} method
   * @param {object} [params]
   * @param {string} [sessionId]
   */
  async function send(method, params, sessionId) {
    const { result, error } = await new Promise((resolve) => {
      commands.write(`${JSON.stringify({ id: waiting.push(resolve), method, params, sessionId })}\0`);
    });
    if (error || result.exceptionDetails) throw new Error(JSON.stringify(error ?? result.exceptionDetails));
    return result;
  }
  return {
    display,
    /**
     * A function that evaluates JavaScript in the page or worker whose address has `part`.
     * @param {string} part
     */
    async evaluator(part) {
      /** @param {{ url: string }} target */
      const isIt = ({ url }) => url.includes(part) && !url.includes('/assets/');
      const { targetId } = await until(async () => (await send('Target.getTargets')).targetInfos.find(isIt));
      const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
      return async (/** @type {string} */ expression) => {
        const params = { expression, awaitPromise: true, returnByValue: true };
        return (await send('Runtime.evaluate', params, sessionId)).result.value;
      };
    },
    async close() {
      const closed = once(browser, 'exit');
      void send('Browser.close');
      await closed;
      screen.kill();
    },
  };
}
