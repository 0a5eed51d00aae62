import { expect, test, vi } from 'vitest';
import { day, HOME, newHistory, response } from '../../testing/histories.ts';

// A group ends in the middle of a crawl, and has several changes of one page. None is weighed before its turn.
vi.mock('../../limits.ts', async (original) => ({
  limits: { ...(await original()).limits, feedWeighedTogether: 7, feedEditsAhead: 0 },
}));

test('changes that are weighed in the order of their rows keep their own weights, and their order in the feed', async () => {
  const history = await newHistory();
  const bodies = {
    c: (n) => `<h1>Harbour</h1><p>${100 + n} readers<p>Open daily`,
    b: (n) => `<h1>Lido</h1><p>${n < 4 ? 'Swimming is free for everyone' : 'Closed until further notice'}`,
    a: (n) => `<h1>Topics</h1><p>${n === 4 ? 'Nothing is on offer' : 'Boats, ferries and tides'}`,
  };
  for (const n of [1, 2, 3, 4, 5])
    for (const [index, [path, body]] of Object.entries(bodies).entries())
      await history.record(response(path, day(n) + index, body(n)));
  await history.updateDerived();

  const expected = [
    ['c', day(2), 'major'],
    ['c', day(3), 'major'],
    ['c', day(4), 'minor'],
    ['b', day(4) + 1, 'major'],
    ['a', day(4) + 2, 'major'],
    ['c', day(5), 'minor'],
    ['a', day(5) + 2, 'major'],
  ];
  const changes = await history.changes({ kinds: ['changed'] }).toArray();
  expect(changes.reverse().map(({ url, time, weight }) => [url.slice(HOME.length), time, weight])).toEqual(expected);
  const { items } = await history.feed({ kinds: ['changed'] });
  expect(items.reverse().map(({ time, weight }) => [time, weight])).toEqual(expected.map(([, ...rest]) => rest));
});
