// Leads from a position in compiled code to the source that it came from.
import { AnyMap, encodedMap, LEAST_UPPER_BOUND, originalPositionFor, traceSegment } from '@jridgewell/trace-mapping';
import { readDataUrl } from '../loader/data-url.js';
import { decodePath, directoryOf, pathOfUrl, resolvePath, urlOfPath } from '../loader/paths.js';
import { readText } from '../loader/text.js';
import { sourceMaps } from './stack.js';

/** @import { TraceMap } from '@jridgewell/trace-mapping' */

/** @type {Map<string, { reference: string, map: TraceMap | undefined, directory: string }>} */
const decoded = new Map();

/** @param {string} reference @param {string} directory */
function load(reference, directory) {
  try {
    if (reference.startsWith('{')) return { map: new AnyMap(reference), directory };
    if (reference.startsWith('data:')) return { map: new AnyMap(readDataUrl(reference).text), directory };
    const path = resolvePath(directory, decodePath(reference));
    return { map: new AnyMap(readText(path)), directory: directoryOf(path) };
  } catch {
    // A missing or damaged map leaves positions as they are, as in Node.
    return { map: undefined, directory };
  }
}

/** @param {string} file */
function mapOf(file) {
  const reference = sourceMaps.get(file);
  if (reference && decoded.get(file)?.reference !== reference) {
    decoded.set(file, {
      reference,
      ...load(reference, directoryOf(file.startsWith('file:') ? pathOfUrl(file) : file)),
    });
  }
  return decoded.get(file);
}

/** @param {string} file */
export function payloadOf(file) {
  const map = (mapOf(file) ?? mapOf(urlOfPath(file)))?.map;
  return map && encodedMap(map);
}

/** For `SourceMap`, which counts from 0. @param {any} payload */
export function entryFinder(payload) {
  const map = new AnyMap(payload);
  return (/** @type {number} */ generatedLine, /** @type {number} */ column) => {
    const [generatedColumn, source, originalLine, originalColumn, name] =
      traceSegment(map, generatedLine, column) ?? [];
    if (source === undefined) return {};
    const originalSource = map.sources[source];
    return {
      generatedLine,
      generatedColumn,
      originalSource,
      originalLine,
      originalColumn,
      name: map.names[name ?? -1],
    };
  };
}

/** Lines and columns count from 1. @param {{ file: string, line: number, column: number }} position */
export function originalPosition({ file, line, column }) {
  const known = mapOf(file);
  if (!known?.map || line < 1) return undefined;
  const needle = { line, column: Math.max(0, column - 1) };
  let found = originalPositionFor(known.map, needle);
  if (found.source === null) found = originalPositionFor(known.map, { ...needle, bias: LEAST_UPPER_BOUND });
  if (found.source === null) return undefined;
  const path = found.source.startsWith('file:') ? pathOfUrl(found.source) : resolvePath(known.directory, found.source);
  return { file: path, line: found.line, column: found.column + 1 };
}
