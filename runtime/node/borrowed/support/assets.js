// The large files that services use. The site's build puts their content-hashed addresses in the script that starts
// the worker. Outside the browser they are read from node_modules.

const addresses = /** @type {{ assets?: Record<string, string> }} */ (globalThis).assets;

/** The address of esbuild.wasm, or `undefined` outside the browser. */
export const esbuildWasmUrl = addresses?.['esbuild.wasm'];

/** Compiles esbuild.wasm, as the `wasmModule` that esbuild-wasm's `initialize` takes. */
export async function compileEsbuild() {
  if (esbuildWasmUrl) return WebAssembly.compileStreaming(fetch(esbuildWasmUrl));
  const { readFileSync } = process.getBuiltinModule('node:fs');
  return WebAssembly.compile(readFileSync(new URL(import.meta.resolve('esbuild-wasm/esbuild.wasm'))));
}
