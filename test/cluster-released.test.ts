// `fixtures/cluster-format-1` has the two collections of a cluster that commit 1ba6d47 wrote: a copy of `format-1/database`,
// and a table `forms` with large values, parts, shares and a lock. `tables.json` has what that commit read. Never remake them.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { check } from '@webtable/engine';
import { History } from '@webtable/history';
import { BSON } from 'mongodb';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOME } from '../packages/crawler/src/testing/web.ts';
import { openForTest, refused, take } from '../packages/engine/src/testing/databases.ts';
import { day, response } from '../packages/history/src/testing/histories.ts';
import { cluster, connect, newName, shardByRanges, splitAt } from '../packages/mongodb/src/testing/cluster.ts';

const read = (name) => fs.readFileSync(new URL(`fixtures/cluster-format-1/${name}`, import.meta.url));
const client = connect();

async function released() {
  const name = newName();
  const collections = BSON.EJSON.parse(`${gunzipSync(read('collections.json.gz'))}`, { relaxed: false });
  await shardByRanges(client, name);
  await splitAt(client, name, 'm');
  for (const [collection, documents] of Object.entries(collections))
    await client.db(name).collection(collection).insertMany(documents);
  const [meta, cells] = ['meta', 'cells'].map((collection) => client.db(name).collection(collection));
  return { location: `${cluster.url}/${name}`, meta, cells };
}

async function expectWhole(db) {
  for (const [name, written] of Object.entries(JSON.parse(read('tables.json')))) {
    const rows = await (await db.table(name)).scan({ versions: 'all' }).toArray();
    const sha256 = createHash('sha256').update(JSON.stringify(rows)).digest('hex');
    expect({ rows: rows.length, sha256 }, name).toEqual(written);
  }
}

describe.skipIf(!cluster)('a cluster of format 1', () => {
  test('is read whole, and left as it is, by a read-only opener', async () => {
    const { location, meta } = await released();
    const before = await meta.find().toArray();
    const db = await openForTest(location, { readOnly: true });
    await History.open(db);
    await expectWhole(db);
    expect((await check(location)).problems).toEqual([]);
    const forms = await db.table('forms');
    await refused(() => forms.watch(), 'UNSUPPORTED', 'once for writing');
    expect(await meta.find().toArray()).toEqual(before);
  });

  test('is whole after a writer has upgraded and packed it, and can be written on', async () => {
    const { location, meta, cells } = await released();
    const held = (await meta.findOne({}, { sort: { clock: -1 } })).clock;
    const early = await openForTest(location, { clock: () => 0 });
    expect(early.timestamp()).toBeGreaterThan(held);
    const db = await openForTest(location);
    await expectWhole(db);
    await db.compact();
    expect(await cells.countDocuments({ d: { $exists: true } })).toBeGreaterThanOrEqual(3);
    await expectWhole(db);
    const forms = await db.table('forms');
    const watcher = forms.watch();
    expect(await forms.increment('shares', 'n', '')).toBe(21);
    expect(await take(watcher, 1)).toMatchObject([{ row: 'shares', value: 21 }]);
    const history = await History.open(db);
    expect(await history.record(response('/', day(9), 'Written on'))).toMatchObject({ outcome: 'changed' });
    expect(`${await history.pages.body(HOME, await history.pages.requireVersion(HOME))}`).toBe('Written on');
    expect((await check(location)).problems).toEqual([]);
  });

  test('shuts out the processes of that format once it is upgraded, after waiting for their transactions', async () => {
    const { location, meta } = await released();
    const { epoch, revision } = await meta.findOne({ _id: 'schema' });
    // This is how their transactions begin.
    const pass = (session) =>
      meta.updateOne({ _id: 0, epoch: { $lte: epoch + 100 } }, { $inc: { passes: 1 } }, { session });
    let upgraded = false;
    const session = client.startSession();
    onTestFinished(() => session.endSession());
    session.startTransaction();
    await pass(session);
    const opening = openForTest(location).then(() => (upgraded = true));
    await expect.poll(async () => (await meta.findOne({ _id: 'schema' })).format, { timeout: 20_000 }).toBe(3);
    expect(upgraded).toBe(false);
    await session.commitTransaction();
    await opening;
    expect(await pass()).toMatchObject({ matchedCount: 0 });
    // They parse the catalog whenever its revision differs, before they do anything else.
    const schema = await meta.findOne({ _id: 'schema' });
    expect(schema.revision).not.toBe(revision);
    expect(() => JSON.parse(schema.catalog)).toThrow('Upgrade');
  });
});
