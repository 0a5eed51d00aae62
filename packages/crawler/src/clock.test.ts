import { expect, onTestFinished, test, vi } from 'vitest';
import { fixClock } from './clock.ts';
import { listRuns } from './runs.ts';
import { nextCrawlAt } from './sites/settings.ts';
import { HOME, world } from './testing/web.ts';

const HOUR_MS = 3_600_000;
const DECADE_MS = 3650 * 24 * HOUR_MS;

/** A site whose server knows the true time, and a machine whose clock may be set wrong. */
async function clocks({ dated = true } = {}) {
  const real = Date.now;
  const time = { passedMs: 0, errorMs: 0 };
  const trueMs = () => real() + time.passedMs;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => trueMs() + time.errorMs);
  onTestFinished(() => spy.mockRestore());
  let text = '';
  const web = await world({
    '/'({ headers }, response) {
      response.sendDate = false;
      const sent = { etag: `"${text}"`, ...(dated && { date: new Date(trueMs()).toUTCString() }) };
      return { status: headers['if-none-match'] === sent.etag ? 304 : 200, headers: sent, body: text };
    },
  });
  const { pages } = web.history;
  return Object.assign(web, {
    trueMs,
    /** An hour after the last, and resolves to the warnings. */
    async visit(words, errorMs = 0, options = {}) {
      [text, time.passedMs, time.errorMs] = [words, time.passedMs + HOUR_MS, errorMs];
      await web.crawl({}, { schedule: { everyMs: HOUR_MS }, ...options });
      return web.events.flatMap((event) => (event.type === 'warning' ? [event.message] : [])).join(' ');
    },
    read: async (at) => String(await pages.body(HOME, await pages.requireVersion(HOME, at))),
    async story() {
      const visits = await pages.visits(HOME, { reverse: true }).toArray();
      const hour = ({ time }) => Math.round((time - visits[0].time) / 1000 / HOUR_MS);
      return Promise.all(visits.map(async (visit) => `${hour(visit)} ${await this.read(visit.time)}`));
    },
  });
}

test('a clock that ran ahead is named, spoils no later crawl or schedule, and is put right', async () => {
  const web = await clocks();
  const { history } = web;
  expect(await web.visit('one')).toBe('');
  expect(await web.visit('two', DECADE_MS)).toContain('no server said later than');
  await web.visit('two', DECADE_MS);
  const ahead = await history.sites.get(HOME);
  expect(await web.visit('three')).toContain('The clock was ahead when they were made');
  expect(nextCrawlAt(ahead)).toBe(0);
  expect(await web.read(web.trueMs() * 1000 + 1e6)).toBe('three');
  expect(nextCrawlAt(await history.sites.get(HOME)) / 1000 - web.trueMs()).toBeCloseTo(HOUR_MS, -5);

  expect(await fixClock(history)).toEqual({ pages: 1, visits: 2, estimated: 0, unfinished: false });
  expect(await web.story()).toEqual(['0 one', '1 two', '2 two', '3 three']);
  expect((await history.feed()).items.map(({ kind }) => kind)).toEqual(['changed', 'changed', 'new']);
  expect([(await history.search('three')).total, (await history.search('two')).total]).toEqual([1, 0]);
  const times = [
    history.db.timestamp(),
    (await history.hosts().next()).value.lastVisit,
    ...(await listRuns(history.db)).items.map(({ endedAt }) => endedAt),
  ];
  expect(Math.max(...times) / 1000 - web.trueMs()).toBeLessThan(1000);
  expect((await history.damaged().next()).done).toBe(true);
  expect(await web.visit('four')).toBe('');
  expect(await web.read()).toBe('four');
});

test('a page that is still as it was in the future is not taken for an older version', async () => {
  const web = await clocks();
  await web.visit('one');
  await web.visit('two', DECADE_MS);
  await web.visit('two');
  expect(await web.read(web.trueMs() * 1000 + 1e6)).toBe('two');
  await fixClock(web.history);
  expect(await web.story()).toEqual(['0 one', '1 two', '2 two']);
});

test('a clock that is behind is named, keeps the order of visits, and has nothing to put right', async () => {
  const web = await clocks();
  await web.visit('one');
  expect(await web.visit('two', -DECADE_MS)).toContain("this machine's clock is behind");
  await expect(fixClock(web.history)).rejects.toThrow('is behind');
  expect(await web.story()).toEqual(['0 one', '0 two']);
});

test('visits that no server dated move only to a time that is given', async () => {
  const web = await clocks({ dated: false });
  await web.visit('one');
  await web.visit('two', DECADE_MS);
  await web.visit('three');
  await expect(fixClock(web.history)).rejects.toThrow('--at');
  expect(await fixClock(web.history, { at: (web.trueMs() - HOUR_MS) * 1000 })).toMatchObject({ estimated: 1 });
  expect(await web.story()).toEqual(['0 one', '1 two', '2 three']);
});

test.each([
  ['answer', false],
  ['all fail, as they do once their certificates seem to have expired', true],
])('a clock that is ahead removes nothing by age when the servers %s', async (_, fail) => {
  const web = await clocks();
  for (const words of ['one', 'two', 'three']) await web.visit(words);
  const { sites, pages } = web.history;
  await sites.save([{ ...(await sites.get(HOME)), retention: { maxAgeMs: 24 * HOUR_MS } }]);
  if (fail) web.routes['/'] = { status: 403 };
  await web.visit('three', DECADE_MS);
  expect(await pages.versions(HOME).toArray()).toHaveLength(3);
});
