import { expect, test } from 'vitest';
import { limits } from '../limits.ts';
import { summariseBody } from './analyse.ts';
import { summariseOnAnyThread } from './threads.ts';

const page = (number, words) => ({
  url: `https://example.org/${number}`,
  type: 'text/html',
  body: Buffer.from(`<title>é ${number}</title><a href="/${number + 1}"></a><p>${`語${number} `.repeat(words)}`),
});

const plain = ({ text, ...rest }) => ({ ...rest, text: Buffer.from(text).toString() });

test('pages of any size that are read at once on other threads each get their own answer', async () => {
  const sizes = [limits.threadsAfterBytes, 0, 3, 0, 500, limits.parcelBytes, 1, 9000, 9000, 2];
  const pages = sizes.map((words, number) => page(number, words));
  const rulesOf = (number) => (number % 3 === 2 ? { only: ['a'] } : {});

  const answers = await Promise.all(pages.map((each, number) => summariseOnAnyThread(each, rulesOf(number))));

  for (const [number, each] of pages.entries())
    expect(plain(answers[number])).toEqual(plain(await summariseBody(each, rulesOf(number))));
});
