import type { Database } from '@webtable/engine';
import { limits } from './limits.ts';

/** Each item with what `read` gives for it, in order. On a cluster several are read at once, and share round trips. */
export async function* readAhead<T, R>(
  db: Database,
  items: Iterable<T> | AsyncIterable<T>,
  read: (item: T) => Promise<R>,
  most: number = limits.pagesAtOnce,
): AsyncGenerator<[T, R]> {
  if (!db.shared) {
    for await (const item of items) yield [item, await read(item)];
    return;
  }
  const run: T[] = [];
  const readRun = (): Promise<[T, R][]> =>
    Promise.all(run.splice(0).map(async (item) => [item, await read(item)] as [T, R]));
  for await (const item of items) if (run.push(item) >= most) yield* await readRun();
  yield* await readRun();
}

/** Does `work` for each item, and on a cluster for a few at once, so that their writes share transactions. */
export async function forEachPage<T>(
  db: Database,
  items: AsyncIterable<T>,
  work: (item: T) => Promise<void>,
): Promise<void> {
  for await (const _ of readAhead(db, items, work, limits.bodiesAtOnce));
}
