import fs from 'node:fs';
import path from 'node:path';
import { WebtableError } from '@webtable/engine';

/** The headless shell comes first, since it draws a page with less than half the work. */
const NAMES = [
  'chromium-headless-shell',
  'chrome-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome-stable',
  'google-chrome',
  'chrome',
  'microsoft-edge',
];

const INSTALL: Readonly<Record<string, string>> = {
  darwin: 'Install Chrome, as with "brew install --cask google-chrome"',
  win32: 'Install Chrome, as with "winget install Google.Chrome"',
  linux: 'Install one, as with "apt install chromium-headless-shell" or "dnf install chromium"',
};

function usualPlaces(env: NodeJS.ProcessEnv, platform: string): string[] {
  const under = (folders: (string | undefined)[], files: string[]): string[] =>
    files.flatMap((file) => folders.flatMap((folder) => (folder ? path.join(folder, file) : [])));
  if (platform === 'darwin')
    return under(
      ['/Applications', env.HOME && path.join(env.HOME, 'Applications')],
      ['Chromium', 'Google Chrome', 'Microsoft Edge'].map((name) => `${name}.app/Contents/MacOS/${name}`),
    );
  if (platform === 'win32')
    return under(
      [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']],
      [
        'Chromium/Application/chrome.exe',
        'Google/Chrome/Application/chrome.exe',
        'Microsoft/Edge/Application/msedge.exe',
      ],
    );
  return [...under(['/usr/bin', '/usr/local/bin', '/snap/bin'], NAMES), '/opt/google/chrome/chrome'];
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The path of the browser that `WEBTABLE_BROWSER` names, or else of one on the PATH or in a usual place. It starts
 * nothing and downloads nothing. Throws `NOT_FOUND` if there is none.
 */
export function findBrowser(env: NodeJS.ProcessEnv = process.env, platform: string = process.platform): string {
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const onPath = (name: string): string[] =>
    folders.map((folder) => path.join(folder, platform === 'win32' && !path.extname(name) ? `${name}.exe` : name));
  const named = env.WEBTABLE_BROWSER;
  let candidates = [...NAMES.flatMap(onPath), ...usualPlaces(env, platform)];
  if (named) candidates = path.basename(named) === named ? onPath(named) : [named];
  const found = candidates.find(isProgram);
  if (found) return path.resolve(found);
  throw new WebtableError(
    'NOT_FOUND',
    named
      ? `WEBTABLE_BROWSER is ${JSON.stringify(named)}, which is not a program. Set it to the path of Chromium or Chrome.`
      : `Drawing pages needs Chromium or Chrome, and neither was found. ${INSTALL[platform] ?? 'Install one'}, or set WEBTABLE_BROWSER to its path.`,
  );
}
