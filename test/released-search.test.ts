import fs from 'node:fs';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { expect, test } from 'vitest';
import { day, response } from '../packages/history/src/testing/histories.ts';
import { terminal } from './command.ts';

test('an index of format 1 keeps its rules for words, and says so, until it is rebuilt', async () => {
  const { db: directory, ok, json } = terminal();
  fs.cpSync(new URL('fixtures/format-1/database', import.meta.url), directory, { recursive: true });
  const db = await open(directory);
  const history = await History.open(db);
  await history.record(response('new', day(9), 'C++ yapılandırma 아버지가 방에'));
  await history.updateDerived();
  await db.close();

  const queries = ['"never sell"', 'C++', 'yapılandırma', '"아버지가 방에"', 'YAPILANDIRMA', 'C#', '가방'];
  const counts = async () => {
    const reader = await open(directory, { readOnly: true });
    const past = await History.open(reader);
    const results = await Promise.all(queries.map((query) => past.search(query, { ever: true })));
    await reader.close();
    return [results.map(({ total }) => total), new Set(results.map(({ outdated }) => outdated))];
  };
  expect(await counts()).toEqual([[1, 1, 1, 1, 0, 1, 1], new Set([true])]);
  expect((await ok('search', 'C#')).err).toContain('webtable reindex');

  await ok('reindex');
  expect(await counts()).toEqual([[1, 1, 1, 1, 1, 0, 0], new Set([undefined])]);
  expect(await json('search', 'C++')).toHaveLength(1);
});
