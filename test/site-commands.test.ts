import { expect, test } from 'vitest';
import { HOME } from '../packages/crawler/src/testing/web.ts';
import { jsonLines, terminal } from './command.ts';
import { erasesAndUndoes, PRIVATE, site } from './erasing.ts';

test(
  'erase asks first, keeps a page out until it is undone, and takes a whole domain',
  () => erasesAndUndoes(terminal()),
  120_000,
);

test('erase is handed to a crawl under way, which then leaves the page out', async () => {
  const user = terminal();
  const { web, crawl } = await site(user);
  await crawl();
  const [home, asked, answer] = [web.routes['/'], deferred(), deferred()];
  web.routes['/'] = () => {
    asked.resolve();
    return answer.promise;
  };
  const summary = jsonLines(user.start('crawl', '--json'))();
  await asked.promise;
  expect((await user.ok('erase', PRIVATE, '--yes')).err).toContain('A crawl is under way');
  answer.resolve(home);
  expect(await summary).toMatchObject({ fetched: 1, skipped: { erased: 1 } });
}, 120_000);

function deferred() {
  let resolve: (value?: string) => void;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test('one setting can change or go while the others stay, and replacing them says what was dropped', async () => {
  const user = terminal();
  const { web, crawl } = await site(user);
  await crawl('--scope', 'page', '--max-pages', '5');
  await user.ok('crawl', HOME, '--keep-settings', '--delay', '1');
  await user.ok('crawl', HOME, '--unset', 'max-pages');
  const [stored] = await user.json('sites');
  expect([stored.scope, stored.delayMs, stored.maxPages, web.hits('/private')]).toEqual(['page', 1, undefined, []]);
  expect((await user.run('crawl', HOME, '--unset', 'most')).code).toBe(2);

  web.routes['/'] = { status: 404 };
  const { err } = await user.ok('crawl', HOME, '--connect-to', `::127.0.0.1:${web.port}`);
  expect(err).toContain('no longer has --scope page --delay 1.');
  expect(await user.json('sites')).toMatchObject([{ scope: 'prefix', problem: 'It answered 404.' }]);
}, 120_000);
