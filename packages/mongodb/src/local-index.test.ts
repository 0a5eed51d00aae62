import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { memory } from '@webtable/engine';
import { describe, expect, test, vi } from 'vitest';
import { openForTest, paged, refused } from '../../engine/src/testing/databases.ts';
import { seeded, times } from '../../engine/src/testing/random.ts';
import { cluster, killPrimary, newLocation } from './testing/cluster.ts';
import { proxyFor } from './testing/proxy.ts';

const SCHEMA = {
  profile: { value: 'text', keep: { versions: 2 } },
  tags: { value: 'text', keep: { maxAgeMs: 60_000 } },
  visits: { value: 'counter' },
};
const byName = { families: ['profile'], unique: true, key: (row) => row.value('profile', 'name') };
const byTag = { families: ['tags'], keys: (row) => row.columns('tags').map(({ qualifier }) => qualifier) };
const PATIENT = { maxStalenessMs: 600_000 };

const eventually = (check) => vi.waitFor(check, { timeout: 45_000, interval: 50 });
const named = (name) => ({ profile: { name } });
const owner = async (table, name, options) => (await table.index('byName').get(name, options))?.key;
const isStream = ({ getMore, pipeline }) => Boolean(getMore || pipeline);
/** Without those of transactions, which the removal of old versions makes in its own time. */
const readsOf = (proxy) =>
  proxy.commands.filter(({ find, txnNumber }) => find === 'cells' && txnNumber === undefined).length;

async function opened(location, local, { indexes = { byName }, ...options } = {}) {
  const db = await openForTest(location, options);
  const declared = Object.entries(indexes).map(([name, index]) => [name, { ...index, local }]);
  return { db, table: await db.table('accounts', SCHEMA, { indexes: Object.fromEntries(declared) }) };
}

/** An opener with a plain index, and one behind a proxy with a local one. Row 1 is named heron. */
async function pair(local, options) {
  const location = newLocation();
  const far = await opened(location, false, options);
  await far.table.put('1', named('heron'));
  const proxy = await proxyFor(location);
  return { location, far, proxy, near: await opened(proxy.location, local, options) };
}

async function caughtUp(table, names = ['byName']) {
  const sinceMs = performance.now();
  for (const name of names)
    await eventually(() =>
      expect(table.index(name).localStatus().stalenessMs + 1).toBeLessThan(performance.now() - sinceMs),
    );
}

describe.skipIf(!cluster)('a local index', () => {
  test('answers as a database in memory does after random writes of two openers, without reading the cluster', async () => {
    let now = Date.now() * 1000;
    const options = { indexes: { byName, byTag }, clock: () => now };
    const { far, near, proxy } = await pair(PATIENT, options);
    const model = await opened(memory(), true, options);
    await model.table.put('1', named('heron'));
    const { below, pick } = seeded(1);
    const names = ['heron', 'otter', 'stoat', 'vole', 'wren'];
    const plain = (row) => row && [row.key, row.cells().map(({ timestamp, ...cell }) => cell)];
    const answers = async (table) => {
      const [name, tag] = [table.index('byName'), table.index('byTag')];
      const entry = ({ key, row }) => [key, plain(row)];
      return Promise.all([
        ...names.map(async (each) => plain(await name.get(each, { versions: 'all' }))),
        name
          .scan({ reverse: true, families: ['visits'] })
          .map(entry)
          .toArray(),
        paged((paging) => tag.scan(paging).map(entry), 2),
        tag.find('a').map(plain).toArray(),
        tag.count(),
      ]);
    };
    for (let round = 0; round < 5; round++) {
      for (const _ of times(12)) {
        now += 1_000_000;
        const [row, name, tag, at] = [`${below(5)}`, pick(names), pick(['a', 'b', 'c']), now];
        const write = pick([
          ({ table }) => table.put(row, named(name)),
          ({ table }) => table.put(row, { profile: { name }, tags: { [tag]: name } }, { timestamp: at }),
          ({ table }) => table.put(row, { tags: { [tag]: name } }),
          ({ table }) => table.put(row, { profile: { note: tag } }),
          ({ table }) => table.delete(row, { family: 'profile', qualifier: 'name', since: at - 15_000_000 }),
          ({ db, table }) => db.batch().increment(table, row, 'visits', '', 2).commit(),
          ({ db, table }) => db.transaction((tx) => tx.of(table).put(row, named(name))),
          ({ table }) => (tag === 'a' ? table.deleteRows({ prefix: row }) : table.delete(row, { family: 'tags' })),
        ]);
        const outcome = (opener) =>
          write(opener).then(
            () => 'done',
            ({ code }) => code,
          );
        const expected = await outcome(model);
        expect(['done', 'DUPLICATE_KEY']).toContain(expected);
        expect(await outcome(pick([far, near]))).toBe(expected);
      }
      await caughtUp(near.table, ['byName', 'byTag']);
      const reads = readsOf(proxy);
      for (const _ of times(2)) {
        expect(await answers(near.table)).toEqual(await answers(model.table));
        now += 14_250_000;
      }
      expect(readsOf(proxy)).toBe(reads);
    }
  });

  test('that is loaded while another opener writes misses nothing, in a read-only opener too', async () => {
    const location = newLocation();
    const far = await opened(location, false);
    const batch = far.db.batch();
    for (const n of times(300)) batch.put(far.table, `${n}`, named(`old ${n}`));
    await batch.commit();
    let loaded = false;
    const writing = (async () => {
      for (let n = 0; !loaded; n++) await far.table.put(`${n}`, named(`new ${n}`));
    })();
    const near = await opened(location, PATIENT, { readOnly: true }).finally(() => (loaded = true));
    await writing;
    await caughtUp(near.table);
    const all = ({ table }) => table.index('byName').scan({ versions: 'all' }).map(JSON.stringify).toArray();
    expect(await all(near)).toEqual(await all(far));

    // Nothing in this loop waits for the network, and the change must arrive all the same.
    await far.table.put('last', named('last'));
    for (const endMs = performance.now() + 30_000; performance.now() < endMs; )
      if (await owner(near.table, 'last')) return;
    expect.unreachable();
  });

  test('that is stale still shows its own writes, and is not what uniqueness, snapshots or transactions read', async () => {
    const { far, near, proxy } = await pair(PATIENT);
    const { db, table } = near;
    await far.table.put('2', named('otter'));
    await caughtUp(table);
    proxy.fault = (_, command) => isStream(command) && 'cut';
    await eventually(() => expect(table.index('byName').localStatus().stalenessMs).toBeGreaterThan(2000));
    await far.table.put('3', named('stoat'));
    expect(await owner(table, 'stoat')).toBeUndefined();
    expect(await owner(table, 'stoat', { consistency: 'quorum' })).toBe('3');
    expect(await db.transaction((tx) => owner(tx.of(table), 'stoat'))).toBe('3');
    const snapshot = db.snapshot();
    expect(await owner(snapshot.of(table), 'stoat')).toBe('3');
    snapshot.close();
    await refused(table.put('4', named('stoat')), 'DUPLICATE_KEY');

    await table.put('3', named('stoat'));
    expect(await owner(table, 'stoat')).toBe('3');
    await table.increment('1', 'visits', '');
    expect((await table.index('byName').get('heron')).value('visits', '')).toBe(1);
    await db.transaction((tx) => tx.of(table).put('1', named('wren')));
    expect([await owner(table, 'heron'), await owner(table, 'wren')]).toEqual([undefined, '1']);
    expect(await table.index('byName').count()).toBe(3);

    const reads = readsOf(proxy);
    expect([await owner(table, 'otter'), await owner(table, 'nobody')]).toEqual(['2', undefined]);
    expect(readsOf(proxy)).toBe(reads);
    await table.deleteRows({ prefix: '2' });
    expect(await owner(table, 'otter')).toBeUndefined();
  });

  test('says that it is behind while its link is cut or its stream is lost, and recovers by itself', async () => {
    const { far, near, proxy } = await pair({ maxStalenessMs: 4000 });
    const forgotten = { code: 286, errmsg: 'Resume of change stream was not possible' };
    const faults = [
      ['otter', () => 'cut', '"maxStalenessMs" is 4000'],
      ['stoat', (_, command) => isStream(command) && forgotten, 'lost changes'],
    ];
    for (const [name, fault, words] of faults) {
      proxy.fault = fault;
      await eventually(() => refused(owner(near.table, 'heron'), 'INDEX_BEHIND', 'index "byName"', words));
      await far.table.put('1', named(name));
      await refused(near.table.index('byName').count(), 'INDEX_BEHIND');
      proxy.fault = () => {};
      await eventually(async () => expect(await owner(near.table, name)).toBe('1'));
    }
  });

  test('never answers from further back than its bound, across an election', async () => {
    const location = newLocation();
    const far = await opened(location, false);
    await far.table.put('1', named('heron'));
    const near = await opened(location, { maxStalenessMs: 2500 });
    const acknowledgedMs = [];
    let goal = Infinity;
    const writing = (async () => {
      while (acknowledgedMs.length < goal) {
        await far.table.increment('1', 'visits', '');
        acknowledgedMs.push(performance.now());
      }
    })();
    await killPrimary();
    const killedMs = performance.now();
    for (let seen = 0; seen < goal; await new Promise((resolve) => setTimeout(resolve, 20))) {
      const askedMs = performance.now();
      const row = await near.table
        .index('byName')
        .get('heron')
        .catch(({ code }) => expect(code).toBe('INDEX_BEHIND') && undefined);
      if (!row) continue;
      seen = row.value('visits', '') ?? 0;
      expect(seen).toBeGreaterThanOrEqual(acknowledgedMs.filter((ms) => ms < askedMs - 2500).length);
      if (goal === Infinity && askedMs > killedMs + 3000) goal = acknowledgedMs.length + 3;
    }
    await writing;
  });

  test('is refused while it is larger than its bound, and frees what is replaced or has expired', async () => {
    let now = Date.now() * 1000;
    const { far, near } = await pair({ ...PATIENT, maxBytes: 20_000 }, { clock: () => now });
    const bytes = () => near.table.index('byName').localStatus().bytes;
    const before = bytes();
    for (const _ of times(8)) await far.table.put('1', { profile: { note: 'n'.repeat(4000) } });
    await far.table.delete('1', { family: 'profile', qualifier: 'note' });
    await far.table.put('1', { tags: { long: 't'.repeat(4000) } });
    await caughtUp(near.table);
    expect(bytes()).toBeGreaterThan(before + 4000);
    now += 61_000_000;
    await eventually(() => expect(bytes()).toBe(before));

    await far.table.put('2', named('o'.repeat(12_000)));
    await eventually(() => refused(owner(near.table, 'heron'), 'TOO_LARGE', '20000 bytes', '"maxBytes"'));
    expect(await owner(near.table, 'heron', { consistency: 'quorum' })).toBe('1');
    const declared = far.db.table('accounts', SCHEMA, { indexes: { byName: { ...byName, local: { maxBytes: 999 } } } });
    await refused(declared, 'TOO_LARGE', '999 bytes');
    await far.table.delete('2');
    await eventually(async () => expect(await owner(near.table, 'heron')).toBe('1'));
  });

  test('follows an index that another opener rebuilds or drops, and leaves other families to the cluster', async () => {
    const { far, near, proxy } = await pair(PATIENT);
    const upper = { ...byName, version: 2, key: (row) => row.value('profile', 'name')?.toUpperCase() };
    const rebuilt = await far.db.table('accounts', SCHEMA, { indexes: { byName: upper } });
    await rebuilt.put('1', named('otter'));
    await eventually(async () => {
      const row = await near.table.index('byName').get('heron');
      expect.soft(row?.value('profile', 'name')).not.toBe('otter');
      expect(await owner(near.table, 'OTTER')).toBe('1');
    });
    await far.db.addFamily('accounts', 'extra', { value: 'text' });
    await (await far.db.table('accounts')).put('1', { extra: { '': 'more' } });
    await caughtUp(near.table);
    const reads = readsOf(proxy);
    expect(await owner(near.table, 'OTTER')).toBe('1');
    expect(readsOf(proxy)).toBe(reads);
    expect((await near.table.index('byName').get('OTTER', { families: ['extra'] })).value('extra', '')).toBe('more');

    await far.db.dropIndex('accounts', 'byName');
    await eventually(() => refused(owner(near.table, 'OTTER'), 'NOT_FOUND', 'no index "byName"'));
    await eventually(() => expect(near.table.index('byName').localStatus().bytes).toBe(0));
  });

  test('is shared by repeated declarations, and ends with the database, even while it loads', async () => {
    const { near, proxy } = await pair(PATIENT);
    const declare = (schema) => near.db.table('accounts', schema, { indexes: { byName: { ...byName, local: true } } });
    const streams = () =>
      proxy.commands.filter(({ pipeline }) => pipeline?.[0].$changeStream?.startAtOperationTime).length;
    expect(streams()).toBe(1);
    await declare(SCHEMA);
    expect(streams()).toBe(1);
    proxy.fault = () => void (streams() > 1 && near.db.close());
    await refused(declare({ profile: SCHEMA.profile }), 'CLOSED');
    await near.db.close();
    await refused(owner(near.table, 'heron'), 'CLOSED');
  });

  test('lets the accounts example print the same on a cluster as in a directory, and exit', async () => {
    const example = new URL('../../../examples/accounts.mjs', import.meta.url).pathname;
    const run = async (...args) => (await promisify(execFile)(process.execPath, [example, ...args])).stdout;
    expect(await run(newLocation())).toBe(await run());
  });
});
