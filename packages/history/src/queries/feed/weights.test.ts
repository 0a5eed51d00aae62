import { expect, test } from 'vitest';
import type { History } from '../../history.ts';
import { limits } from '../../limits.ts';
import { day, HOME, newHistory, response } from '../../testing/histories.ts';
import type { FeedOptions } from './feed.ts';

const SECOND = 1e6;

const framed = (text: string, footer: string | number, header = 'Harbour') =>
  `<header><p>${header}</p></header><main><p>${text}</p></main><footer><p>Copyright ${footer}</p></footer>`;

const entries = async (history: History, options?: FeedOptions) =>
  (await history.feed({ kinds: ['changed'], ...options })).items
    .map(({ reason, count }) => `${reason} ${count}`)
    .sort();

/** Every page has a clock. At the second crawl all but the last have a new footer, and one is reworded. */
async function site() {
  const history = await newHistory();
  for (const n of [1, 2])
    for (let page = 0; page < 12; page++) {
      const time = day(n) + page * n * 61 * SECOND;
      const clock = `Generated at ${new Date(time / 1000).toISOString().slice(0, 19).replace('T', ' ')}`;
      const text = n === 2 && page === 7 ? 'We may sell data.' : 'We never sell data.';
      await history.record(response(`p${page}`, time, framed(text, page < 11 ? 2022 + n : 2023, clock)));
    }
  await history.updateDerived();
  return history;
}

test('a rewording, a footer edit and a clock on every page are an entry each, with only its own passages', async () => {
  const history = await site();
  expect(await entries(history, { weight: 'minor' })).toEqual(['a clock 12', 'only the footer 11']);
  expect(await entries(history, { weight: 'major' })).toEqual([expect.stringMatching(/text changed 1$/)]);
  for (const under of [undefined, `${HOME}p7`]) {
    const { items } = await history.feed({ kinds: ['changed'], under });
    const texts = items.map(({ difference }) => difference?.passages.map(([first]) => first?.text.split(' ')[0]));
    expect(texts.sort()).toEqual([['Copyright'], ['Generated'], ['We']]);
  }
});

test("a minor entry lists its pages, each with its whole change's weight", async () => {
  const history = await site();
  const footer = (await history.feed()).items.find(({ reason }) => reason === 'only the footer');
  const { weight, items } = await history.feedPages(footer?.id ?? '');
  expect([weight, items.length]).toEqual(['minor', 11]);
  expect(items.filter((change) => change.weight === 'major').map(({ url }) => url)).toEqual([`${HOME}p7`]);
});

test('entries of both weights page without gaps or repeats', async () => {
  const history = await site();
  const ids = [];
  let cursor: string | undefined;
  do {
    const page = await history.feed({ limit: 1, cursor });
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.cursor;
  } while (cursor);
  expect([new Set(ids).size, ids]).toEqual([4, (await history.feed()).items.map(({ id }) => id)]);
});

test.each([1, 2, 30])(
  'in folded pages of %i, each has major entries, and each minor one is in one fold',
  async (limit) => {
    const history = await newHistory();
    const reworded = [4, 5, 6, 16];
    for (let step = 0; step < 24; step++) {
      const text = `We ${['keep', 'sell', 'lend', 'hide', 'lose'][reworded.filter((at) => at <= step).length]} data.`;
      await history.record(
        response('a', day(1) + step * 8 * 3600 * SECOND, framed(text, `Harbour ${'x'.repeat(step)}`)),
      );
    }
    await history.updateDerived();
    let [major, minor] = [0, 0];
    let cursor: string | undefined;
    do {
      const page = await history.feed({ fold: true, limit, cursor });
      expect(new Set(page.items.map(({ weight }) => weight))).toEqual(new Set(['major']));
      major += page.items.length;
      for (const { since, until, count, reasons, items } of page.folds ?? []) {
        const all = (await history.feed({ since, until, weight: 'minor' })).items;
        expect([count, items]).toEqual([all.length, all.slice(0, limits.foldShown)]);
        expect(reasons).toEqual([{ reason: 'only the footer', count }]);
        minor += count;
      }
      cursor = page.cursor;
    } while (cursor);
    expect([major, minor]).toEqual([1 + reworded.length, 23 - reworded.length]);
  },
);
