import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { HOME, links, prose, redirect, typed, world } from '../testing/web.ts';
import { Traps } from './traps.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const FILTERS = 'red blue small large cheap dear cotton wool plain striped new used'.split(' ');
const upTo = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const lastNumber = (url) => Number(/\d+$/.exec(url) ?? 0);
const plainLinks = (...hrefs) => hrefs.map((href) => `<a href="${href}">more</a>`).join(' ');
const site = (page, start = '/t/') => world({ '/': `${prose(-9)} ${links(start)}`, '*': ({ url }) => page(url) });

const tree = (children) => (url) =>
  `Item ${lastNumber(url)} ${plainLinks(...upTo(children, (n) => children * lastNumber(url) + n + 1))}`;

function month(url) {
  const [year = 2024, number = 1] = url.match(/\d+/g)?.map(Number) ?? [];
  const at = (step) => `/t/${year + Math.floor((number - 1 + step) / 12)}/${((number + 11 + step) % 12) + 1}`;
  return `<h1>${MONTHS[number - 1]} ${year}</h1>No events. ${plainLinks(at(-1), at(1), ...upTo(28, (day) => `${at(0)}/${day + 1}`))}`;
}

describe('a trap ends by itself', () => {
  test.each([
    ['a relative link', () => plainLinks('x/y/'), 'repeating-path'],
    ['a branching maze', (url) => `At ${url} ${plainLinks('a/', 'b/', 'c/', 'd/')}`, 'parameter-explosion'],
    [
      'a numbered chain',
      (url) => `Page ${lastNumber(url)} is empty. ${plainLinks(`?page=${lastNumber(url) + 1}`)}`,
      'endless-chain',
    ],
    ['a calendar with its days', month, 'endless-chain'],
    [
      'filters in the query',
      (url) =>
        `Showing ${url} ${plainLinks(...FILTERS.filter((name) => !url.includes(name)).map((name) => `${url}${url.includes('?') ? '&' : '?'}${name}=1`))}`,
      'parameter-explosion',
    ],
    [
      'filters in the path',
      (url) =>
        `Showing ${url} ${plainLinks(...FILTERS.filter((name) => !url.includes(name)).map((name) => `${name}/`))}`,
      'parameter-explosion',
    ],
    ['an endless tree of one page', (url) => plainLinks(...upTo(5, (n) => `${crc32(url + n)}`)), 'duplicate-pages'],
    ...[2, 10, 100].map((children) => [
      `an endless tree with ${children} numbers on each page`,
      tree(children),
      'endless-numbers',
    ]),
    ['redirects without end', (url) => redirect(`/t/${lastNumber(url) + 1}`), 'redirect-loop'],
    [
      'stylesheets without end',
      (url) =>
        url === '/t/' ? '<link rel=stylesheet href=1>' : typed('text/css', `@import "${lastNumber(url) + 1}";`),
      'redirect-loop',
    ],
  ])('%s', async (_, page, reason) => {
    const web = await site(page);
    const { skipped } = await web.crawl({ maxPages: 3000 });
    expect(web.requests.length).toBeLessThan(1200);
    expect(skipped[reason]).toBeGreaterThan(0);
  });

  test('a web of numbered pages gets room for a catalogue, and no more', () => {
    const traps = new Traps(undefined);
    traps.suspicion(`${HOME}t/0`, 'no-new-content', 9);
    let pages = 0;
    for (; !traps.isSpent(`${HOME}t/${pages}`); pages++)
      traps.spend(`${HOME}t/${pages}`, traps.suspicion(`${HOME}t/${pages}`, 'no-new-content', 9));
    expect(Math.round(pages / 1000)).toBe(200);
  });

  test('and does not grow with each crawl', async () => {
    const web = await site((url) => `Nothing. ${plainLinks(`?month=${lastNumber(url) + 1}`)}`);
    await web.crawl();
    expect((await web.crawl()).new).toBe(0);
  });

  test('unless the limits are off', async () => {
    const web = await site((url) => plainLinks(`?month=${lastNumber(url) + 1}`));
    expect((await web.crawl({ trapLimits: false, maxPages: 600 })).new).toBe(600);
  });
});

describe('a large site is crawled whole', () => {
  test.each([
    [
      'a long chain of chapters',
      (url) => `${prose(lastNumber(url))} ${plainLinks(`/t/2024/01/?a=1&n=${Math.min(lastNumber(url) + 1, 600)}`)}`,
      602,
    ],
    [
      'a comic whose pages differ by their image',
      (url) => `<img src="/${lastNumber(url)}.png"> ${plainLinks(String(Math.min(lastNumber(url) + 1, 600)))}`,
      602,
    ],
    [
      'a tree of numbered items',
      (url) =>
        `Item ${lastNumber(url)} ${plainLinks(...upTo(10, (n) => 10 * lastNumber(url) + n + 1).filter((n) => n <= 1500))}`,
      1502,
    ],
    [
      'numbered items that link to others at random',
      (url) => `Item ${lastNumber(url)} ${plainLinks(...upTo(12, (n) => 7919 * (1 + (crc32(url + n) % 600))))}`,
      602,
    ],
    [
      'a tree whose numbers spell the way to each item',
      (url) => `Item ${lastNumber(url)} ${url.length < 20 ? plainLinks(`${url}10`, `${url}20`) : ''}`,
      1024,
    ],
    [
      'one list of bare items',
      (url) => (url === '/t/' ? links(...upTo(1000, (n) => `?id=${n}&lang=en`)) : 'Sold out'),
      1002,
    ],
  ])('%s', async (_, page, pages) => {
    const web = await site(page);
    expect(await web.crawl({ assets: false })).toMatchObject({ new: pages, skipped: {} });
  });

  test('when it is stopped with a probe in the queue', async () => {
    const web = await site((url) => (lastNumber(url) < 64 ? tree(2)(url) : 'Leaf'));
    const stop = new AbortController();
    web.routes['/t/14'] = ({ url }) => (stop.signal.aborted ? tree(2)(url) : stop.abort());
    web.routes['/'] = `${prose(-9)} ${links('/t/0')}`;
    expect(await web.crawl({ perHost: 1, delayMs: 1 }, { signal: stop.signal })).toMatchObject({ stopped: true });
    await web.crawl();
    expect(await web.stored()).toHaveLength(130);
  });

  test('when only a part that is the same on each page is watched', async () => {
    const web = await site(
      (url) => `${prose(lastNumber(url))} <b>In stock</b> ${plainLinks(String(Math.min(lastNumber(url) + 1, 450)))}`,
    );
    expect(await web.crawl({}, { rules: { only: ['b'] } })).toMatchObject({ new: 452, skipped: {} });
  });

  test('beside a trap', async () => {
    const web = await world({
      '/': links('t/', 'book/0'),
      '*': ({ url }) =>
        url.startsWith('/t/')
          ? month(url)
          : `${prose(lastNumber(url))} ${plainLinks(String(Math.min(lastNumber(url) + 1, 200)))}`,
    });
    await web.crawl();
    expect(await web.history.pages.version(`${HOME}book/200`)).toMatchObject({ status: 200 });
  });
});
