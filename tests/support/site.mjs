// Serves the built site with its `_headers`, so that tests run under the policy that users get.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync } from 'node:zlib';
import { serve } from './server.mjs';

export const SITE = resolve(process.env.DESKHAND_SITE || fileURLToPath(new URL('../../dist/site', import.meta.url)));
const REPORT_PATH = '/csp-report';

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** The site's files by URL path. They are held in memory, so a new build does not disturb a running test. */
export function readSite() {
  if (!existsSync(SITE)) throw new Error(`there is no site in ${SITE}; run \`cargo xtask dist\``);
  const paths = readdirSync(SITE, { recursive: true, encoding: 'utf8' });
  const files = paths.filter((path) => statSync(join(SITE, path)).isFile());
  return new Map(files.map((path) => [`/${path.replaceAll('\\', '/')}`, readFileSync(join(SITE, path))]));
}

/** @param {Uint8Array} bytes */
export const brotliSize = (bytes) => brotliCompressSync(bytes).length;

/**
 * Each server is a new origin, and so has empty storage. `sent` holds the files that it was asked for, and
 * `violations` the browser's CSP reports, which are the only trace of a violation inside a worker.
 */
export async function serveSite(files = readSite()) {
  const rules = parseHeaderRules(String(files.get('/_headers')));
  /** @type {Map<string, Buffer>} */
  const sent = new Map();
  /** @type {string[]} */
  const violations = [];
  const server = await serve((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://site');
    if (pathname === REPORT_PATH) {
      request.on('data', (report) => violations.push(String(report))).on('end', () => response.end());
      return;
    }
    for (const [name, value] of rules.flatMap(({ pattern, headers }) => (pattern.test(pathname) ? headers : []))) {
      response.appendHeader(name, name === 'Content-Security-Policy' ? `${value}; report-uri ${REPORT_PATH}` : value);
    }
    const path = pathname === '/' ? '/index.html' : pathname;
    const file = files.get(path);
    if (file) sent.set(path, file);
    else response.setHeader('Cache-Control', 'no-store');
    const type = MEDIA_TYPES[file ? extname(path) : '.html'] ?? 'application/octet-stream';
    response.writeHead(file ? 200 : 404, { 'content-type': type }).end(file ?? files.get('/404.html'));
  });
  return { ...server, files, sent, violations };
}

/** @param {string} text */
function parseHeaderRules(text) {
  /** @type {{ pattern: RegExp, headers: [string, string][] }[]} */
  const rules = [];
  for (const line of text.split('\n')) {
    const header = line.match(/^\s+([\w-]+):\s*(.*)/);
    if (header) rules.at(-1)?.headers.push([header[1], header[2]]);
    else if (line.startsWith('/')) {
      rules.push({ pattern: new RegExp(`^${line.trim().replaceAll('.', '\\.').replace('*', '.*')}$`), headers: [] });
    }
  }
  return rules;
}
