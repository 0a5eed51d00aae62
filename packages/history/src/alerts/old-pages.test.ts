import { rowKey } from '@webtable/engine/web';
import { expect, test } from 'vitest';
import { day, drawn, HOME, newHistory, response } from '../testing/histories.ts';

const links = (...paths: string[]) => paths.map((path) => `<a href="${path}">${path}</a>`).join(' ');

function feed(time: number, ...paths: string[]) {
  const items = paths.map((path) => `<item><title>${path}</title><link>${new URL(path, HOME)}</link></item>`);
  const type = { 'content-type': 'application/rss+xml' };
  return response('/feed', time, `<rss><channel>${items.join('')}</channel></rss>`, 200, type);
}

/** A site with an alert and a webhook. `crawl` records captures, and gives the new pages that each of the two is told of. */
async function watched(...stored) {
  const history = await newHistory();
  const settings = { webhook: 'http://site.test/hook', crawledAt: day(0) };
  await history.sites.save([{ seed: HOME, areas: [{ prefix: rowKey(HOME) }], rules: {}, settings, addedAt: 0 }]);
  await history.alerts.add({ target: 'http://site.test/alert' });
  for (const capture of stored) await history.record(capture);
  async function crawl(...captures) {
    for (const capture of captures) await history.record(capture, { crawl: 'crawl' });
    const told = { '/alert': [], '/hook': [] };
    await history.alerts.send({
      async post({ pathname }, { body }) {
        for (const { kind, url } of JSON.parse(body).changes)
          if (kind === 'new') told[pathname].push(new URL(url).pathname);
        return { status: 200 };
      },
    });
    return Object.values(told);
  }
  return { history, crawl };
}

/** As the first release stored it, which read no links in a feed. */
async function withOutdatedFeed() {
  const site = await watched(response('/', day(1), links('/feed')), feed(day(1), '/old'));
  const [pages, key] = [await site.history.db.table('webtable'), rowKey(`${HOME}feed`)];
  const version = { ...(await pages.value(key, 'version', '')), analyser: '1' };
  await pages.put(key, { version: { '': version } }, { timestamp: day(1) });
  await pages.delete(key, { family: 'outlinks' });
  await pages.delete(rowKey(`${HOME}old`), { family: 'anchor' });
  return site;
}

const behindOld = [
  response('/old', day(3), '', 301, { location: '/older' }),
  response('/older', day(3), links('/oldest')),
  response('/oldest', day(3), 'Long ago'),
];
const fresh = response('/fresh', day(3), 'Today');

test.each([
  ['is as it was', false, ['/old']],
  ['has a new item', false, ['/fresh', '/old']],
  ['has been reindexed', true, ['/old']],
])('after an upgrade, the old items of a feed that %s are no news', async (_, reindexes, items) => {
  const { history, crawl } = await withOutdatedFeed();
  if (reindexes) await history.reindex();
  expect(await crawl(feed(day(2), ...items), ...behindOld, fresh)).toEqual([['/fresh'], ['/fresh']]);
});

test('the pages that a first drawing leads to are no news, but those of a later one are', async () => {
  const { crawl } = await watched(response('/', day(1), 'Loading'));
  const home = (n, ...paths) => drawn(response('/', day(n), links('/fresh')), links('/fresh', ...paths));
  expect(await crawl(home(2, '/old'), ...behindOld, fresh)).toEqual([['/fresh'], ['/fresh']]);
  expect(await crawl(home(4, '/old', '/next'), response('/next', day(5), 'Next'))).toEqual([['/next'], ['/next']]);
});
