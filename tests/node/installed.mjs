// This project's own development packages, as releases for a loopback registry.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const UNUSED_FILE = /(^|\/)node_modules\/|\.(map|md|d\.[cm]?ts|flow|node)$|^package\.json$/;

/** @param {string} folder */
function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(folder.length + 1)
        .replaceAll('\\', '/'),
    )
    .filter((path) => !UNUSED_FILE.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

/**
 * The packages and all that they depend on, without optional ones, which are native.
 * @param {string[]} names
 * @returns {import('../support/registry.mjs').Release[]}
 */
export function installedReleases(names) {
  const releases = new Map();
  /** @param {string} name @param {string | URL} from */
  function add(name, from) {
    const places = createRequire(from).resolve.paths(`${name}/`) ?? [];
    const folder = places.map((place) => join(place, name)).find((path) => existsSync(join(path, 'package.json')));
    if (!folder || releases.has(folder)) return;
    const path = join(folder, 'package.json');
    const manifest = JSON.parse(readFileSync(path, 'utf8'));
    releases.set(folder, { ...manifest, optionalDependencies: {}, contents: filesIn(folder) });
    const peers = Object.keys(manifest.peerDependencies ?? {});
    const needed = peers.filter((peer) => !manifest.peerDependenciesMeta?.[peer]?.optional);
    for (const other of [...Object.keys(manifest.dependencies ?? {}), ...needed]) add(other, path);
  }
  for (const name of names) add(name, import.meta.url);
  return [...releases.values()];
}
