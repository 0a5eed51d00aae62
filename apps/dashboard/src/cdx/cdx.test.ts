import { expect, test } from 'vitest';
import { day, newDashboard, response } from '../testing/dashboards.ts';

async function index() {
  const { app, history } = await newDashboard();
  for (const capture of [
    response('/', day(1), 'one'),
    response('https://www.site.test/', day(2), 'one'),
    response('/', day(3), '', 304, { 'content-type': 'text/plain' }),
    response('/', day(4), 'busy', 503),
    response('/', day(40), 'two'),
    response('https://site.test/About/?b=2&a=1', day(1), 'query'),
    response('/docs/', day(1), 'docs'),
    response('/docs/a.css', day(2), 'p {}', 200, { 'content-type': 'Text/CSS; charset=utf-8' }),
    response('https://site.test/docs/gone', day(3), '', 404),
    response('http://img.site.test/', day(1), 'sub'),
    response('http://site.test:8080/', day(1), 'port'),
    response('http://sitemore.test/', day(1), 'other'),
  ])
    await history.record(capture);
  const text = async (query: string) => (await app.request(`/cdx?${query}`)).text();
  const lines = async (query: string) => (await text(query)).split('\n').slice(0, -1);
  return { app, history, text, lines };
}

test('a page is one under either scheme and with or without www, and a 304 shows as what it vouched for', async () => {
  const { lines } = await index();
  expect(await lines('url=site.test&fl=urlkey,timestamp,original,mimetype,statuscode,length')).toEqual([
    'test,site)/ 20240101120000 http://site.test/ text/html 200 3',
    'test,site)/ 20240102120000 https://www.site.test/ text/html 200 3',
    'test,site)/ 20240103120000 http://site.test/ text/html 200 3',
    'test,site)/ 20240209120000 http://site.test/ text/html 200 3',
  ]);
});

test('each kind of match covers its own pages, in the order of their keys', async () => {
  const { lines } = await index();
  const keys = (query: string) => lines(`${query}&fl=urlkey&collapse=urlkey`);
  const docs = ['test,site)/docs', 'test,site)/docs/a.css', 'test,site)/docs/gone'];
  const host = ['test,site)/', 'test,site)/about?a=1&b=2', ...docs];
  expect(await keys('url=site.test/docs')).toEqual(docs.slice(0, 1));
  expect(await keys('url=site.test/docs/&matchType=prefix')).toEqual(docs);
  expect(await keys('url=www.site.test/docs/*')).toEqual(docs);
  expect(await keys('url=site.test/docs/&matchType=host')).toEqual(host);
  expect(await keys('url=*.site.test')).toEqual([...host, 'test,site,img)/', 'test,site:8080)/']);
});

test.each([
  ['from=20240102&to=202401', ['0102', '0103']],
  ['to=2024010', ['0101', '0102', '0103']],
  ['limit=2&offset=1', ['0102', '0103']],
  ['limit=-2', ['0103', '0209']],
  ['limit=-2&collapse=digest', ['0101', '0209']],
  ['collapse=timestamp:6', ['0101', '0209']],
  ['filter=original:https.*', ['0102']],
  ['filter=original:https', []],
  ['filter=!original:(?i)HTTPS.*&filter=~timestamp:202401', ['0101', '0103']],
  ['filter=.*www.*', ['0102']],
  ['resolveRevisits=true&limit=1000&showResumeKey=true', ['0101', '0102', '0103', '0209']],
  ['page=0', ['0101', '0102', '0103', '0209']],
  ['page=1', []],
  ['sort=reverse&limit=3', ['0209', '0103', '0102']],
  ['sort=reverse&limit=-2', ['0102', '0101']],
  ['sort=reverse&collapse=digest', ['0209', '0101']],
  ['closest=20240103', ['0102', '0103', '0101', '0209']],
  ['closest=20240103000001&sort=closest&limit=1', ['0103']],
  ['closest=20240201&limit=1&offset=1', ['0103']],
  ['closest=20240102120000&limit=1&filter=!original:https.*', ['0101']],
  ['filter=url:www', ['0102']],
  ['filter=~url:https?://w', ['0102']],
  ['filter=~url:www', []],
  ['filter==status:20', []],
  ['filter=!=url:http://site.test/&filter==mime:text/html', ['0102']],
])('%s chooses its captures', async (query, days) => {
  const { lines } = await index();
  expect((await lines(`url=site.test&fl=timestamp&${query}`)).map((stamp) => stamp.slice(4, 8))).toEqual(days);
});

test.each([
  '',
  '&collapse=digest',
  '&filter=statuscode:200&to=202401',
  '&sort=reverse',
  '&sort=reverse&collapse=digest',
])('resume keys and negative limits give the same rows as one query%s', async (more) => {
  const { text } = await index();
  const rows = async (query: string) => JSON.parse(await text(`url=*.site.test&output=json${more}${query}`)).slice(1);
  const all = await rows('');
  for (const limit of [1, 2, 3]) {
    const found = [];
    for (let key = ''; key !== undefined; ) {
      const page = await rows(`&limit=${limit}&showResumeKey=true&resumeKey=${key}`);
      key = page.at(-2)?.length === 0 ? page.splice(-2)[1][0] : undefined;
      expect(page).not.toEqual([]);
      found.push(...page);
    }
    expect(found).toEqual(all);
    expect(await rows(`&limit=-${limit * 4}`)).toEqual(all.slice(-limit * 4));
  }
});

test('an offset is not taken again after a resume key', async () => {
  const { lines } = await index();
  const query = 'url=site.test&fl=timestamp&offset=1&limit=2&showResumeKey=true';
  const first = await lines(query);
  expect(first.slice(0, 3)).toEqual(['20240102120000', '20240103120000', '']);
  expect(await lines(`${query}&resumeKey=${first[3]}`)).toEqual(['20240209120000']);
});

test('a client that reads pages until one has no text gets every line once', async () => {
  const { history, text } = await index();
  for (let n = 0; n < 3001; n++) await history.record(response('/often', day(1) + n * 1e6, 'same'));
  const pageLengths = async (query: string) => {
    const pages: string[][] = [];
    while (pages.length < 5) {
      const body = await text(`${query}&output=json&fl=timestamp&page=${pages.length}`);
      if (body === '') break;
      pages.push(JSON.parse(body).slice(1).flat());
    }
    expect(new Set(pages.flat()).size).toBe(pages.flat().length);
    return [pages.map((page) => page.length), await text(`${query}&showNumPages=true`)];
  };
  expect(await pageLengths('url=site.test/often')).toEqual([[3001], '1\n']);
  expect(await pageLengths('url=site.test/often&pageSize=1')).toEqual([[3000, 1], '2\n']);
  expect(await pageLengths('url=site.test/often&pageSize=1&closest=2025')).toEqual([[3000, 1], '2\n']);
  expect(await pageLengths('url=never.test')).toEqual([[0], '0\n']);
});

test('fields may be asked for by the names that pywb has for them', async () => {
  const { text } = await index();
  expect(JSON.parse(await text('url=site.test/docs/gone&output=json&fl=url,status,3'))).toEqual([
    ['url', 'status', 'mimetype'],
    ['https://site.test/docs/gone', '404', 'text/html'],
  ]);
});

test('a long answer is streamed whole, and an empty one is an empty list', async () => {
  const { history, text } = await index();
  for (let n = 0; n < 300; n++) await history.record(response(`/${'long'.repeat(50)}`, day(n), 'same'));
  expect(JSON.parse(await text('url=site.test/long*&output=json'))).toHaveLength(301);
  expect(JSON.parse(await text('url=never.test&output=json'))).toEqual([]);
});

test.each([
  ['url', ''],
  ['url', 'url=ftp://site.test/'],
  ['matchType', 'url=site.test&matchType=all'],
  ['from', 'url=site.test&from=202413'],
  ['limit', 'url=site.test&limit=-999999999'],
  ['fl', 'url=site.test&fl=timestamp,colour'],
  ['filter', 'url=site.test&filter=statuscode:2)|(0'],
  ['filter', 'url=site.test&filter=(.*)*(.*)*!'],
  ['collapse', 'url=site.test&collapse=digest:x'],
  ['sort', 'url=site.test&sort=random'],
  ['closest', 'url=site.test&sort=closest'],
  ['closest', 'url=site.test&closest=2024&sort=reverse'],
  ['closest', 'url=site.test&closest=2024&limit=-1'],
  ['pageSize', 'url=site.test&pageSize=1&showResumeKey=true'],
  ['page', 'url=site.test&page=last'],
  ['showDupeCount', 'url=site.test&showDupeCount=true'],
  ['resumeKey', 'url=site.test&resumeKey=nonsense'],
])('a bad %s is named in a 400 (%s)', async (name, query) => {
  const answer = await (await index()).app.request(`/cdx?${query}`);
  expect([answer.status, await answer.text()]).toEqual([400, expect.stringContaining(`"${name}"`)]);
});
