// A copy of the files that a commit of this tree would hold, made once for the test file that imports this.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll } from 'vitest';
import { scratch } from '../packages/crawler/src/testing/web.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const clone = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-clone-'));
// Without what the npm that runs these tests says of itself and of this checkout.
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|NODE_ENV|GIT_(DIR|INDEX|WORK))/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.startsWith(path.join(ROOT, 'node_modules')))
    .join(path.delimiter),
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
};
export const run = async (cwd: string, file: string, ...args: string[]) =>
  (await promisify(execFile)(file, args, { cwd, env })).stdout;

beforeAll(async () => {
  const files = (await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files)
    if (file && fs.existsSync(path.join(ROOT, file))) fs.cpSync(path.join(ROOT, file), path.join(clone, file));
  await run(clone, 'git', 'init', '-q');
  await run(clone, 'git', 'add', '.');
  await run(
    clone,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.org',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-qm',
    'Copy',
  );
});
afterAll(() => fs.rmSync(clone, { recursive: true, force: true }));

export async function install(what: string) {
  const project = scratch();
  fs.writeFileSync(path.join(project, 'package.json'), '{}');
  await run(project, 'npm', 'install', what);
  return project;
}

export async function pack(...args: string[]) {
  await run(clone, process.execPath, 'scripts/ready.mjs');
  const into = scratch();
  await run(clone, 'npm', 'pack', '--pack-destination', into, ...args);
  return path.join(into, fs.readdirSync(into)[0]);
}

/** What a user can give to `npm install` to get the command. */
export const SOURCES = [
  ['a tarball', () => pack()],
  ['a git URL', () => `git+${pathToFileURL(clone)}`],
];
