import { expect, test } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

async function archive(...captures) {
  const dashboard = await newDashboard();
  for (const capture of captures) await dashboard.history.record(capture);
  return dashboard;
}

const typed = (url, body, type) => response(url, day(1), body, 200, { 'content-type': type });
const redirect = (url, location) => response(url, day(1), '', 301, { location });

test.each([
  ['2023', 'a'],
  ['2024', 'c'],
  ['202401', 'b'],
  ['2024010', 'a'],
  ['20240105', 'a'],
  ['20240115', 'b'],
  ['20240120120000000', 'b'],
  ['9999', 'c'],
  ['2', 'c'],
  ['201', 'a'],
])('the stamp %s gives the last capture within it, or else the closest', async (stamp, body) => {
  const { html } = await archive(response('/', day(1), 'a'), response('/', day(20), 'b'), response('/', day(60), 'c'));
  expect(await html(`/web/${stamp}id_/${HOME}`)).toBe(body);
});

test.each([
  ['stamp', `/web/20242/${HOME}`],
  ['stamp', `/web/20241301/${HOME}`],
  ['stamp', `/web/202401011200000000/${HOME}`],
  ['stamp', `/web/2024-1at_/${HOME}`],
  ['stamp', `/web/2024-2024id_/${HOME}`],
  ['mode', `/web/2024xx_/${HOME}`],
  ['url', '/web/2024/javascript:alert(1)'],
  ['url', '/web/2024/'],
  ['at', `/web?url=${HOME}&at=soon`],
])('a bad %s is named in a 400 (%s)', async (name, path) => {
  const answer = await (await archive(response('/', day(1), ''))).app.request(path);
  expect([answer.status, await answer.text()]).toEqual([400, expect.stringContaining(`"${name}"`)]);
});

test.each(['0', '1'])('the stamp %s leads to the first capture, though others are of its millennium', async (stamp) => {
  const { app } = await archive(
    response('/', Date.UTC(1997, 0) * 1000, 'a'),
    response('/', Date.UTC(1999, 0) * 1000, 'b'),
  );
  const { headers } = await app.request(`/web/${stamp}id_/${HOME}`);
  expect(headers.get('location')).toBe(`/web/19970101000000id_/${HOME}`);
  expect((await app.request(`/web/${stamp}id_/${HOME}absent`)).status).toBe(404);
});

test('js_ and oe_ give a part as it was served', async () => {
  const { app } = await archive(
    typed('/a.js', 'let a = "<b>";', 'text/javascript'),
    typed('/a.swf', 'FWS', 'application/x-shockwave-flash'),
  );
  const served = async (path) => {
    const answer = await app.request(path);
    return [answer.headers.get('content-type'), await answer.text()];
  };
  expect(await served(`/web/2js_/${HOME}a.js`)).toEqual(['text/javascript', 'let a = "<b>";']);
  expect(await served(`/web/2oe_/${HOME}a.swf`)).toEqual(['application/x-shockwave-flash', 'FWS']);
});

test('a URL may be escaped, or lack its scheme or a slash', async () => {
  const { html } = await archive(response('/a?b=1', day(1), 'found'));
  for (const url of [encodeURIComponent(`${HOME}a?b=1`), 'site.test/a?b=1', 'http:/site.test/a?b=1'])
    expect(await html(`/web/2024id_/${url}`)).toBe('found');
});

test('every form of every capture is sandboxed, and carries none of its stored headers', async () => {
  const headers = {
    'set-cookie': 'a=1',
    refresh: '0; url=http://live.test/',
    link: '<http://live.test/>; rel=preconnect',
  };
  const types = ['text/html', 'image/svg+xml', 'text/css', 'application/pdf', 'multipart/related', 'é\r\nx: y'];
  const { app } = await archive(
    ...types.map((type, n) => response(`/${n}`, day(1), 'x', 200, { ...headers, 'content-type': type })),
  );
  for (const n of types.keys())
    for (const mode of ['id_', 'if_', 'af_', 'im_', 'cs_', 'fw_', 'js_', 'oe_']) {
      const answer = await app.request(`/web/2024${mode}/${HOME}${n}`);
      expect(answer.status).toBe(200);
      expect(answer.headers.get('content-security-policy')).toMatch(
        /^sandbox(?!.*allow-(scripts|forms)).*default-src 'none'/,
      );
      expect(JSON.stringify([...answer.headers])).not.toMatch(/cookie|live\.test|multipart/);
    }
  for (const mode of ['id_', 'js_'])
    expect((await app.request(`/web/2024${mode}/${HOME}0`, { headers: { 'sec-fetch-dest': 'script' } })).status).toBe(
      403,
    );
});

test('a page in another encoding keeps its bytes in id_, and its letters in if_', async () => {
  const body = Buffer.from('<meta charset=windows-1252>caf\xe9', 'latin1');
  const { app, html } = await archive(response('/', day(1), body));
  expect(Buffer.from(await (await app.request(`/web/2024id_/${HOME}`)).arrayBuffer())).toEqual(body);
  expect(await html(`/web/2024if_/${HOME}`)).toBe('café');
});

test('parts are of the time of the capture, and links of the time asked for', async () => {
  const { html } = await archive(response('/', day(1), '<img src=a.png><a href=b>'));
  expect(await html(`/web/2025if_/${HOME}`)).toBe(
    `<img src="/web/20240101120000000im_/${HOME}a.png"><a href="/web/2025at_/${HOME}b" target="_top">`,
  );
});

test('a replay finds a page without its tracking parameters or under its other scheme, and exact bytes do not', async () => {
  const { app, html } = await archive(response('/a', day(1), 'found'));
  for (const url of [`${HOME}a?utm_source=x`, 'https://www.site.test/a']) {
    expect(await html(`/web/2024if_/${url}`)).toBe('found');
    expect((await app.request(`/web/2024id_/${url}`)).status).toBe(404);
  }
});

test('a redirect leads into the archive, and one that goes round or out is explained', async () => {
  const { app, html } = await archive(
    redirect('/old', '/older'),
    redirect('/older', '/new'),
    response('/new', day(1), 'new'),
    redirect('/loop', 'https://site.test/loop'),
  );
  const sent = async (path) => {
    const { status, headers } = await app.request(path);
    return `${status} ${headers.get('location')}`;
  };
  expect(await sent(`/web/2024if_/${HOME}old`)).toBe(`302 /web/2024if_/${HOME}new`);
  expect(await sent(`/web/2024id_/${HOME}old`)).toBe(`301 /web/20240101120000id_/${HOME}older`);
  expect(await sent(`/web/20240101120000000id_/${HOME}old`)).toBe(`301 /web/20240101120000000id_/${HOME}older`);
  expect(await sent(`/web/2024if_/${HOME}loop`)).toBe('404 null');
  expect(await html(`/web/2024/${HOME}old`)).toContain(`redirected (301) to <a href="/web/2024at_/${HOME}older">`);
});

test('text and images are framed as text and images', async () => {
  const { html } = await archive(typed('/a.txt', '<b>', 'text/plain'), typed('/a.svg', '<svg/>', 'image/svg+xml'));
  expect(await html(`/web/2024if_/${HOME}a.txt`)).toContain('<pre>&lt;b&gt;</pre>');
  expect(await html(`/web/2024if_/${HOME}a.svg`)).toContain(`<img src="/web/20240101120000000im_/${HOME}a.svg"`);
});

test('a missing page offers the nearest pages, and a missing time the nearest times', async () => {
  const { app, html } = await archive(
    response('/docs/a', day(1), '<title>&lt;i></title>'),
    response('/docs/a', day(20), 'b'),
  );
  const missing = await app.request(`/web/20240102/${HOME}docs/b`);
  expect(missing.status).toBe(404);
  expect(await missing.text()).toContain(`href="/web/20240102at_/${HOME}docs/a"><bdi class="title">&lt;i&gt;</bdi>`);
  expect(await html(`/web/20240110/${HOME}docs/a`)).toMatch(/No capture on 10 Jan 2024.*1 Jan 2024.*20 Jan 2024/);
});

test('the bar’s time gives the version in force, though a later capture is closer', async () => {
  const { app } = await archive(response('/', day(1), 'a'), response('/', day(20), 'b'));
  const sent = async (path) => (await app.request(path)).headers.get('location');
  expect(await sent('/web?url=site.test&at=2024-01-19')).toBe(`/web/20240119235959999at_/${HOME}`);
  expect(await (await app.request(`/web/20240119235959999af_/${HOME}`)).text()).toBe('a');
  expect(await sent(`/web/${HOME}`)).toBe(`/web/20240120120000000/${HOME}`);
});

test('the timeline of a page with many versions has few marks, and steps to the very next version', async () => {
  const { html } = await archive(...Array.from({ length: 200 }, (_, n) => response('/', day(n), `text ${n}`)));
  const page = await html(`/web/20240110/${HOME}`);
  expect(page.match(/tabindex="-1"/g)).toHaveLength(60);
  expect(page).toContain('200 versions');
  expect(page).toContain(`rel="prev" href="/web/20240109120000000/${HOME}"`);
  expect(page).toContain(`rel="next" href="/web/20240111120000000/${HOME}"`);
});
