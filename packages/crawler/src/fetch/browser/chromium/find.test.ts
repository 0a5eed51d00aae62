import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../testing/web.ts';
import { findBrowser } from './find.ts';
import { flagsFor } from './flags.ts';

function folderWith(...names) {
  const folder = scratch();
  for (const file of names.map((name) => path.join(folder, name))) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, '', { mode: 0o755 });
  }
  return folder;
}

test('the headless shell is preferred, and the setting overrules it', () => {
  const [first, second] = [folderWith('chromium'), folderWith('chromium-headless-shell', 'mine')];
  const PATH = [first, second].join(path.delimiter);
  expect(findBrowser({ PATH })).toBe(path.join(second, 'chromium-headless-shell'));
  for (const WEBTABLE_BROWSER of ['mine', path.join(second, 'mine')])
    expect(findBrowser({ PATH, WEBTABLE_BROWSER })).toBe(path.join(second, 'mine'));
  expect(() => findBrowser({ PATH, WEBTABLE_BROWSER: first })).toThrow('which is not a program');
});

test('the usual places are tried, and without a browser the error says how to get one', () => {
  const PROGRAMFILES = folderWith('Google/Chrome/Application/chrome.exe');
  expect(findBrowser({ PROGRAMFILES }, 'win32')).toContain(PROGRAMFILES);
  expect(() => findBrowser({}, 'win32')).toThrow(/winget install .* or set WEBTABLE_BROWSER/);
});

test('the sandbox is off only for root', () => {
  expect([true, false].map((isRoot) => flagsFor('profile', isRoot).includes('--no-sandbox'))).toEqual([true, false]);
});
