import { expect, test } from 'vitest';
import { cellsOf, day, HOME, newHistory, response } from '../testing/histories.ts';

const page = (number, filler = '') =>
  response(`/${number}`, day(1 + (number % 3)), `<title>${number}</title><a href=/${number + 1}>next</a><p>é${filler}`);
const numbers = (count) => Array.from({ length: count }, (_, number) => number);

test('pages recorded at once leave what they leave one by one', async () => {
  const [together, apart] = [await newHistory(), await newHistory()];
  await Promise.all(numbers(40).map((number) => together.record(page(number))));
  for (const number of numbers(40)) await apart.record(page(number));
  expect(await cellsOf(together)).toEqual(await cellsOf(apart));
  expect((await together.hosts().next()).value).toMatchObject({ pages: 40, versions: 40, visits: 40 });
});

test('a write that is refused fails alone', async () => {
  const history = await newHistory();
  const refuse = () => {
    throw new Error('refused');
  };
  const results = await Promise.allSettled(
    numbers(5).map((number) => history.record(page(number), { beforeCommit: number === 2 ? refuse : undefined })),
  );
  expect(results.map(({ reason }) => reason?.message)).toEqual([undefined, undefined, 'refused', undefined, undefined]);
  expect(await history.pages.summary(`${HOME}2`)).toBeUndefined();
  expect((await history.hosts().next()).value).toMatchObject({ pages: 4, visits: 4 });
});

test('pages large enough to be read on other threads each get their own text and links', async () => {
  const history = await newHistory();
  const filler = (number) => ` word${number}`.repeat(20_000);
  const recorded = await Promise.all(numbers(8).map((number) => history.record(page(number, filler(number)))));
  for (const [number, { version, outlinks, text }] of recorded.entries()) {
    expect(version.title).toBe(String(number));
    expect(outlinks.links).toEqual([{ to: `${HOME}${number + 1}`, texts: ['next'], kind: 'a' }]);
    expect(new TextDecoder().decode(text)).toBe(`next\né${filler(number)}`);
  }
});
