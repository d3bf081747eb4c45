// LibreOffice as the judge of Office files: what it reads from them is what a user would see.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { required } from './programs.mjs';
import { scratch } from './scratch.mjs';

const run = promisify(execFile);

// Naming the filter makes a damaged file fail. Left to guess, LibreOffice opens it as plain text.
/** @type {Record<string, string>} */
const IMPORT_FILTERS = { '.xlsx': 'Calc MS Excel 2007 XML', '.docx': 'MS Word 2007 XML' };
// 44, 34 and 76 stand for a comma, a double quote and UTF-8.
const EXPORT_FILTERS = { csv: 'csv:Text - txt - csv (StarCalc):44,34,76', txt: 'txt:Text (encoded):UTF8', pdf: 'pdf' };

/** @type {string | undefined} */
let profile;

/**
 * Converts `file` and returns the path of the result. Await one call before the next: they share a profile.
 * @param {string} file
 * @param {keyof typeof EXPORT_FILTERS} format
 */
export async function convert(file, format) {
  // With the user's own profile, an open LibreOffice window would take the job.
  profile ??= pathToFileURL(scratch('libreoffice')).href;
  const { name, ext } = parse(file);
  const out = scratch('converted');
  const filter = ext in IMPORT_FILTERS ? [`--infilter=${IMPORT_FILTERS[ext]}`] : [];
  const job = [...filter, '--convert-to', EXPORT_FILTERS[format], '--outdir', out, file];
  const { stderr } = await run(required('libreoffice'), [`-env:UserInstallation=${profile}`, '--headless', ...job]);
  const result = join(out, `${name}.${format}`);
  if (!existsSync(result)) throw new Error(`LibreOffice could not open ${file}: ${stderr}`);
  return result;
}

/**
 * The first sheet of a workbook, as CSV.
 * @param {string} file
 */
export const workbookCsv = async (file) => readText(await convert(file, 'csv'));

/** @param {string} file */
export const documentText = async (file) => readText(await convert(file, 'txt'));

/**
 * The text of each page that `file` prints on.
 * @param {string} file
 */
export async function printedPages(file) {
  const { stdout } = await run(required('pdftotext'), ['-layout', '-enc', 'UTF-8', await convert(file, 'pdf'), '-']);
  return stdout.split('\f').slice(0, -1);
}

/** @param {string} path */
const readText = (path) => new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n');
