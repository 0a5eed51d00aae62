import { expect, test } from 'vitest';
import { Background } from './background.ts';
import { reportLimits } from './limits.ts';
import { LinkGraph } from './page-rank.ts';

const endless = async (pace) => {
  for (;;) await pace(0.5);
};

test('work goes on after its caller stops waiting, lets timers run, and ends on closing', async () => {
  const background = new Background(() => 1);
  await background.get('a', '1', 5, endless);
  await expect.poll(() => background.get('a', '1', 5, endless)).toEqual({ current: false, progress: 0.5 });
  await background.close();
  await expect(background.get('a', '1', 5, endless)).rejects.toMatchObject({ code: 'CLOSED' });
});

test('the last result stands in while the next is worked out', async () => {
  const background = new Background(() => 1);
  await background.get('a', '1', Infinity, async () => 'old');
  expect(await background.get('a', '2', 0, endless)).toMatchObject({ value: 'old', current: false });
  await background.close();
});

test('a failure is thrown once, and the next call tries again', async () => {
  const background = new Background(() => 1);
  await expect(background.get('a', '1', Infinity, () => Promise.reject(new Error('damaged')))).rejects.toThrow(
    'damaged',
  );
  expect((await background.get('a', '1', Infinity, async () => 'fine')).value).toBe('fine');
});

test('the results asked for longest ago make room', async () => {
  const background = new Background(() => reportLimits.keptItems / 2);
  const worked = [];
  for (const name of 'abacab') await background.get(name, '1', Infinity, async () => worked.push(name));
  expect(worked.join('')).toBe('abcb');
});

test('a graph with too many links keeps some from every page', async () => {
  const graph = new LinkGraph(100, 200);
  for (let page = 0; page < 100; page++) graph.add(page, new Array(50).fill((page + 1) % 100));
  expect(graph.sampled).toBe(true);
  for (const rank of await graph.rank(() => undefined)) expect(rank).toBeCloseTo(0.01, 6);
});
