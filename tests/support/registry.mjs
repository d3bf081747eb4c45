// An npm registry on loopback, and the real npm as its other client.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { scratch } from './scratch.mjs';
import { serve } from './server.mjs';

/**
 * A package.json, with the package's other files under `contents`. The last release of a name is its latest.
 * @typedef {{ name: string, version: string, contents?: Record<string, string>, [field: string]: unknown }} Release
 */

const CORS = { 'access-control-allow-origin': '*', 'access-control-allow-headers': 'authorization' };

/**
 * @param {Release[]} releases
 * @param {{ token?: string }} [options] With a token, it refuses any other, and quotes what it was given.
 */
export async function serveRegistry(releases, { token } = {}) {
  /** @type {Map<string, Buffer>} */
  const bodies = new Map();
  /** @type {{ path: string, authorization?: string }[]} */
  const requests = [];
  const server = await serve(({ method, url = '', headers: { authorization } }, response) => {
    if (method === 'OPTIONS') return response.writeHead(204, CORS).end();
    const path = decodeURIComponent(url);
    requests.push({ path, authorization });
    if (token && authorization !== `Bearer ${token}`) {
      return response.writeHead(401, `Bad ${authorization}`, CORS).end(`${authorization} is not known`);
    }
    const type = path.endsWith('.tgz') ? 'application/octet-stream' : 'application/json';
    response.writeHead(bodies.has(path) ? 200 : 404, { ...CORS, 'content-type': type }).end(bodies.get(path));
  });
  for (const { contents, ...manifest } of releases) {
    const { name, version } = manifest;
    const path = `/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const bytes = archive({ 'package.json': JSON.stringify(manifest), ...contents });
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
    const earlier = JSON.parse(bodies.get(`/${name}`)?.toString() ?? '{}').versions;
    const versions = { ...earlier, [version]: { ...manifest, dist: { tarball: server.url + path, integrity } } };
    const document = { name, 'dist-tags': { latest: version }, versions };
    bodies.set(path, bytes).set(`/${name}`, Buffer.from(JSON.stringify(document)));
  }
  return { ...server, requests };
}

/**
 * Runs the real npm with an empty cache and none of the user's settings, and returns what it printed.
 * @param {string} cwd
 * @param {{ url: string }} registry
 * @param {string[]} args
 */
export async function realNpm(cwd, registry, ...args) {
  const home = scratch('npm');
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name));
  const settings = {
    registry: registry.url,
    cache: home,
    userconfig: join(home, 'npmrc'),
    noproxy: '127.0.0.1',
    audit: 'false',
    fund: 'false',
    update_notifier: 'false',
  };
  const own = Object.entries(settings).map(([key, value]) => [`npm_config_${key}`, value]);
  const env = Object.fromEntries([...inherited, ...own]);
  return (await promisify(execFile)('npm', args, { cwd, env, shell: process.platform === 'win32' })).stdout;
}

/** @param {Record<string, string>} files */
function archive(files) {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(text)];
    header.write(`package/${path}`, 0, 100);
    header.write('0000644', 100);
    header.write(body.length.toString(8).padStart(11, '0'), 124);
    // The checksum counts its own field as spaces. The type that follows it is a plain file.
    header.write('        0', 148);
    header.write('ustar\x0000', 257);
    header.write(`${header.reduce((sum, byte) => sum + byte).toString(8).padStart(6, '0')}\0`, 148);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
