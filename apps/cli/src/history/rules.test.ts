import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test } from 'vitest';
import { day, HOME, response } from '../../../../packages/history/src/testing/histories.ts';

const COMMAND = fileURLToPath(new URL('../../dist/webtable.js', import.meta.url));

/** Runs the command on four pages, whose clocks and then prices change, with a site for each of `folders`. */
async function workspace(...folders: string[]) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-rules-'));
  onTestFinished(() => fs.rmSync(directory, { recursive: true }));
  const db = await open(directory);
  const history = await History.open(db);
  for (const folder of folders)
    await history.sites.save([
      { seed: HOME + folder, areas: [{ prefix: `test.site:http/${folder}` }], rules: {}, settings: {}, addedAt: 0 },
    ]);
  for (const url of ['a/1', 'a/12', 'b/1', 'imported'])
    for (const [index, price] of [5, 5, 7].entries())
      await history.record(response(url, day(index + 1), `<p id=clock>Tick ${index}<p class=price>£${price}`));
  await db.close();
  const run = (...words: string[]) =>
    spawnSync(process.execPath, [COMMAND, ...words], { encoding: 'utf8', env: { WEBTABLE_DB: directory } });
  const json = (...words: string[]) =>
    run(...words, '--json')
      .stdout.split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { run, json };
}

test.each([[[]], [['a/']], [['a/', 'b/']], [['', 'b/']]])(
  'a bare host covers all its pages, with sites at %j',
  async (folders) => {
    const { run, json } = await workspace(...folders);
    expect(run('rules', 'site.test', '--ignore', '#clock').status).toBe(0);
    expect(json('changes', '--kind', 'changed')).toHaveLength(4);
  },
);

test("a list for a bare host takes the place of its one site's, and leaves the other lists", async () => {
  const { run, json } = await workspace('a/');
  run('rules', `${HOME}a/`, '--ignore', '#clock', '--ignore-text', 'Tick');
  expect(json('rules', 'site.test', '--ignore', '')).toMatchObject([
    { seed: `${HOME}a/`, ignore: [], ignoreText: ['Tick'] },
  ]);
  expect(json('changes', '--kind', 'changed')).toHaveLength(8);
});

test('values lists one page or a whole site, and a wrong rule loses nothing', async () => {
  const { run, json } = await workspace();
  expect(run('values').stderr).toContain('--field');
  expect(run('rules', 'site.test', '--field', 'price=.price', '--field', 'vat=.vat').stderr).toContain(
    'of the field vat matches nothing',
  );
  for (const wrong of [
    ['--field', '.price'],
    ['--field', 'price=$.['],
    ['--ignore-text', '('],
  ])
    expect(run('rules', 'site.test', ...wrong).status).toBe(2);
  expect(json('values', 'site.test/a/1', '--since', '2024-01-02')).toEqual([
    { url: `${HOME}a/1`, time: '2024-01-03T12:00:00.000Z', field: 'price', text: '£7', number: 7 },
  ]);
  expect(run('values', 'site.test', '--csv').stdout.trim().split('\n')).toHaveLength(9);
});

test('new rules say how many changes they hid, and whether they leave no text', async () => {
  const { run, json } = await workspace();
  run('reindex');
  const major = json('changes', '--kind', 'changed', '--major').length;
  const all = run('rules', 'site.test', '--ignore', 'body').stderr;
  expect(all).toContain(`hid 8 of 8 past changes, including ${major} major ones.`);
  expect(all).toContain('ignore all the text of 4 of the 4 pages');
  expect(run('rules', 'site.test', '--ignore', '').stderr).not.toContain('hid');
  const some = run('rules', 'site.test', '--ignore', '#clock').stderr;
  expect([some.includes('hid 4 of 8'), some.includes('all the text')]).toEqual([true, false]);
  expect(run('rules', 'site.test', '--ignore-text', '.*').stderr).toContain('ignore all the text');
});
