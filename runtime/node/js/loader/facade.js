// ES modules that stand for a value: a built-in module, the exports of a CommonJS file, or JSON.

/** Each runs again to refresh the named exports of a built-in module. @type {(() => void)[]} */
export const builtinRefreshers = [];

/** @param {any} value @param {string} name */
function ownValue(value, name) {
  try {
    return Object.hasOwn(value, name) ? value[name] : undefined;
  } catch {
    // A getter that throws leaves only its own export undefined.
    return undefined;
  }
}

/** `load` runs when the module's turn comes. @param {Iterable<string>} exported @param {() => unknown} load */
export function facade(exported, load, isBuiltin = false) {
  const names = [...new Set(exported)].filter((name) => name !== 'default' && name.isWellFormed());
  const variables = ['whole', ...names.map((_, index) => `v${index}`)];
  const list = ['default', ...names].map((name, index) => `${variables[index]} as ${JSON.stringify(name)}`);
  /** @param {(values: unknown[]) => void} assign */
  const fill = (assign) => {
    const value = load();
    const refresh = () => assign([value, ...names.map((name) => ownValue(value, name))]);
    refresh();
    if (isBuiltin) builtinRefreshers.push(refresh);
  };
  const source = `var ${variables}; export { ${list} }; import.meta.fill((values) => { [${variables}] = values; });`;
  return { source, meta: { fill } };
}

const STATIC_IMPORT = /^import\s*(?:[\w$]+\s*,?\s*)?(?:\{([\w$\s,]*)\}\s*)?(?:from\s*)?$/;

/**
 * The names that `source` imports from `specifier`, or `undefined` if it may use any. A facade of only those need not
 * read lazy properties, which would load half of the built-ins.
 * @param {string} source @param {string} specifier
 */
export function importedNames(source, specifier) {
  const names = [];
  let isFound = false;
  for (const quoted of [`'${specifier}'`, `"${specifier}"`]) {
    for (let at = source.indexOf(quoted); at >= 0; at = source.indexOf(quoted, at + 1)) {
      const before = source.slice(Math.max(0, at - 2000), at);
      const match = STATIC_IMPORT.exec(before.slice(Math.max(0, before.lastIndexOf('import'))));
      if (!match) return undefined;
      names.push(...(match[1] ?? '').split(',').map((part) => part.trim().split(/\s/, 1)[0]));
      isFound = true;
    }
  }
  return isFound ? [...new Set(names)].filter((name) => name && name !== 'default').sort() : undefined;
}
