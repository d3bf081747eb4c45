// Compiles TypeScript or JSX with esbuild, which stays loaded for the next file.
import { initialize, transform } from 'esbuild-wasm/esm/browser.js';
import { esbuildModule } from './support/esbuild-module.js';

/** @type {Promise<void> | undefined} */
let ready;

async function start() {
  // esbuild's browser build looks for this name, which Node lacks.
  Object.assign(globalThis, globalThis.self ? {} : { self: globalThis });
  // It would take the `fs` that `node -e` makes global for its own, and write to the real stdout.
  Reflect.deleteProperty(globalThis, 'fs');
  await initialize({ wasmModule: await esbuildModule(), worker: false });
}

/** @param {{ source: string, options?: import('esbuild-wasm').TransformOptions }} request */
export default async function compile({ source, options }) {
  await (ready ??= start());
  try {
    const { code, map } = await transform(source, { logLevel: 'silent', ...options });
    return { value: { code, map } };
  } catch (error) {
    const { errors } = /** @type {import('esbuild-wasm').TransformFailure} */ (error);
    if (!errors) throw error;
    return { value: { errors } };
  }
}
