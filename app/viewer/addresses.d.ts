// The build writes this module, since the addresses change with the content.

/** Each font by the name of its file, such as `Carlito_700Bold`. */
export const fonts: Record<string, string>;
/** The folder of PDF.js, with its last slash. */
export const pdfjs: string;
