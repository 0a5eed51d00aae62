import type { ClockFix } from '@webtable/crawler';
import { type Database, WebtableError } from '@webtable/engine';
import { PAGES_TABLE } from '@webtable/history';
import { type Command, checkedHistory, NO_AGES, reporting } from './command.ts';

export const reindex: Command<{ readonly under?: string }, { pages: number; versions: number }> = {
  async run(context, { under }) {
    const history = await checkedHistory(context);
    const done = await history.reindex({ under, ...reporting(context) });
    // Asked only now, since a page that had lost its summary would not have been found.
    if (under !== undefined && (await history.pages.visited(under, { limit: 1 }).toArray()).length === 0)
      throw new WebtableError('NOT_FOUND', `Nothing is stored under ${under}.`);
    return done;
  },
};

/** Does what was left undone of the rules, the limits, the feed and the search index. */
export const updateDerived: Command<object, void> = {
  run: async (context) => (await checkedHistory(context)).updateDerived({ ...reporting(context), ...NO_AGES }),
};

/** A database that has only a program's own tables has no visits to move, and gives the number of cells instead. */
export const fixClock: Command<{ readonly at?: number }, ClockFix | { cells: number }> = {
  async run(context, { at }) {
    const { db } = context;
    if (!(await db.tables()).some(({ name }) => name === PAGES_TABLE)) return db.resetClock();
    const crawler = await import('@webtable/crawler');
    return crawler.fixClock(await context.history(), { at, ...reporting(context) });
  },
};

async function storedBytes(db: Database, name: string | undefined): Promise<number> {
  const tables = (await db.tables()).filter((table) => name === undefined || table.name === name);
  return tables.flatMap((table) => table.families).reduce((sum, family) => sum + family.storedBytes, 0);
}

export const compact: Command<
  { readonly table?: string; readonly quick?: boolean },
  { bytesBefore: number; bytesAfter: number },
  number
> = {
  async run({ db, earlier, checkpoint }, { table, quick }) {
    // Sizes leave out what is only in the log.
    await db.flush();
    const bytesBefore = earlier ?? (await storedBytes(db, table));
    checkpoint(bytesBefore);
    await db.compact(table, { quick });
    return { bytesBefore, bytesAfter: await storedBytes(db, table) };
  },
};
