import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { describe, expect, test } from 'vitest';
import { closedAfterTest, temporaryDirectory } from '../packages/engine/src/testing/databases.ts';
import { times } from '../packages/engine/src/testing/random.ts';
import { cluster, newLocation } from '../packages/mongodb/src/testing/cluster.ts';
import { proxyFor } from '../packages/mongodb/src/testing/proxy.ts';

const historyAt = async (location) => History.open(closedAfterTest(await open(location)));

const capture = (page, day) => ({
  url: `https://site.test/${page}`,
  time: Date.UTC(2024, 0, 1 + day) * 1000,
  status: 200,
  headers: [['content-type', 'text/html']],
  body: Buffer.from(`<p>common page${page} era${day >> 1}</p><a href="/${page + 1 + (day >> 1)}">next</a>`),
});

async function contentsOf(history) {
  const { items } = await history.pages.list();
  const hosts = [];
  for await (const host of history.hosts()) hosts.push(host);
  const found = async (query, at) =>
    (await history.search(query, { at, limit: 50 })).items.map(({ url }) => url).sort();
  return {
    items,
    hosts,
    changes: await history.changes().toArray(),
    feed: await history.feed(),
    found: [await found('common'), await found('era0'), await found('era0', capture(0, 1).time), await found('page3')],
  };
}

async function alone(captures) {
  const history = await historyAt(temporaryDirectory());
  for (const each of captures) await history.record(each);
  await history.updateDerived();
  return contentsOf(history);
}

describe.skipIf(!cluster)('a history that several processes write', () => {
  test('is what one would have made, when all record the same pages out of order and settle at once', async () => {
    const location = newLocation();
    const histories = await Promise.all(times(3, () => historyAt(location)));
    const orders = [
      [0, 1, 2, 3],
      [3, 2, 1, 0],
      [2, 0, 3, 1],
    ];
    await Promise.all(
      histories.map(async (history, n) => {
        for (const day of orders[n]) {
          await Promise.all(times(6, (page) => history.record(capture(page, day))));
          await history.updateDerived();
        }
      }),
    );
    const expected = await alone(times(4).flatMap((day) => times(6, (page) => capture(page, day))));
    expect(expected.found.map(({ length }) => length)).toEqual([6, 0, 6, 1]);
    expect(await contentsOf(histories[0])).toEqual(expected);
  });

  test('is the same if the summary that a caller has read is out of date', async () => {
    const history = await historyAt(newLocation());
    const captures = [0, 2, 2, 1].map((day) => capture(0, day));
    for (const each of captures) await history.record(each, { read: { summary: undefined } });
    await history.updateDerived();
    expect(await contentsOf(history)).toEqual(await alone(captures));
  });

  test('is not harmed by one that wakes in the middle of indexing after another has taken over', async () => {
    const location = newLocation();
    const awake = await historyAt(location);
    const proxy = await proxyFor(location);
    const sleeper = await historyAt(proxy.location);
    const captures = times(6, (page) => capture(page, 0));
    for (const each of captures.slice(3)) await awake.record(each);
    let takeover: Promise<void> | undefined;
    proxy.fault = (name, _, bytes) => {
      if (name === 'insert' && bytes.includes('"segments"'))
        takeover ??= Promise.all(captures.slice(0, 3).map((each) => awake.record(each))).then(() =>
          awake.updateDerived(),
        );
      return takeover;
    };
    await sleeper.updateDerived();
    expect(takeover).toBeDefined();
    expect(await contentsOf(awake)).toEqual(await alone(captures));
  });
});
