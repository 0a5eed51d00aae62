import { expect, test } from 'vitest';
import { refused } from '../databases.ts';
import { times } from '../random.ts';
import { DAY_MS, putVersions, timestampsOf } from './subject.ts';

const DECADE_MS = 3650 * DAY_MS;
const WEEK = { maxAgeMs: 7 * DAY_MS };

const put = (table, value, key = 'r') => table.put(key, { f: { '': value } });
const valuesOf = (table, key = 'r') =>
  table
    .versions(key, 'f', '')
    .map(({ value }) => value)
    .toArray();

/** Runs `work` under a clock that is ten years ahead, and then sets the clock right, a day later. */
async function ahead(subject, work) {
  subject.wait(DECADE_MS);
  await work(subject.table);
  subject.wait(DAY_MS - DECADE_MS);
  await subject.reopen(...subject.declared);
}

export function clockReset(start) {
  test('cells from the future come back in order, and default timestamps follow the clock again', async () => {
    const subject = await start();
    const past = subject.now - 5;
    await putVersions(subject.table, [past]);
    await ahead(subject, (table) => put(table, 'ahead'));
    await put(subject.table, 'held');
    const { now } = subject;
    expect(await subject.db.resetClock()).toEqual({ cells: 2 });
    await subject.throughout(async (table, db) => {
      expect(await timestampsOf(table)).toEqual([now, now - 1, past]);
      expect(await valuesOf(table)).toEqual(['held', 'ahead', `${past}`]);
      expect((await db.tables()).map(({ name }) => name)).toEqual(['t']);
      subject.wait(1);
      expect(db.timestamp()).toBe(subject.now);
    });
    await put(subject.table, 'later');
    expect(await subject.table.value('r', 'f', '')).toBe('later');
    subject.wait(1);
    expect(await subject.db.resetClock()).toEqual({ cells: 0 });
  });

  test('cells that shared a timestamp still do, across rows and tables', async () => {
    const subject = await start();
    await ahead(subject, async (table) => {
      const other = await subject.db.table('other', { f: { value: 'text' } });
      await subject.db
        .batch()
        .put(table, 'r', { f: { '': 'first' } })
        .put(other, 'r', { f: { '': 'with the first' } })
        .commit();
      await put(table, 'second');
    });
    await subject.db.resetClock();
    expect(await timestampsOf(subject.table)).toEqual([subject.now, subject.now - 1]);
    expect(await timestampsOf(await subject.db.table('other'))).toEqual([subject.now - 1]);
  });

  test('a version at the present makes way, and one beyond the held time stays', async () => {
    const subject = await start();
    const now = subject.now + 1000 * DAY_MS;
    const far = now + 2 * DECADE_MS * 1000;
    await putVersions(subject.table, [now - 9, now - 1, now]);
    await ahead(subject, (table) => put(table, 'ahead').then(() => putVersions(table, [far])));
    expect(await subject.db.resetClock()).toEqual({ cells: 3 });
    expect(await timestampsOf(subject.table)).toEqual([far, now, now - 1, now - 2, now - 9]);
    expect(await valuesOf(subject.table)).toEqual([far, 'ahead', now, now - 1, now - 9].map(String));
  });

  test('a column that takes several pieces keeps every version', async () => {
    const subject = await start();
    const values = times(2100, String);
    await ahead(subject, (table) => Promise.all(values.map((value) => put(table, value))));
    expect(await subject.db.resetClock()).toEqual({ cells: values.length });
    expect(await valuesOf(subject.table)).toEqual(values.toReversed());
  });

  test('counters keep their sums, deletes hold, and what a count of versions dropped stays gone', async () => {
    const subject = await start({ f: { value: 'text', keep: { versions: 2 } }, n: { value: 'counter' } });
    await subject.table.increment('r', 'n', '', 5);
    await put(subject.table, 'old', 'deleted');
    await ahead(subject, async (table) => {
      for (const value of ['a', 'b', 'c', 'd']) {
        await put(table, value);
        await subject.db.batch().increment(table, 'r', 'n', '', 1).commit();
      }
      await table.delete('deleted');
    });
    expect(await subject.db.resetClock()).toEqual({ cells: 3 });
    await subject.throughout(async (table) => {
      expect(await valuesOf(table)).toEqual(['d', 'c']);
      expect(await table.value('r', 'n', '', { at: subject.now })).toBe(9);
      expect(await table.keys().toArray()).toEqual(['r']);
    });
    await subject.table.put('r', { n: { '': 100 } });
    expect(await subject.table.increment('r', 'n', '')).toBe(101);
  });

  test('what an age dropped stays gone, and a moved cell lives from now, in its index too', async () => {
    const indexes = { i: { families: ['f'], unique: true, key: (row) => row.value('f', '') } };
    const subject = await start({ f: { value: 'text', keep: WEEK } }, { indexes });
    const indexed = () =>
      subject.table
        .index('i')
        .scan()
        .map(({ key }) => key)
        .toArray();
    await put(subject.table, 'expired', 'old');
    await ahead(subject, (table) => put(table, 'moved'));
    await subject.db.resetClock();
    subject.wait(6 * DAY_MS);
    await subject.throughout(async (table) => {
      expect(await table.keys().toArray()).toEqual(['r']);
      expect(await indexed()).toEqual(['moved']);
    });
    subject.wait(2 * DAY_MS);
    expect(await indexed()).toEqual([]);
    await put(subject.table, 'moved', 'another');
    expect(await subject.table.keys().toArray()).toEqual(['another']);
  });

  test('a reader goes back too, and cannot reset the clock itself', async () => {
    const subject = await start({ f: { value: 'text', keep: WEEK } });
    await ahead(subject, (table) => put(table, 'moved'));
    const reader = await subject.open({ readOnly: true });
    await refused(reader.resetClock(), 'READ_ONLY');
    await subject.db.resetClock();
    expect(await valuesOf(await reader.table('t'))).toEqual(['moved']);
    expect(reader.timestamp()).toBe(subject.now + 1);
  });
}
