import type { View } from '../backend.ts';
import { type Binary, EVERYTHING } from '../keys/binary.ts';
import { columnOf, columnSpan, EARLIEST, LATEST, rowOf, timestampOf } from '../keys/cell-key.ts';
import { tuning } from '../limits.ts';
import type { Store } from '../schema/catalog.ts';
import { Pager, readSpan } from './pages.ts';

export type StoredCell = readonly [key: Binary, value: Buffer];

const VERSIONS_AT_ONCE = 4;

/** A store's cells in order, a few versions at a time, since a column may be larger than memory. */
export async function* cellsOf(
  view: View,
  store: Store,
  since = EARLIEST,
  until = LATEST,
): AsyncGenerator<StoredCell, undefined> {
  const pager = new Pager(view, { store, span: EVERYTHING, versions: { since, until, count: VERSIONS_AT_ONCE } });
  for (let page = await pager.next(); page; page = await pager.next()) {
    for (const [index, key] of page.keys.entries()) {
      yield [key, page.values[index] as Buffer];
      const column = columnOf(key);
      if (page.keys[index + 1 - VERSIONS_AT_ONCE]?.startsWith(column)) yield* olderCells(view, store, key, since);
    }
  }
}

async function* olderCells(
  view: View,
  store: Store,
  newer: Binary,
  since: number,
): AsyncGenerator<StoredCell, undefined> {
  const span = columnSpan(columnOf(newer));
  for (let last = newer, count = VERSIONS_AT_ONCE; ; ) {
    const versions = { since, until: timestampOf(last) - 1, count };
    const { keys, values } = await readSpan(view, store, rowOf(newer), span, versions);
    for (const [index, key] of keys.entries()) yield [key, values[index] as Buffer];
    if (keys.length < count) return;
    last = keys.at(-1) as Binary;
    const averageBytes = 1 + values.reduce((sum, value) => sum + value.length, 0) / count;
    count = Math.min(tuning.pageColumns, Math.ceil(tuning.pageBytes / averageBytes));
  }
}
