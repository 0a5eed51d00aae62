import { expect, test, vi } from 'vitest';
import { day, newDashboard, response } from '../testing/dashboards.ts';

test("a large folder's subfolders all come before its pages, and paging misses nothing", async () => {
  const { history, json } = await newDashboard();
  const folders = Array.from({ length: 15 }, (_, n) => `p${n + 10}x/`);
  const pages = Array.from({ length: 30 }, (_, n) => `p${n + 10}`);
  for (const path of [...pages, ...folders.flatMap((folder) => [`${folder}a`, `${folder}b`])])
    await history.record(response(`docs/${path}`, day(1), path));
  const tree = (query: string) =>
    vi.waitFor(async () => {
      const { items, cursor } = await json(`/api/site/tree?host=site.test${query}`);
      return { items: [...items], cursor };
    }, 10_000);
  const names = (entries) => entries.map(({ name }) => name);

  const [docs] = (await tree('')).items;
  expect([names(docs.entries), docs.hidden]).toEqual([[...folders, ...pages.slice(0, 12)], { folders: 0, pages: 18 }]);

  const listed = [];
  for (let cursor = ''; cursor !== undefined; ) {
    const page = await tree(`&folder=${docs.url}&limit=10&cursor=${cursor}`);
    listed.push(...names(page.items));
    cursor = page.cursor;
  }
  expect(listed).toEqual([...folders, ...pages]);
});
