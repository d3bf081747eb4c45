// A real llama-server on a free loopback port.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { serve, until } from '../support/index.mjs';

const TEMPLATE = fileURLToPath(new URL('template.jinja', import.meta.url));

/** @param {string} key The API key that it demands. */
export async function serveLlama(key) {
  const model = process.env.DESKHAND_LLAMA_MODEL;
  if (!model) throw new Error('there is no model; run `cargo xtask llama`');
  const url = await freeAddress();
  const { hostname, port } = new URL(url);
  const flags = [
    ['--model', model, '--jinja', '--chat-template-file', TEMPLATE],
    ['--host', hostname, '--port', port, '--api-key', key],
    // The same short answer on every run.
    ['--temp', '0', '--n-predict', '64'],
    ['--threads', '1', '--parallel', '1', '--ctx-size', '4096'],
  ];
  const server = spawn('llama-server', flags.flat(), { stdio: ['ignore', 'ignore', 'pipe'] });
  process.once('exit', () => server.kill());
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  server.on('error', (error) => (log += error.message));

  await until(async () => {
    if (server.exitCode !== null) throw new Error(`llama-server did not start:\n${log}`);
    return (await fetch(`${url}/health`).catch(() => undefined))?.ok;
  });
  return { url, close: () => server.kill() };
}

async function freeAddress() {
  const placeholder = await serve(() => {});
  placeholder.close();
  return placeholder.url;
}
