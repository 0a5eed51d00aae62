import { expect, test } from 'vitest';
import { day, newDashboard, response } from '../testing/dashboards.ts';

const PAGE = 'http://site.test/a?b=1';

async function archive() {
  const { app, history } = await newDashboard();
  await history.record(response(PAGE, day(1), 'one'));
  await history.record(response(PAGE, day(1) + 500_000, 'two'));
  await history.record(response(PAGE, day(5), 'two'));
  await history.record(response(PAGE, day(9), 'busy', 503));
  return app;
}

test.each([
  [undefined, '20240105120000'],
  ['Thu, 01 Jan 1970 00:00:00 GMT', '20240101120000000'],
  ['Tue, 02 Jan 2024 00:00:00 GMT', '20240101120000'],
  ['Thu, 04 Jan 2024 00:00:00 GMT', '20240105120000'],
  ['Fri, 31 Dec 9999 23:59:59 GMT', '20240105120000'],
])('the TimeGate sends %s to the closest capture, for HEAD too', async (date, stamp) => {
  const app = await archive();
  for (const method of ['GET', 'HEAD']) {
    const { status, headers } = await app.request(`/timegate/${PAGE}`, {
      method,
      headers: date ? { 'accept-datetime': date } : {},
    });
    expect([status, headers.get('location')]).toEqual([302, `http://localhost/web/${stamp}/${PAGE}`]);
    expect([headers.get('vary'), headers.get('memento-datetime')]).toEqual(['accept-datetime', null]);
    expect(headers.get('link')).toContain(`<${PAGE}>; rel="original"`);
  }
});

test('a date in another form gets a 400, and a page that is not stored a 404', async () => {
  const app = await archive();
  const bad = await app.request(`/timegate/${PAGE}`, { headers: { 'accept-datetime': '2024-01-01' } });
  expect([bad.status, await bad.text()]).toEqual([400, expect.stringContaining('Accept-Datetime')]);
  for (const route of ['timegate', 'timemap/link'])
    expect((await app.request(`/${route}/http://site.test/a`)).status).toBe(404);
});

test('the TimeMap lists each capture under an address that gives that very one', async () => {
  const app = await archive();
  const map = await (await app.request(`/timemap/link/${PAGE}`)).text();
  expect(map).toContain('from="Mon, 01 Jan 2024 12:00:00 GMT"; until="Fri, 05 Jan 2024 12:00:00 GMT"');
  const found = [];
  for (const [, url, rel, date] of map.matchAll(/<(.*)>; rel="(.*memento)"; datetime="(.*)"/g)) {
    const { headers } = await app.request(url);
    expect(headers.get('memento-datetime')).toBe(date);
    expect(headers.get('link')).toContain(`<http://localhost/timegate/${PAGE}>; rel="timegate"`);
    found.push([rel, await (await app.request(url.replace(/\d{14,}/, '$&id_'))).text()]);
  }
  expect(found).toEqual([
    ['first memento', 'one'],
    ['memento', 'two'],
    ['last memento', 'two'],
  ]);
});

test('the TimeMap is also where the Wayback Machine has it', async () => {
  const app = await archive();
  const [own, wayback] = [await app.request(`/timemap/link/${PAGE}`), await app.request(`/web/timemap/link/${PAGE}`)];
  expect([wayback.status, await wayback.text()]).toEqual([200, await own.text()]);
});
