import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test } from 'vitest';
import { pdf } from '../../../../packages/content/src/testing/pdfs.ts';
import { day, HOME, response } from '../../../../packages/history/src/testing/histories.ts';

const COMMAND = fileURLToPath(new URL('../../dist/webtable.js', import.meta.url));

/** Runs the command on a database of three versions and a PDF, which is left unsettled. */
async function workspace({ site = false, footers = [] } = {}) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'webtable-command-'));
  onTestFinished(() => fs.rmSync(directory, { recursive: true }));
  const db = await open(directory);
  const history = await History.open(db);
  if (site)
    await history.sites.save([{ seed: HOME, areas: [{ prefix: 'test.site:' }], rules: {}, settings: {}, addedAt: 0 }]);
  for (const [index, text] of ['We never sell.', 'We sell.', 'We sell \x1b[2J more.'].entries())
    await history.record(response('terms', day(index + 1), `<title>=1+1</title>${text}`));
  await history.record(response('fares.pdf', day(1), pdf(['Tickets are free'])));
  for (const [index, footer] of footers.entries())
    await history.record(response('news', day(index + 1), `<main><p>No news.</p></main><footer>${footer}</footer>`));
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

test('changes lists every page, with the last time that it was seen as it was', async () => {
  const { run, json } = await workspace();
  expect(json('changes', 'site.test', '--kind', 'changed', '--limit', '1')).toMatchObject([
    { url: `${HOME}terms`, time: '2024-01-03T12:00:00.000Z', lastSeen: '2024-01-02T12:00:00.000Z' },
  ]);
  expect(run('changes', '--csv').stdout.split('\r\n')).toHaveLength(1 + 4 + 1);
  expect(run('changes', 'other.test')).toMatchObject({ status: 1, stderr: 'Nothing is stored under other.test.\n' });
  expect(run('changes', '--since', '2025', '--until', '2024').status).toBe(2);
});

test('changes gives each weight in every form, and leaves out the minor ones only with --major', async () => {
  const { run, json } = await workspace({ footers: ['Gulls', 'Seals'] });
  expect(run('changes', '--major').stderr).toMatch(/3 changes\. .*webtable reindex/);
  run('reindex', '--pending');
  const minor = { url: `${HOME}news`, weight: 'minor', reason: 'only the footer' };
  expect(json('changes').filter(({ weight }) => weight !== 'major')).toMatchObject([minor]);
  expect(json('changes', '--major')).toEqual(json('changes').filter(({ weight }) => weight === 'major'));
  expect(run('changes')).toMatchObject({ stdout: expect.stringContaining('minor: only the footer'), stderr: '' });
  expect(run('changes', '--csv').stdout).toContain(',minor,only the footer\r\n');
});

test('search says that pages are pending, and finds them and PDFs once they are indexed', async () => {
  const { run, json } = await workspace();
  expect(run('search', 'sell')).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('--pending') });
  run('reindex', '--pending');
  expect(json('search', 'free', 'tickets')).toMatchObject([{ url: `${HOME}fares.pdf`, snippet: 'Tickets are free' }]);
  expect(json('search', '"never sell"', '--ever')).toMatchObject([{ vanishedAt: '2024-01-02T12:00:00.000Z' }]);
  expect(run('search', '!!').status).toBe(2);
});

test('crawled text can act on neither a terminal nor a spreadsheet', async () => {
  const { run, json } = await workspace();
  expect(json('reindex')).toEqual([{ pages: 2, versions: 4 }]);
  const [text, csv] = [run('search', 'sell').stdout, run('search', 'sell', '--csv').stdout];
  for (const output of [text, csv]) expect(output).toContain('We sell \\u001b[2J more.');
  expect(csv).toContain(",'=1+1,");
});

test('retention is stored with a site and applied, but not in a dry run', async () => {
  const { run, json } = await workspace({ site: true });
  expect(json('retention', 'site.test', '--max-versions', '1', '--dry-run')).toMatchObject([{ versions: 2 }]);
  expect(run('retention').stdout).toBe(`${HOME} keeps everything.\n`);
  expect(json('retention', 'site.test', '--max-versions', '2')).toMatchObject([{ pages: 1, versions: 1 }]);
  expect(json('retention')).toMatchObject([{ seed: HOME, maxVersions: 2, versions: 0 }]);
  expect(json('log', 'site.test/terms')).toHaveLength(2);
  run('retention', 'site.test', '--keep-all');
  expect(run('retention').stdout).toBe(`${HOME} keeps everything.\n`);
  expect(run('retention', '--max-age', '1d').status).toBe(2);
});

test('retention applies once to imported pages, which have no site', async () => {
  const { run, json } = await workspace();
  expect(run('retention', 'site.test', '--max-age', '1d').stderr).toContain('just this once');
  expect(json('log', 'site.test/terms')).toHaveLength(1);
  expect(run('retention', 'other.test', '--max-age', '1d').status).toBe(1);
});

test('rules give imported pages a site without a schedule, and apply to their past', async () => {
  const { run, json } = await workspace();
  const changed = () => json('changes', '--kind', 'changed').length;
  expect([run('rules', 'site.test').stdout, json('sites'), changed()]).toEqual([`${HOME} has no rules\n`, [], 2]);
  expect(run('rules', 'site.test', '--only', 'main', '--drop-param', 'ref').stderr).toContain('no schedule');
  expect([json('sites'), changed()]).toMatchObject([[{ seed: HOME, crawled: null, rules: { only: ['main'] } }], 0]);
  expect(run('rules', 'site.test', '--only', '').stdout).toBe(`${HOME} has --drop-param "ref"\n`);
  expect(changed()).toBe(2);
  expect(run('rules', 'site.test', '--ignore', 'p[')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--ignore'),
  });
  expect(run('rules', 'other.test', '--ignore', 'p').status).toBe(1);
});
