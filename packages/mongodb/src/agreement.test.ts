import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openForTest, temporaryDirectory } from '../../engine/src/testing/databases.ts';
import { cluster, connect, newName, shardByRanges, splitAt } from './testing/cluster.ts';

const NOW = 1_000_000;
const SCHEMA = {
  all: { value: 'text' },
  few: { value: 'text', keep: { versions: 6 } },
  mixed: { value: 'text', keep: { any: [{ versions: 2 }, { maxAgeMs: 600 }] } },
  n: { value: 'counter' },
};
const client = connect();

const row = fc.constantFrom('a', 'ab', 'b', 'é', 'x'.repeat(200), `${'x'.repeat(200)}y`);
const family = fc.constantFrom('all', 'few', 'mixed');
const qualifier = fc.constantFrom('', 'p', 'q');
const time = fc.nat(40).map((n) => n * 20_000);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const limit = maybe(fc.integer({ min: 1, max: 3 }));
const call = (fields, run) => fc.record(fields).map((args) => ({ args, run: (...on) => run(args, ...on) }));

const write = fc.oneof(
  {
    weight: 30,
    arbitrary: call({ row, family, qualifier, time, size: fc.constantFrom(1, 2, 3, 5000) }, (a, batch, table) =>
      batch.put(table, a.row, { [a.family]: { [a.qualifier]: 'v'.repeat(a.size) } }, { timestamp: a.time }),
    ),
  },
  call({ row, qualifier }, (a, batch, table) => batch.increment(table, a.row, 'n', a.qualifier)),
  call({ row, qualifier }, (a, batch, table) => batch.delete(table, a.row, { family: 'n', qualifier: a.qualifier })),
  call({ row, family, qualifier, until: time }, ({ row, ...what }, batch, table) => batch.delete(table, row, what)),
);

const choice = { at: maybe(time), since: maybe(time), reverse: fc.boolean(), limit };
const versions = fc.constantFrom(1, 3, 'all');
const read = fc.oneof(
  call({ ...choice, versions, from: maybe(row) }, async (options, table) =>
    (await table.scan(options).toArray()).map((each) => [each.key, each.cells()]),
  ),
  call({ ...choice, families: fc.tuple(family) }, (options, table) => table.keys(options).toArray()),
  call({ ...choice, row, family, versions }, ({ row, family, ...options }, table) =>
    table.columns(row, family, options).toArray(),
  ),
  call({ ...choice, row, family, qualifier }, ({ row, family, qualifier, ...options }, table) =>
    table.versions(row, family, qualifier, options).toArray(),
  ),
);

/** A default timestamp depends on how often the clock was asked. */
const comparable = (answer) =>
  JSON.stringify(
    answer,
    (name, value) => (name === 'timestamp' && value >= NOW ? 'now' : (value?.match?.(/^v+$/)?.[0].length ?? value)),
    1,
  );

describe.skipIf(!cluster)('random writes and reads of deep columns', () => {
  test.each(['ranges', 'hashes'])('give the same answers on a cluster sharded by %s as in a directory', async (way) => {
    const name = newName();
    if (way === 'ranges') await shardByRanges(client, name);
    const isSpread = (index) => index % 2 === Number(way === 'ranges');
    const schema = Object.fromEntries(
      Object.entries(SCHEMA).map(([family, settings], index) => [family, { ...settings, spread: isSpread(index) }]),
    );
    const sides = [];
    for (const location of [temporaryDirectory(), `${cluster.url}/${name}`]) {
      const db = await openForTest(location, { clock: () => NOW });
      sides.push({ db, table: await db.table('t', schema) });
    }
    if (way === 'ranges') await splitAt(client, name, 'b');
    for (let seed = 0; seed < 6; seed++) {
      for (const { db, table } of sides) {
        const batch = db.batch();
        for (const { run } of fc.sample(write, { seed, numRuns: 400 })) run(batch, table);
        await batch.commit();
        if (seed === 3) await db.compact();
      }
      await Promise.all(
        fc.sample(read, { seed, numRuns: 60 }).map(async ({ args, run }) => {
          const [expected, found] = await Promise.all(sides.map(({ table }) => run(table)));
          expect(comparable(found), JSON.stringify(args)).toBe(comparable(expected));
        }),
      );
    }
  });
});
