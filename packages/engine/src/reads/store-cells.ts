import type { View } from '../backend.ts';
import { type Binary, EVERYTHING } from '../keys/binary.ts';
import { columnOf, columnSpan, EARLIEST, LATEST, rowOf, timestampOf } from '../keys/cell-key.ts';
import type { Store } from '../schema/catalog.ts';
import { Pager, versionPages } from './pages.ts';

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
      if (!page.keys[index + 1 - VERSIONS_AT_ONCE]?.startsWith(column)) continue;
      const older = { since, until: timestampOf(key) - 1, count: VERSIONS_AT_ONCE };
      for await (const { keys, values } of versionPages(view, store, rowOf(key), columnSpan(column), older))
        for (const [at, olderKey] of keys.entries()) yield [olderKey, values[at] as Buffer];
    }
  }
}
