// A web server on a free loopback port.
import { once } from 'node:events';
import { createServer } from 'node:http';

/** @param {import('node:http').RequestListener} handle */
export async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
