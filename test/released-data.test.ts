// `fixtures/format-1/database` was written by commit 1ba6d47: five daily crawls of a small site, an import, a table with
// an index, and some writes that are still in the log. `tables.json` has what that commit read from it. Never remake them.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, onTestFinished, test } from 'vitest';
import { HOME } from '../packages/crawler/src/testing/web.ts';
import { day, response } from '../packages/history/src/testing/histories.ts';
import { terminal } from './command.ts';

const FIXTURE = new URL('fixtures/format-1/', import.meta.url);

function released() {
  const user = terminal();
  fs.cpSync(new URL('database', FIXTURE), user.db, { recursive: true });
  return user;
}

async function opened(location, options) {
  const db = await open(location, options);
  onTestFinished(() => db.close());
  return db;
}

test.each([true, false])('every cell of format 1 reads as it was written, with readOnly %s', async (readOnly) => {
  const db = await opened(released().db, { readOnly });
  await History.open(db);
  if (!readOnly) await db.compact();
  const written = JSON.parse(fs.readFileSync(new URL('tables.json', FIXTURE), 'utf8'));
  const found = {};
  for (const { name } of await db.tables()) {
    const rows = await (await db.table(name)).scan({ versions: 'all' }).toArray();
    // The tables of later releases are added empty.
    if (rows.length > 0 || name in written)
      found[name] = { rows: rows.length, sha256: createHash('sha256').update(JSON.stringify(rows)).digest('hex') };
  }
  expect(found).toEqual(written);
  const byName = (await db.table('accounts')).index('byName');
  expect([(await byName.get('HERON')).value('logins', ''), await byName.get('OTTER')]).toEqual([3, undefined]);
});

test('the command gives the same answers from format 1 before and after reindexing', async () => {
  const { ok, json } = released();
  const answers = async () => ({
    changes: (await json('changes')).map(({ kind, url }) => `${kind} ${url.replace(HOME, '/')}`).slice(0, 6),
    earlier: (await ok('cat', `${HOME}terms`, '--at', '2024-01-02', '--text')).out.split('\n').at(-2),
    diff: (await ok('diff', `${HOME}terms`)).out.split('\n').slice(-3, -1),
    late: (await ok('cat', 'other.test/late')).out,
    links: (await json('links', `${HOME}terms`)).map(({ text }) => text),
    search: (await json('search', '"never sell"', '--ever')).map(({ url }) => url),
    sites: await json('sites'),
    exported: (await json('export', 'all.warc'))[0].captures,
    damage: (await json('check'))[0].damagedPages,
  });
  const before = await answers();
  expect(before).toMatchObject({
    changes: ['new http://other.test/late', 'back /down', 'blocked /down', 'gone /old', 'changed /terms', 'moved /old'],
    earlier: 'We never sell your data.',
    diff: ['-We never sell your data.', '+We sell your data.'],
    late: 'Left in the log, and not yet indexed',
    links: ['their terms', 'Terms'],
    search: [`${HOME}terms`],
    sites: [{ seed: HOME, everyMs: 86_400_000, rules: { ignore: ['#clock'] }, retention: { maxVersions: 50 } }],
    exported: 32,
    damage: [],
  });
  await ok('reindex');
  expect(await answers()).toEqual(before);
});

test('the changes of format 1 are major until reindexing weighs them', async () => {
  const { ok, json } = released();
  const weights = async () =>
    (await json('changes', '--kind', 'changed')).map(({ weight, reason }) => [weight, reason]);
  expect(new Set((await weights()).map(String))).toEqual(new Set(['major,not weighed yet']));
  await ok('reindex');
  expect((await weights())[0]).toEqual(['major', 'the text changed']);
});

test('a page of format 1 that only differs where it is ignored is no change after the upgrade', async () => {
  const history = await History.open(await opened(released().db));
  const version = await history.pages.requireVersion(HOME);
  const body = `${await history.pages.body(HOME, version)}0`;
  expect(await history.record(response('/', day(9), body))).toMatchObject({ outcome: 'unchanged' });
});
