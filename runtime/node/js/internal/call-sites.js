// V8's call sites, as `Error.prepareStackTrace` gets them and as a stack prints them.
import host from '#host';
import { firstLineShifts, sourceMaps, VIRTUAL_MARK } from './stack.js';

/** @typedef {{ file: string | null, line: number | null, column: number | null }} Position */

/** @param {NodeJS.CallSite} site @returns {Position} */
function generatedPosition(site) {
  const [file, line, column] = [
    site.getFileName()?.split(VIRTUAL_MARK)[0] ?? null,
    site.getLineNumber(),
    site.getColumnNumber(),
  ];
  // QuickJS counts the first line's columns from 0.
  const shift = file && line === 1 ? (firstLineShifts.get(file) ?? 0) - 1 : 0;
  return { file, line, column: column && Math.max(1, column - shift) };
}

class CallSite {
  #site;
  /** @type {Position} */
  #position;

  /** @param {NodeJS.CallSite} site */
  constructor(site) {
    this.#site = site;
    const position = generatedPosition(site);
    const isMapped = position.file && sourceMaps.has(position.file);
    this.#position = (isMapped && host.builtin('internal/source-maps').originalPosition(position)) || position;
  }

  getFileName() {
    return this.#position.file;
  }
  getScriptNameOrSourceURL() {
    return this.#site.getFileName()?.split(VIRTUAL_MARK)[0];
  }
  getLineNumber() {
    return this.#position.line;
  }
  getColumnNumber() {
    return this.#position.column;
  }
  getFunction() {
    return this.#site.getFunction() ?? undefined;
  }
  getFunctionName() {
    const name = this.#site.getFunctionName();
    return name === '<eval>' ? null : name;
  }
  isConstructor() {
    return this.#site.isConstructor();
  }
  isNative() {
    return this.#site.isNative();
  }
  isEval() {
    return this.#position.file === '<input>';
  }

  toString() {
    const { file, line, column } = this.#position;
    const place = file ? `${this.isEval() ? '<anonymous>' : file}:${line}:${column}` : '<anonymous>';
    const name = this.getFunctionName();
    if (this.isConstructor()) return `new ${name ?? '<anonymous>'} (${place})`;
    return name ? `${name} (${place})` : place;
  }
}

// QuickJS keeps neither a frame's receiver nor the frames that await it, so these answer as V8 does for a plain call.
const PLAIN_CALL = {
  getThis: undefined,
  getTypeName: null,
  getMethodName: null,
  getEvalOrigin: undefined,
  getPromiseIndex: null,
  isToplevel: true,
  isAsync: false,
  isPromiseAll: false,
};
for (const [name, answer] of Object.entries(PLAIN_CALL)) {
  Object.defineProperty(CallSite.prototype, name, { value: () => answer, writable: true, configurable: true });
}

/** @param {NodeJS.CallSite} site */
function isShownByV8(site) {
  const name = site.getFunctionName();
  if (site.isNative()) return Boolean(name) && !/^(?:call|apply|construct|runJobs|bound .*)$/.test(name ?? '');
  return !/^node:internal\/(?:stack|errors|loop|lifecycle|main)$/.test(site.getFileName() ?? '');
}

/** @param {object} error @param {NodeJS.CallSite[]} sites @param {number} limit */
export function callSites(error, sites, limit) {
  const shown = sites.filter(isShownByV8);
  // A stack starts where the error was made, and not in the constructors of its class.
  const start = shown.findIndex((site) => {
    const prototype = site.isConstructor() && site.getFunction()?.prototype;
    return !prototype || !Object.prototype.isPrototypeOf.call(prototype, error);
  });
  return shown
    .slice(Math.max(0, start))
    .slice(0, limit)
    .map((site) => new CallSite(site));
}
