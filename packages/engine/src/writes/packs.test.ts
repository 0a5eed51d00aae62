// Batches that are large enough to be packed behave as small ones do.
import { expect, test } from 'vitest';
import { tuning } from '../limits.ts';
import { openForTest, refused, temporaryDirectory } from '../testing/databases.ts';
import { times } from '../testing/random.ts';

const ROWS = 3 * tuning.packedPuts.after;
const SCHEMA = { f: { value: 'text' }, b: { value: 'bytes' }, n: { value: 'counter' } } as const;
const keyOf = (row) => `r${String(row).padStart(3, '0')}`;
const LAST = keyOf(ROWS - 1);

async function start() {
  const directory = temporaryDirectory();
  const db = await openForTest(directory);
  const table = await db.table('t', SCHEMA);
  const filled = (text = 'x') => {
    const batch = db.batch();
    for (const row of times(ROWS)) batch.put(table, keyOf(row), { f: { '': `${text}${row}` } });
    return batch;
  };
  return { directory, db, table, filled };
}

test('cells keep their bytes and their own timestamps, and the rest share one, in memory and in the log', async () => {
  const { directory, db, table, filled } = await start();
  const large = Buffer.alloc(2 * tuning.packedPuts.chunkBytes, 7);
  const batch = filled()
    .put(table, 'é\0', { b: [['large', large]], f: { ü: 'ß' } }, { timestamp: -5 })
    .put(table, LAST, { f: { '': 'again' } });
  const expected = Buffer.from(large);
  large.fill(0);
  await batch.commit();
  // The chunks of the first batch are filled again.
  filled('never committed');
  for (const opened of [db, await openForTest(directory, { readOnly: true })]) {
    const rows = await (await opened.table('t', SCHEMA)).scan({ versions: 'all' }).toArray();
    const [odd] = rows.splice(ROWS);
    expect(odd.key).toBe('é\0');
    expect(odd.value('b', 'large').equals(expected)).toBe(true);
    expect(odd.columns('f')).toEqual([{ qualifier: 'ü', timestamp: -5, value: 'ß' }]);
    const cells = rows.flatMap((row) => row.columns('f'));
    expect(cells.map(({ value }) => value)).toEqual([...times(ROWS - 1, (row) => `x${row}`), 'again']);
    expect(new Set(cells.map(({ timestamp }) => timestamp)).size).toBe(1);
  }
});

test('later writes to the table see the puts before them', async () => {
  const { table, filled } = await start();
  const batch = filled()
    .append(table, LAST, 'f', '', '!')
    .delete(table, keyOf(ROWS - 2));
  await batch.put(table, keyOf(ROWS - 2), { n: { '': 1 } }).commit();
  expect(await table.value(LAST, 'f', '')).toBe(`x${ROWS - 1}!`);
  expect((await table.get(keyOf(ROWS - 2))).cells().map(({ family }) => family)).toEqual(['n']);
});

test("another table's counter and condition are in the same batch", async () => {
  const { db, table, filled } = await start();
  const other = await db.table('other', SCHEMA);
  await refused(filled().expect(other, 'c', 'n', '', 1).commit(), 'CONFLICT');
  expect(await table.count()).toBe(0);
  await filled().increment(other, 'c', 'n', '').commit();
  expect((await table.version(LAST, 'f', '')).timestamp).toBe((await other.version('c', 'n', '')).timestamp);
});

test('an index that is added before the commit has every row, and a dropped family refuses it', async () => {
  const { db, table, filled } = await start();
  const [first, second] = [filled(), filled().put(table, 'r', { n: { '': 1 } })];
  const indexes = { text: { families: ['f'], key: (row) => row.value('f', '') } };
  const indexed = await db.table('t', SCHEMA, { indexes });
  await first.commit();
  expect(await indexed.index('text').count()).toBe(ROWS);
  await db.dropFamily('t', 'n');
  await refused(second.commit(), 'NOT_FOUND');
});

test('a watcher gets every put in order', async () => {
  const { table, filled } = await start();
  const watcher = table.watch();
  await filled().commit();
  await filled('y').commit();
  const values = [];
  for await (const { value } of watcher) if (values.push(value) === 2 * ROWS) break;
  expect(values).toEqual(['x', 'y'].flatMap((text) => times(ROWS, (row) => `${text}${row}`)));
});

test('a batch waits for an earlier write to one of its rows', async () => {
  const { table, filled } = await start();
  await Promise.all([table.append(LAST, 'f', '', 'earlier'), filled().commit()]);
  expect(await table.value(LAST, 'f', '')).toBe(`x${ROWS - 1}`);
});

test('a transaction that read one of its rows runs again', async () => {
  const { db, table, filled } = await start();
  let runs = 0;
  await db.transaction(async (tx) => {
    const seen = await tx.of(table).value(LAST, 'f', '');
    if (runs++ === 0) await filled().commit();
    await tx.of(table).put('copy', { f: { '': `${seen}` } });
  });
  expect(await table.value('copy', 'f', '')).toBe(`x${ROWS - 1}`);
});
