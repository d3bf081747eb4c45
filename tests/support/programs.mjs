// Finds the programs that tests drive or are judged by.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const isWindows = process.platform === 'win32';

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, isWindows ? `${name}.exe` : name)));
}

/** @param {string[]} paths */
function inWindowsPrograms(...paths) {
  const roots = ['ProgramFiles', 'ProgramFiles(x86)', 'LOCALAPPDATA'].flatMap((name) => process.env[name] ?? []);
  return paths.flatMap((path) => roots.map((root) => join(root, path)));
}

/** @param {string[]} candidates */
const firstPresent = (...candidates) => candidates.find((path) => existsSync(path));

/** Each program's path, or `undefined` where it is not installed. */
export const programs = {
  chromium:
    process.env.CHROMIUM ||
    firstPresent(
      ...onPath('chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'),
      ...['Chromium', 'Google Chrome', 'Microsoft Edge'].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
      ...inWindowsPrograms('Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'),
    ),
  libreoffice: firstPresent(
    ...onPath('soffice', 'libreoffice'),
    '/Applications/LibreOffice.app/Contents/MacOS/soffice',
    ...inWindowsPrograms('LibreOffice/program/soffice.com'),
  ),
  pdftotext: firstPresent(...onPath('pdftotext')),
  git: firstPresent(...onPath('git')),
  // macOS has an old Bash and BSD's tools, and on Windows `bash` may start a subsystem that sees other paths.
  bash: process.platform === 'linux' ? firstPresent(...onPath('bash')) : undefined,
  gawk: firstPresent(...onPath('gawk')),
  jq: firstPresent(...onPath('jq')),
  xvfb: firstPresent(...onPath('Xvfb')),
};

/** @param {keyof typeof programs} name */
export function required(name) {
  const path = programs[name];
  if (!path) throw new Error(`${name} was not found; \`cargo xtask test browser\` installs it or says how to`);
  return path;
}
