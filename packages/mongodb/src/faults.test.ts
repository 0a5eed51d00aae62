import { EventEmitter, once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openForTest, refused } from '../../engine/src/testing/databases.ts';
import { times } from '../../engine/src/testing/random.ts';
import { cluster, connect, killPrimary, newLocation, onFirstShard, splitAt } from './testing/cluster.ts';
import { proxyFor } from './testing/proxy.ts';

const SCHEMA = { f: { value: 'text' }, n: { value: 'counter' } };
const client = connect();

async function opened(location, options) {
  const db = await openForTest(location, options);
  return { db, table: await db.table('t', SCHEMA) };
}

/** One opener behind a proxy, and one that sees the truth. */
async function behindProxy(query = '') {
  const location = newLocation();
  const direct = await opened(location);
  const proxy = await proxyFor(location);
  return { proxy, direct, ...(await opened(proxy.location + query)) };
}

function faultOnce(proxy, command, fault) {
  proxy.fault = (name) => {
    if (name !== command) return undefined;
    proxy.fault = () => {};
    return typeof fault === 'function' ? fault() : fault;
  };
}

describe.skipIf(!cluster)('when things fail', () => {
  test('a counter is added to once, whichever request or answer is lost', async () => {
    const { proxy, db, table } = await behindProxy();
    let total = await table.increment('r', 'n', '');
    for (const command of ['update', 'find', 'delete', 'insert', 'commitTransaction']) {
      for (const fault of ['cut', 'lose the answer']) {
        const met = vi.fn(() => fault);
        faultOnce(proxy, command, met);
        await db.batch().increment(table, 'r', 'n', '').commit();
        faultOnce(proxy, command, met);
        total += 2;
        expect(await table.increment('r', 'n', ''), `${command}: ${fault}`).toBe(total);
        expect(met).toHaveBeenCalledTimes(2);
      }
    }
  });

  test('a commit that is never answered is OUTCOME_UNKNOWN, and a write that never set out is UNAVAILABLE', async () => {
    const { proxy, direct, db, table } = await behindProxy('?retryMs=3000');
    const add = () => db.batch().increment(table, 'r', 'n', '').commit();
    proxy.fault = (name) => name === 'commitTransaction' && 'lose the answer';
    await refused(add(), 'OUTCOME_UNKNOWN', 'whether a write was stored');
    expect(await direct.table.value('r', 'n', '')).toBe(1);
    proxy.fault = () => 'cut';
    await Promise.all([refused(add(), 'UNAVAILABLE'), refused(table.get('r'), 'UNAVAILABLE')]);
    proxy.fault = () => {};
    // The driver may take longer to find the router again than this opener waits.
    await vi.waitFor(() => table.get('r'), 30_000);
    await add();
    expect(await table.value('r', 'n', '')).toBe(2);
  });

  test('deleteRows commits each piece at its consistency, and does not claim to have written nothing', async () => {
    const { proxy, db } = await behindProxy();
    const indexes = { i: { families: ['f'], key: (row) => row.value('f', '') } };
    const table = await db.table('indexed', SCHEMA, { indexes });
    await table.put('a', { f: { '': 'x' } });
    const batch = db.batch();
    for (const n of times(600)) batch.put(table, `b${n}`, { f: { '': 'x' } });
    await batch.commit();
    proxy.commands.length = 0;
    await table.deleteRows({ prefix: 'a' }, { consistency: 'one' });
    const commits = proxy.commands.filter(({ name }) => name === 'commitTransaction');
    expect(commits[0].writeConcern.w).toBe(1);

    const impatient = await (await openForTest(`${proxy.location}?retryMs=3000`)).table('indexed', SCHEMA, { indexes });
    proxy.fault = (name) => {
      if (name === 'commitTransaction') proxy.fault = (next) => next === 'find' && 'cut';
    };
    await refused(impatient.deleteRows({ prefix: 'b' }), 'OUTCOME_UNKNOWN', 'may have been deleted');
    proxy.fault = () => {};
    expect((await table.keys().toArray()).length).toBeLessThan(600);
    await table.deleteRows({ prefix: 'b' });
    expect(await table.keys().toArray()).toEqual([]);
  });

  test('a process that falls silent in a transaction holds up no other for long, and its write still counts once', async () => {
    const { proxy, direct, table } = await behindProxy();
    await table.increment('r', 'n', '');
    const alarm = new EventEmitter();
    const wake = () => alarm.emit('wake');
    faultOnce(proxy, 'commitTransaction', () => once(alarm, 'wake'));
    onTestFinished(wake);
    const late = table.increment('r', 'n', '', 10);
    await vi.waitFor(() => expect(alarm.listenerCount('wake')).toBe(1), 20_000);
    // MongoDB itself would take a minute, which is more than this test is given.
    expect(await direct.table.increment('r', 'n', '', 100)).toBe(101);
    wake();
    expect(await late).toBe(111);
  }, 45_000);

  test('a killed primary loses no acknowledged write and repeats no increment, and only "all" is refused meanwhile', async () => {
    const { name, location } = await onFirstShard(client);
    const writers = await Promise.all(times(2, () => opened(location)));
    await splitAt(client, name, 'm');
    const [{ table }] = writers;
    await table.put('all', { f: { '': 'everywhere' } }, { consistency: 'all' });
    let [done, goal] = [0, Infinity];
    const work = writers.map(async ({ db, table }, writer) => {
      for (let n = 0; done < goal; n++, done++) {
        const batch = db.batch().put(table, 'b', { f: { [`${writer} ${n}`]: '' } });
        await batch.increment(table, 'a', 'n', '').increment(table, 'z', 'n', '', -1).commit();
      }
    });
    await vi.waitFor(() => expect(done).toBeGreaterThan(10), 30_000);
    await killPrimary();
    goal = done + 20;
    await Promise.all(work);
    const [a, b, z] = await table.getMany(['a', 'b', 'z'], { consistency: 'all' });
    expect([a.value('n', ''), b.cells().length, z.value('n', '')]).toEqual([done, done, -done]);

    const impatient = await opened(`${location}?retryMs=5000`);
    await refused(
      impatient.table.put('all', { f: { '': 'no' } }, { consistency: 'all' }),
      'UNAVAILABLE',
      'every member',
    );
    expect(await table.value('all', 'f', '', { consistency: 'one' })).toBe('everywhere');
  });

  test('a read tells its router of the last write, whichever router took that', async () => {
    const location = newLocation();
    const routers = await Promise.all(times(2, () => proxyFor(location)));
    const { table } = await opened(routers[0].location.replace('//', `//${new URL(routers[1].location).host},`));
    const last = (isWanted) => routers.flatMap(({ commands }) => commands.filter(isWanted))[0].$clusterTime.clusterTime;
    for (const n of times(12)) {
      for (const { commands } of routers) commands.length = 0;
      await table.put('r', { f: { '': `${n}` } });
      await table.value('r', 'f', '');
      expect(last(({ find }) => find === 'cells').greaterThan(last(({ commitTransaction }) => commitTransaction))).toBe(
        true,
      );
    }
  });

  test('each level of consistency sends the concerns that are documented', async () => {
    const { proxy, table } = await behindProxy();
    await table.put('r', { f: { '': 'opens a gate' } });
    const sent = async (consistency) => {
      proxy.commands.length = 0;
      await table.put('r', { f: { '': consistency } }, { consistency });
      expect(await table.value('r', 'f', '', { consistency })).toBe(consistency);
      const reads = proxy.commands.filter(({ find, readConcern }) => find === 'cells' && readConcern);
      const writes = proxy.commands.flatMap(({ writeConcern }) => writeConcern?.w ?? []);
      return [...writes, ...reads.map(({ readConcern }) => readConcern.level)];
    };
    expect(await sent('one')).toEqual([1, 'local']);
    expect(await sent('quorum')).toEqual(['majority', 'snapshot']);
    expect(await sent('all')).toEqual(['everyMember', 'majority', 'everyMember', 'snapshot']);
  });
});
