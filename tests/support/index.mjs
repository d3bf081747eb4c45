export { App, until, useApp } from './app.mjs';
export { nativeBash } from './bash.mjs';
export { grantFolder, launch } from './browser.mjs';
export { Folder } from './folder.mjs';
export { convert, documentText, printedPages, workbookCsv } from './libreoffice.mjs';
export { FORMATS, KEY, serveModel, SIDE_REPLY } from './model.mjs';
export { programs } from './programs.mjs';
export { serve } from './server.mjs';
export { brotliSize, readSite, serveSite } from './site.mjs';
