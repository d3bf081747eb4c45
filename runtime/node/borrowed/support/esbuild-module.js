import { compileEsbuild } from './assets.js';

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Compiled once, for both the `transform` service and the program. */
export const esbuildModule = () => (compiled ??= compileEsbuild());
