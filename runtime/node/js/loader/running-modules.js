// Which ES modules are in the middle of being evaluated. QuickJS cannot link to one of those, and does not say so.

/** The modules that import each module. @type {Map<string, string[]>} */
const importers = new Map();

/** @param {string} url @param {string} parent */
export function noteImport(url, parent) {
  if (!importers.has(url)) importers.set(url, []);
  importers.get(url)?.push(parent);
}

/** @returns {NodeJS.CallSite[]} */
function callers() {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, {
    stackTraceLimit: Infinity,
    prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ sites) => sites,
  });
  try {
    return /** @type {any} */ (new Error().stack);
  } finally {
    Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  }
}

/** Those whose bodies are on the stack, and those that wait for them. */
export function runningModules() {
  const bodies = callers().filter((site) => !site.getFunction());
  const running = new Set(bodies.map((site) => site.getScriptNameOrSourceURL() ?? ''));
  for (const url of running) for (const parent of importers.get(url) ?? []) running.add(parent);
  return running;
}
