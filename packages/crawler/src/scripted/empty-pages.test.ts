import { expect, test } from 'vitest';
import { HOME, links, prose, world } from '../testing/web.ts';

const SHELL = '<div id="root"></div><script src="/app.js"></script>';
const tagged = (page) => (request) =>
  request.headers['if-none-match'] === `"${page().length}"`
    ? { status: 304 }
    : { headers: { etag: `"${page().length}"` }, body: page() };

test('pages that look empty are named at each crawl, 304s included, until they have text', async () => {
  let terms = SHELL;
  const web = await world({
    '/': `${links('/terms', '/short', '/#/fees')}<script></script>`,
    '/terms': tagged(() => terms),
    '/short': '<p>Closed.</p><script></script>',
  });
  for (const conditional of [false, true]) {
    expect((await web.crawl()).needScripts).toEqual([`${HOME}terms`]);
    expect('if-none-match' in web.hits('/terms').at(-1).headers).toBe(conditional);
    expect(web.events).toContainEqual({
      type: 'warning',
      message: expect.stringMatching(/terms looks empty.*--render/),
    });
  }
  terms = `<div id="root">${prose(1)}</div><script src="/app.js"></script>`;
  for (const _ of [1, 2]) expect((await web.crawl()).needScripts).toBeUndefined();
  expect(await web.stored()).toEqual(['/', '/short', '/terms']);
});

test('a crawl that must draw stores nothing without a browser that starts', async () => {
  const web = await world({ '/': SHELL });
  const rendering = { render: 'needed' };
  await expect(web.crawl({}, { rendering, browser: '/no/browser' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(web.crawl({}, { rendering, browser: process.execPath })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  expect([await web.history.sites.list(), web.requests]).toEqual([[], []]);
  expect((await web.crawl({}, { browser: '/no/browser' })).new).toBe(2);
});
