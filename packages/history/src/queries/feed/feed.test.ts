import { expect, test } from 'vitest';
import type { History } from '../../history.ts';
import { day, failure, HOME, newHistory, response } from '../../testing/histories.ts';
import type { FeedOptions } from './feed.ts';

const SECOND = 1e6;

async function crawl(history: History, start: number, pages: number, body: (page: number) => string) {
  for (let page = 0; page < pages; page++)
    await history.record(response(`${page % 2 ? 'odd' : 'even'}/${page}`, start + page * SECOND, body(page)));
  await history.updateDerived();
}

const entries = async (history: History, options?: FeedOptions) =>
  (await history.feed(options)).items.map(({ kind, firstCrawl, count }) => `${firstCrawl ? 'first' : kind} ${count}`);

async function differenceOf(before: string | Buffer, after: string | Buffer, type = 'text/html') {
  const history = await newHistory();
  await history.record(response('a', day(1), before, 200, { 'content-type': type }));
  await history.record(response('a', day(2), after, 200, { 'content-type': type }));
  await history.updateDerived();
  const { part, passages = [] } = (await history.feed()).items[0]?.difference ?? {};
  const marks = { same: '', removed: '-', added: '+' };
  const shown = passages.map((runs) => runs.map(({ kind, text }) => (marks[kind] ? `[${marks[kind]}${text}]` : text)));
  return [part, ...shown.map((runs) => runs.join(''))];
}

test('a first crawl is one entry, and so is an edit to a shared footer', async () => {
  const history = await newHistory();
  await crawl(history, day(1), 12, (page) => `<p>Page ${page}</p><p>Copyright 2023</p>`);
  await crawl(history, day(2), 12, (page) => `<p>Page ${page}</p><p>Copyright 2023</p><!-- again -->`);
  await crawl(history, day(3), 12, (page) => `<p>Page ${page === 7 ? 'seven' : page}</p><p>Copyright 2024</p>`);
  expect(await entries(history)).toEqual(['changed 1', 'changed 12', 'first 12']);
  expect((await history.feed()).items[1]?.pages[0]).toMatchObject({ time: day(3), lastSeen: day(2) });
});

test.each(['Page N · © YEAR Acme', 'Page N YEAR Acme', 'NAME © YEAR · NAME', '© YEAR Acme · NAME · Prices of YEAR'])(
  'an edit to the footer "%s" is one entry, though the rest of it differs by page',
  async (footer) => {
    const history = await newHistory();
    const names = ['Home', 'About us', 'Terms', 'Shop', 'News', 'word '.repeat(40)];
    const body = (year: string) => (page: number) =>
      footer
        .replaceAll('NAME', `${names[page]}`)
        .replace(/\bN\b/, `${page * 7}`)
        .replaceAll('YEAR', year);
    await crawl(history, day(1), 6, body('2024'));
    await crawl(history, day(2), 6, body('2025'));
    expect(await entries(history)).toEqual(['changed 6', 'first 6']);
  },
);

test('the same words replaced between other words are another edit', async () => {
  const history = await newHistory();
  await crawl(history, day(1), 2, (page) => (page ? 'Wait 5 days' : 'Room 5 is shut'));
  await crawl(history, day(2), 2, (page) => (page ? 'Wait 6 days' : 'Room 6 is shut'));
  expect(await entries(history)).toEqual(['changed 1', 'changed 1', 'first 2']);
});

test('an edit is one entry though the crawl before, minutes earlier, changed a page in the middle of the site', async () => {
  const history = await newHistory();
  const body = (price: number, year: number) => (page: number) =>
    `<p>${page === 3 ? price : 'Text'}<p>Kept<p>© ${year}`;
  await crawl(history, day(1), 8, body(1, 2023));
  await crawl(history, day(2), 8, body(2, 2023));
  await crawl(history, day(2) + 600 * SECOND, 8, body(2, 2024));
  expect(await entries(history)).toEqual(['changed 8', 'changed 1', 'first 8']);
});

test('an edit is one entry though the feed was updated after each of its pages', async () => {
  const history = await newHistory();
  await crawl(history, day(1), 8, () => 'Old');
  for (let page = 0; page < 8; page++) {
    await history.record(response(`${page % 2 ? 'odd' : 'even'}/${page}`, day(2) + page * 100 * SECOND, 'New'));
    await history.updateDerived();
  }
  expect(await entries(history)).toEqual(['changed 8', 'first 8']);
  await history.erase(`${HOME}odd/7`);
  await history.updateDerived();
  expect(await history.feed()).toMatchObject({ pending: false, items: [{ count: 7 }, { count: 7 }] });
});

test('a crawl moments after the first has entries of its own', async () => {
  const history = await newHistory();
  await crawl(history, day(1), 3, () => 'same');
  await crawl(history, day(1) + 10 * SECOND, 5, () => 'same');
  expect(await entries(history)).toEqual(['new 2', 'first 3']);
});

test('a crawl that runs past midnight, and updates the feed on the way, is still one entry', async () => {
  const history = await newHistory();
  for (let page = 0; page < 30; page++) {
    await history.record(response(`p${page}`, day(1) + page * 3000 * SECOND, 'text'));
    await history.updateDerived();
  }
  expect(await entries(history)).toEqual(['first 30']);
  expect(await entries(history, { since: day(2) })).toEqual(['first 1']);
});

test('a stored site is one entry across its hosts, and other hosts have their own', async () => {
  const history = await newHistory();
  const areas = [{ prefix: 'test.site:' }, { prefix: 'test.site.' }];
  await history.sites.save([{ seed: HOME, areas, rules: {}, settings: {}, addedAt: 0 }]);
  for (const [index, url] of [HOME, 'http://www.site.test/', 'http://other.test/'].entries())
    await history.record(response(url, day(1) + index, 'text'));
  await history.updateDerived();
  expect(await entries(history)).toEqual(['first 1', 'first 2']);
  expect(await entries(history, { under: 'site.test' })).toEqual(['first 2']);
  expect(await entries(history, { under: 'www.site.test' })).toEqual(['first 1']);
  expect(await entries(history, { under: 'never.test' })).toEqual([]);
});

test('a host that goes down is one entry, and one more when it is back', async () => {
  const history = await newHistory();
  await crawl(history, day(1), 8, () => 'text');
  for (const n of [2, 3, 4, 5])
    for await (const { url } of history.pages.visited()) await history.record(failure(url, day(n)));
  await crawl(history, day(6), 8, () => 'text');
  expect(await entries(history)).toEqual(['back 8', 'unreachable 8', 'first 8']);
  expect((await history.feed({ kinds: ['unreachable'] })).items[0]?.pages).toContainEqual(
    expect.objectContaining({ url: `${HOME}odd/7`, lastSeen: day(1) + 7 * SECOND }),
  );
});

test('an entry counts and lists only the pages within the times and the place asked for', async () => {
  const history = await newHistory();
  await crawl(history, day(1), 20, () => 'text');
  const window = { under: `${HOME}odd/`, since: day(1) + 2 * SECOND, until: day(1) + 17 * SECOND };
  const { id = '', count } = (await history.feed(window)).items[0] ?? {};
  const first = await history.feedPages(id, { ...window, limit: 6 });
  const rest = await history.feedPages(id, { ...window, cursor: first.cursor });
  expect([count, rest.cursor]).toEqual([8, undefined]);
  expect([...first.items, ...rest.items].map(({ url }) => Number(url.split('/').at(-1)))).toEqual([
    3, 5, 7, 9, 11, 13, 15, 17,
  ]);
  await expect(history.feedPages('nonsense')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('the feed pages without gaps or repeats', async () => {
  const history = await newHistory();
  for (let n = 1; n <= 6; n++) await crawl(history, day(n), 1, () => `Edition ${n}`);
  const first = await history.feed({ limit: 3 });
  const second = await history.feed({ limit: 3, cursor: first.cursor });
  expect([...first.items, ...second.items].map(({ time }) => time)).toEqual([6, 5, 4, 3, 2, 1].map(day));
  expect(second.cursor).toBeUndefined();
});

test('the feed says when changes wait for an update', async () => {
  const history = await newHistory();
  await history.record(response('a', day(1), 'text'));
  expect(await history.feed()).toMatchObject({ items: [], pending: true });
  await history.updateDerived({ index: false });
  expect(await history.feed()).toMatchObject({ items: [{ count: 1 }], pending: false });
});

test('an entry shows the first part of the page that differs', async () => {
  expect(await differenceOf('<p>Kept</p><p>We never sell data.', '<p>Kept</p><p>We may share data.')).toEqual([
    'text',
    'We [-never sell][+may share] data.',
  ]);
  expect(await differenceOf('<title>Old</title>Text', '<title>New</title>Text')).toEqual(['title', '[-Old][+New]']);
  expect(await differenceOf('<a href="x">Go</a>', '<a href="y">Go</a>')).toEqual([
    'links',
    `[-${HOME}x]`,
    `[+${HOME}y]`,
  ]);
  expect(await differenceOf('Text', 'Text<img src="x">')).toEqual(['images', `[+${HOME}x]`]);
  expect(await differenceOf('one', 'two', 'application/msword')).toEqual(['bytes']);
});

test('an edit to words is shown before one to punctuation', async () => {
  expect(await differenceOf('<p>Read this.<p>Kept<p>We never sell', '<p>Read this!<p>Kept<p>We may sell')).toEqual([
    'text',
    'We [-never][+may] sell',
    'Read this[-.][+!]',
  ]);
});

test('an edit deep in a long paragraph is shown with a few words around it', async () => {
  const around = (word: string) => `${'before '.repeat(500)}${word}${' after'.repeat(500)}`;
  const [, passage] = await differenceOf(around('old'), around('new'));
  expect(passage).toMatch(/^…(before ){10}\[-old\]\[\+new\]( after){10}…$/);
});

test('white space that moved is not shown as the edit', async () => {
  const [before, after] = ['<p><b>One</b>\n<b>Two</b><p>Three', '<p><b>One</b> <b>Two</b> Three'];
  expect(await differenceOf(before, `${after}<img src="x">`)).toEqual(['images', `[+${HOME}x]`]);
});
