import host from '#host';

/**
 * Adds properties that are read from other chunks when first needed.
 * @template {object} T @param {T} target @param {Record<string, string>} chunks By the name of the export.
 */
export function withLazy(target, chunks) {
  const attributes = { enumerable: true, configurable: true };
  for (const [name, chunk] of Object.entries(chunks)) {
    Object.defineProperty(target, name, {
      ...attributes,
      get: () => host.builtin(chunk)[name],
      set(value) {
        Object.defineProperty(this, name, { ...attributes, value, writable: true });
      },
    });
  }
  return target;
}
