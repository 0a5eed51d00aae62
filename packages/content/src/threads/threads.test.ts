import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { summariseBody } from '../analysis/analyse.ts';
import { limits } from '../limits.ts';
import { outlineOf } from '../weigh/index.ts';
import { unpack } from './message-batches.ts';
import { endIdleThreads, outlineOnAnyThread, summariseOnAnyThread } from './threads.ts';

// A machine with one core starts no thread.
vi.mock('node:os', async (original) => ({ ...(await original()), availableParallelism: () => 3 }));

/** The titles in the answers that come from other threads, from now until the test ends. */
function titlesFromThreads() {
  const titles = [];
  const listen = (worker) =>
    worker.on('message', (batch) => titles.push(...unpack(batch).map(([[, { title }]]) => title)));
  process.on('worker', listen);
  onTestFinished(() => process.off('worker', listen));
  return titles;
}

const page = (number, words) => ({
  url: `https://example.org/${number}`,
  type: 'text/html',
  body: Buffer.from(`<title>é ${number}</title><a href="/${number + 1}"></a><p>${`語${number} `.repeat(words)}`),
});

const plain = ({ text, ...rest }) => ({ ...rest, text: Buffer.from(text).toString() });

test('pages of any size that are read at once on other threads each get their own answer', async () => {
  const sizes = [limits.threadsAfterBytes, 0, 3, 0, 500, limits.threadBatchBytes, 1, 9000, 9000, 2];
  const pages = sizes.map((words, number) => page(number, words));
  const rulesOf = (number) => (number % 3 === 2 ? { only: ['a'] } : {});
  const titles = titlesFromThreads();

  const answers = await Promise.all(pages.map((each, number) => summariseOnAnyThread(each, rulesOf(number))));

  expect(titles.sort()).toEqual(sizes.map((_, number) => `é ${number}`));
  for (const [number, each] of pages.entries())
    expect(plain(answers[number])).toEqual(plain(await summariseBody(each, rulesOf(number))));
});

test("a large page's outline is the same from another thread", async () => {
  const large = page(1, limits.threadsAfterBytes);
  expect(await outlineOnAnyThread(large, {})).toEqual(await outlineOf(large, {}));
});

test('a thread with work outlives a call to end the idle ones, and small pages are read here once it has ended', async () => {
  endIdleThreads();
  const titles = titlesFromThreads();
  const answer = summariseOnAnyThread(page(1, limits.threadsAfterBytes), {});
  const [worker] = await once(process, 'worker');

  endIdleThreads();
  expect((await answer).title).toBe('é 1');
  endIdleThreads();
  await once(worker, 'exit');

  expect((await summariseOnAnyThread(page(2, 3), {})).title).toBe('é 2');
  expect(titles).toEqual(['é 1']);
});
