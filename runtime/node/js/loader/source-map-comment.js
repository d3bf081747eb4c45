import { state } from '../internal/lifecycle.js';
import { sourceMaps } from '../internal/stack.js';

/**
 * Under `--enable-source-maps`, has stack traces follow the map that `source` names.
 * @param {string} source @param {string} name
 */
export function noteSourceMap(source, name) {
  if (!state.options.has('--enable-source-maps')) return;
  const marker = '//# sourceMappingURL=';
  const at = source.lastIndexOf(marker);
  if (at >= 0)
    sourceMaps.set(
      name,
      source
        .slice(at + marker.length)
        .split('\n', 1)[0]
        .trim(),
    );
}
