// The names that a CommonJS file exports, and the modules whose names it passes on, found without running it.
import { init, parse } from 'cjs-module-lexer';

/** @param {string} source */
export default async function commonJsExports(source) {
  await init();
  try {
    const { exports, reexports } = parse(source);
    return { value: { exports, reexports } };
  } catch {
    // Running the file reports its syntax error.
    return { value: { exports: [], reexports: [] } };
  }
}
