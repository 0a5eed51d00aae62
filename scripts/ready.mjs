// Installs and builds whatever is missing or out of date, and returns at once when nothing is.
// It runs before anything is installed, so it uses Node's own modules only.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireNode } from '../apps/cli/src/node-version.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
export const command = path.join(root, manifest.bin.webtable);

const changedAt = (file) => fs.statSync(path.resolve(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const list = (folder, options) =>
  fs.readdirSync(path.join(root, folder), options).map((name) => path.join(folder, name));

function run(doing, line) {
  console.error(`${doing}…`);
  const { status } = spawnSync(line, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

requireNode(manifest.engines.node);

const installedAt = changedAt('node_modules/.package-lock.json');
if (installedAt < changedAt('package-lock.json') || !changedAt('node_modules/turbo')) {
  run('Installing', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}

const workspaces = [...list('apps'), ...list('packages')].filter((folder) =>
  fs.existsSync(path.join(root, folder, 'package.json')),
);
const sources = workspaces.flatMap((folder) => list(path.join(folder, 'src'), { recursive: true }));
const stamp = path.join(root, 'node_modules/.webtable-built');
const builtAt = workspaces.every((folder) => changedAt(path.join(folder, 'dist'))) ? changedAt(stamp) : 0;
if (sources.some((file) => changedAt(file) > builtAt)) {
  run('Building', 'node scripts/turbo.mjs build');
  fs.writeFileSync(stamp, '');
}
