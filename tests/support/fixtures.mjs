// A website for the extension to work on, which keeps every request that it gets.
import { buffer } from 'node:stream/consumers';
import { serve } from './server.mjs';

/** @import { IncomingHttpHeaders, ServerResponse } from 'node:http' */
/** @typedef {{ method: string, url: string, host: string, headers: IncomingHttpHeaders, body: string }} Logged */
/**
 * A page's HTML, or a function that returns it or answers by itself.
 * @typedef {string | ((request: Logged, response: ServerResponse) => unknown)} Route
 */

/** @param {Record<string, Route>} [routes] By path, without the query. Any other path is a 404. */
export async function serveFixtures(routes = {}) {
  const known = new Map(Object.entries(routes));
  /** @type {Logged[]} */
  const requests = [];
  const server = await serve(async (request, response) => {
    const { method = 'GET', url = '/', headers } = request;
    const logged = { method, url, host: headers.host ?? '', headers, body: '' };
    // The browser asks for this of its own accord.
    if (url !== '/favicon.ico') requests.push(logged);
    logged.body = String(await buffer(request).catch(() => ''));
    const route = known.get(url.split('?')[0]);
    response.statusCode = route === undefined ? 404 : 200;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    const html = typeof route === 'function' ? await route(logged, response) : (route ?? 'Not found');
    if (typeof html === 'string') response.end(/^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`);
  });
  return {
    ...server,
    requests,
    /**
     * The server's origin under another name, such as `shop.example` or `localhost`.
     * @param {string} host
     */
    at: (host) => server.url.replace('127.0.0.1', host),
    /**
     * Adds a page and returns its address.
     * @param {Route} route
     */
    add(route, path = `/page-${known.size + 1}`) {
      known.set(path, route);
      return server.url + path;
    },
  };
}
