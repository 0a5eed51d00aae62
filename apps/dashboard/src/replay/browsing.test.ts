import type { Capture } from '@webtable/history';
import { load } from 'cheerio/slim';
import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

const MINUTE = 60e6;
const page = (path: string, time: number, text: string, to = '/terms') =>
  response(path, time, `<h1>${text}</h1><a href="${to}">On</a>`);

/** Opens screens as a browser would, with their redirects and their frame. */
async function browser(...captures: Capture[]) {
  const { app, history } = await newDashboard();
  for (const capture of captures) await history.record(capture);
  await history.updateDerived();
  const get = async (path = ''): Promise<ReturnType<typeof load>> => {
    const answer = await app.request(path);
    const location = answer.headers.get('location');
    return location ? get(location) : load(await answer.text());
  };
  const open = async (path?: string) => {
    const $ = await get(path);
    const frame = await get($('iframe').attr('src'));
    const follow = () => open(frame('a').attr('href'));
    return { $, text: frame('h1').text(), at: $('[name=at]').val(), note: $('.notice').text(), follow };
  };
  return { get, open };
}

test('a link gives the version in force though a later one is closer, and the as-of time stays', async () => {
  const { open } = await browser(
    page('/', day(1), 'home'),
    page('/terms', day(1), 'old', '/'),
    page('/terms', day(20), 'new'),
  );
  for (const start of ['/web?url=site.test&at=2024-01-19', `/web/20240119/${HOME}`]) {
    const home = await open(start);
    const terms = await home.follow();
    expect(terms).toMatchObject({
      text: 'old',
      note: expect.stringMatching(/last before, of 1 Jan.*next is of 20 Jan/),
    });
    expect([home.at, terms.at, (await terms.follow()).at]).toEqual(Array(3).fill('2024-01-19 23:59:59'));
  }
  expect((await open(`/web/20240119/${HOME}terms`)).text).toBe('new');
});

test('a link to a page that had no capture yet gives its first, says so, and leads back to the same time', async () => {
  const { open } = await browser(
    page('/', day(1), 'old home'),
    page('/', day(20), 'new home'),
    page('/terms', day(20), 'first', '/'),
    page('/terms', day(21), 'second'),
  );
  const terms = await (await open(`/web/20240105/${HOME}`)).follow();
  expect(terms).toMatchObject({ text: 'first', note: expect.stringContaining('had not been captured by then') });
  expect(await terms.follow()).toMatchObject({ text: 'old home', at: '2024-01-05 23:59:59' });
});

test('links and redirects give the captures of the same crawl, though those came minutes later', async () => {
  const crawl = (n: number) => [
    page('/', day(n), `home ${n}`),
    page('/terms', day(n) + 5 * MINUTE, `terms ${n}`, '/moved'),
    response('/moved', day(n) + 6 * MINUTE, '', 301, { location: '/end' }),
    page('/end', day(n) + 7 * MINUTE, `end ${n}`),
  ];
  const { open } = await browser(...crawl(1), ...crawl(2), ...crawl(3));
  for (const n of [1, 2]) {
    const terms = await (await open(`/web/2024010${n}120000/${HOME}`)).follow();
    expect([terms.text, terms.note, (await terms.follow()).text]).toEqual([`terms ${n}`, '', `end ${n}`]);
  }
});

test('a crawl that starts just after the as-of time is still the future', async () => {
  const crawl = (start: number, text: string) => [page('/', start, 'home'), page('/terms', start + 1e6, text)];
  const { open } = await browser(...crawl(day(1), 'old'), ...crawl(day(1) + 10 * MINUTE, 'new'));
  expect((await (await open('/web?url=site.test&at=2024-01-01T12:09Z')).follow()).text).toBe('old');
});

test('the links of a capture that is later than its typed stamp are of its own time', async () => {
  const { open } = await browser(
    page('/', day(20), 'home'),
    page('/terms', day(1), 'old'),
    page('/terms', day(20), 'new'),
  );
  expect((await (await open(`/web/20240119/${HOME}`)).follow()).text).toBe('new');
});

test('the as-of time goes from a page’s history into its replay, and back out by the bar', async () => {
  const { get, open } = await browser(page('/', day(1), 'one'), page('/', day(2), 'two'), page('/', day(20), 'three'));
  const { $, text } = await open((await get('/page?url=site.test&at=2024-01-19'))('a.primary').attr('href'));
  const times = $('.brand, .replay-views a:not([download])')
    .toArray()
    .map(({ attribs }) => new URL(attribs.href as string, HOME).searchParams.get('at'));
  expect([text, times]).toEqual(['two', Array(3).fill('2024-01-19 23:59:59')]);
  expect((await get(`/web/20240119at_/${HOME}missing`))('.brand').attr('href')).toBe('/?at=2024-01-19+23:59:59');
});
