import { expect } from 'vitest';
import { HOME, links, serveWeb } from '../packages/crawler/src/testing/web.ts';

export const PRIVATE = `${HOME}private`;

export async function site(user) {
  const web = await serveWeb({ '/': links('private'), '/private': '<title>Quillwort</title>Quillwort lives here' });
  return { web, crawl: (...flags) => user.json('crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`, ...flags) };
}

export async function erasesAndUndoes(user) {
  const { web, crawl } = await site(user);
  await crawl();
  expect((await user.run('erase', `${PRIVATE}?print`)).err).toContain(`would stay: ${PRIVATE}`);
  const unasked = await user.run('erase', PRIVATE);
  expect([unasked.code, unasked.err]).toEqual([2, expect.stringMatching(/1 page with 1 version.*--yes/s)]);
  expect(await user.json('erase', 'site.test/private', '--yes')).toMatchObject([{ target: PRIVATE, pages: 1 }]);
  expect(await crawl()).toMatchObject([{ skipped: { erased: 1 } }]);
  expect([await user.json('search', 'quillwort', '--ever'), web.hits('/private').length]).toEqual([[], 1]);
  expect(await user.json('erase', '--list')).toMatchObject([{ target: PRIVATE, kind: 'page' }]);
  await user.ok('erase', PRIVATE, '--undo');
  expect(await crawl()).toMatchObject([{ new: 1 }]);
  expect(await user.json('erase', 'site.test', '--yes')).toMatchObject([{ pages: 2, forgotten: [HOME] }]);
  expect(await user.json('table', 'scan', 'webtable', '--versions', 'all')).toEqual([]);
}
