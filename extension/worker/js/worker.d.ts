/** wasm-bindgen's glue, which the build puts beside the loader. */
export default function init(options: { module_or_path: string }): Promise<unknown>;
