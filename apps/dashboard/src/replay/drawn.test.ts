import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

const SHELL = '<p>Loading</p><script src=app.js></script>';
const drawn = (url, html) => ({ ...response(url, day(1), SHELL), drawn: { html: Buffer.from(html) } });

async function archive(...captures) {
  const dashboard = await newDashboard();
  for (const capture of captures) await dashboard.history.record(capture);
  return dashboard;
}

test('a drawn page is shown as drawn, and as served on request, while id_ keeps the bytes', async () => {
  const { html } = await archive(drawn('/', '<p>Grüße</p>'));
  const shown = await Promise.all(['if_', 'af_', 'sf_', 'id_'].map((mode) => html(`/web/2024${mode}/${HOME}`)));
  expect(shown).toEqual(['<p>Grüße</p>', '<p>Grüße</p>', '<p>Loading</p>', SHELL]);
});

test('a link leads to a route, an anchor stays in it, and a route that is not stored is missing', async () => {
  const links = ['#/', '#!/a?b=%20', '#/guide?id=end', '#/fees?id=tax', '#end', '/other#/x#top'];
  const { app, html } = await archive(
    drawn('/', 'Home'),
    drawn('/#!/a?b=%20', 'Bang'),
    drawn('/#/guide', `${links.map((link) => `<a href="${link}">x</a>`).join('')}<p id="end">`),
  );
  const hrefs = Array.from(
    (await html(`/web/2025if_/${HOME}%23/guide`)).matchAll(/href="([^"]*)"/g),
    ([, href]) => href,
  );
  expect(hrefs.map((href) => href.replace(`/web/2025at_/${HOME}`, '/'))).toEqual([
    '/',
    '/%23!/a%3Fb=%2520',
    '#end',
    '/%23/fees#tax',
    '#end',
    '/other%23/x#top',
  ]);
  expect(await html(hrefs[1].replace('at_', 'af_'))).toBe('Bang');
  expect((await app.request(hrefs[3])).status).toBe(404);
  const typed = await app.request(`/web?url=${encodeURIComponent(`${HOME}#/guide`)}&at=2025`);
  expect(typed.headers.get('location')).toMatch(/at_\/http:\/\/site.test\/%23\/guide$/);
  expect((await html(`/cdx?url=site.test/*&fl=original`)).trim()).toBe(HOME);
});

test('a URL that really holds %23/ is not taken for a route, and an undrawn page has only anchors', async () => {
  const { html } = await archive(drawn('/?to=#/a', 'Route'), response('/?to=%23/a', day(1), '<a href="#/b">Query</a>'));
  expect(await html(`/web/2024if_/${HOME}?to=%23/a`)).toBe('<a href="#/b">Query</a>');
});

test('a frame’s own base holds within it alone, and a frame that was loaded is a page', async () => {
  const { html } = await archive(
    drawn('/', '<iframe srcdoc="<base href=/inner/><img src=a.png>"></iframe><img src=b.png>'),
    { ...response('/frame', day(1), '<p>Framed</p>'), loaded: true },
  );
  expect(await html(`/web/2024if_/${HOME}`)).toMatch(/site.test\/inner\/a.png.*site.test\/b.png/);
  expect(await html(`/web/2024fw_/${HOME}frame`)).toBe('<p>Framed</p>');
});
