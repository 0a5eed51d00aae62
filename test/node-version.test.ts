import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const inRoot = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const read = (file: string) => JSON.parse(fs.readFileSync(inRoot(file), 'utf8'));

/** Runs a script on a Node that gives this as its version. */
function runAs(version: string, script: string, ...args: string[]) {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  return spawnSync(process.execPath, ['--import', pretend, inRoot(script), ...args], { encoding: 'utf8' });
}

test.each(['18.20.4', '20.9.0', '20.18.3', '21.7.3', '22.0.0', '22.1.0'])(
  'Node %s is refused in a sentence',
  (version) => {
    for (const script of ['apps/cli/dist/webtable.js', 'scripts/ready.mjs']) {
      expect(runAs(version, script, '--version')).toMatchObject({
        status: 1,
        stderr: `Webtable needs Node 20.19 or a later 20, or 22.2 or later, and this is ${version}. Upgrade Node to run it.\n`,
      });
    }
  },
);

test.each(['20.19.0', '20.20.2', '22.2.0', '22.10.0', '24.0.0'])('Node %s runs the command', (version) => {
  expect(runAs(version, 'apps/cli/dist/webtable.js', '--version')).toMatchObject({ status: 0, stderr: '' });
});

test('every package asks for the same Node', () => {
  const { packages } = read('package-lock.json');
  const { engines } = read('package.json');
  for (const folder of Object.keys(packages).filter((each) => !each.includes('node_modules'))) {
    expect(read(`${folder || '.'}/package.json`).engines, folder).toEqual(engines);
    expect(packages[folder].engines, folder).toEqual(engines);
  }
});
