import { load } from 'cheerio/slim';
import { expect, onTestFinished, test, vi } from 'vitest';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';

test('the Site screen leads to a form that gives imported pages rules, and crawls nothing', async () => {
  const { app, history, html, json } = await newDashboard();
  for (const n of [1, 2]) await history.record(response('/terms', day(n), `<p>Terms<p id=clock>${n}`));
  await history.updateDerived();
  await history.db.close();
  const form = load(
    await html(load(await html('/site?host=site.test'))('a:contains(Settings)').attr('href') as string),
  );
  expect(form('.notice').text()).toContain('not a stored site yet');
  expect((await json('/api/crawls')).sites).toEqual([]);

  const body = new URLSearchParams({ seed: form('[name=seed]').val() as string, ignore: '#clock' });
  expect((await app.request('/crawls/site', { method: 'POST', body })).status).toBe(303);
  await vi.waitFor(async () => expect((await json('/api/crawls')).busy).toBe(false), { timeout: 30_000 });
  const { sites, runs } = await json('/api/crawls');
  expect([sites, sites[0].nextAt, runs]).toMatchObject([[{ seed: HOME, scope: 'host' }], undefined, []]);
  expect((await json('/api/changes')).items).toMatchObject([{ kind: 'new' }]);
});

test('a host with several sites offers each', async () => {
  const { history, html, json } = await newDashboard();
  const seeds = [`${HOME}a`, `${HOME}b`];
  await history.sites.save(seeds.map((seed) => ({ seed, areas: [], rules: {}, settings: {}, addedAt: 0 })));
  const links = load(await html('/crawls/site?seed=site.test'))('td a').toArray();
  expect(links.map(({ attribs }) => attribs.href)).toEqual(seeds.map((seed) => `/crawls/site?seed=${seed}`));
  expect((await json('/api/crawls/site?seed=site.test')).error).toContain('name one');
});

test.each([
  ['site', { seed: HOME, ignore: 'p[' }, 'ignore'],
  ['site', { seed: HOME, only: 'main\na:nonsense' }, 'only'],
  ['site', { seed: HOME, every: '7d', adaptive: '1d' }, 'adaptive'],
  ['site', { seed: HOME, maxVersions: '1', remove: 'no' }, 'remove'],
  ['site', { seed: HOME, ignored: 'p' }, 'ignored'],
  ['site', { seed: HOME, waitFor: 'p[' }, 'waitFor'],
  ['site', { seed: HOME, render: 'off', screenshots: 'true' }, 'render'],
  ['start', { seeds: HOME, render: 'some' }, 'render'],
  ['start', { seeds: 'htp://site.test' }, 'seeds'],
  ['revisit', { url: HOME }, 'url'],
])('a post to %s of %j gets a 400 that names %s', async (route, fields, name) => {
  const { app, history, json } = await newDashboard();
  await history.record(response('/', day(1), 'text'));
  await history.db.close();
  const answer = await app.request(`/api/crawls/${route}`, { method: 'POST', body: new URLSearchParams(fields) });
  expect([answer.status, await answer.json()]).toEqual([
    400,
    { error: expect.stringContaining(`parameter "${name}"`) },
  ]);
  expect((await json('/api/crawls')).sites).toEqual([]);
});

test('the limit on changes comes first, and removes nothing until its cost has been accepted', async () => {
  const { app, history, html, json } = await newDashboard();
  for (const n of [1, 2, 3]) await history.record(response('/terms', day(n), `<p>Terms ${n}`));
  await history.db.close();
  const form = load(await html('/crawls/site?seed=site.test'));
  expect(form('section:contains(Retention) input').attr('name')).toBe('maxChanges');
  const save = (more) =>
    app.request('/api/crawls/site', {
      method: 'POST',
      body: new URLSearchParams({ seed: HOME, maxChanges: '2', ...more }),
    });
  expect((await (await save()).json()).error).toContain('1 version of 1 page for good, with 1 change');
  expect((await save({ remove: 'yes' })).status).toBe(202);
  await vi.waitFor(async () => expect((await json('/api/pages')).items).toMatchObject([{ versions: 2 }]), 30_000);
});

test('rendering is kept with a site until it is turned off, and is refused without a browser', async () => {
  const { app, history, html, json } = await newDashboard();
  await history.record(response('/', day(1), 'text'));
  await history.db.close();
  const post = (path, fields) => app.request(path, { method: 'POST', body: new URLSearchParams(fields) });
  const saved = async (fields) => {
    expect((await post('/api/crawls/site', { seed: HOME, ...fields })).status).toBe(202);
    await vi.waitFor(async () => expect((await json('/api/crawls')).busy).toBe(false), 30_000);
    const { render, waitFor, screenshots } = await json('/api/crawls/site?seed=site.test');
    return [render, waitFor, screenshots];
  };
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('WEBTABLE_BROWSER', '/no/browser');
  const refused = load(await (await post('/crawls/start', { seeds: HOME, render: 'all' })).text());
  expect(refused('[role=alert]').text()).toContain('Set it to the path of Chromium');
  expect([refused('[name=seeds]').val(), refused('[name=render]').val()]).toEqual([HOME, 'all']);
  expect((await json('/api/crawls')).sites).toEqual([]);

  vi.stubEnv('WEBTABLE_BROWSER', process.execPath);
  expect(await saved({ waitFor: '.price', screenshots: 'true' })).toEqual(['needed', '.price', true]);
  expect(await saved({ render: 'all' })).toEqual(['all', '.price', true]);
  expect(load(await html('/crawls/site?seed=site.test'))('[name=render]').val()).toBe('all');
  expect(await saved({ render: 'off', waitFor: '.price' })).toEqual([undefined, undefined, undefined]);
});

test('every stored setting is shown, stays through a save, and can be cleared', async () => {
  const { app, history, html, json } = await newDashboard();
  const own = { scope: 'page', maxPages: 5, exclude: ['*/b'] };
  const others = {
    delayMs: 0,
    assets: false,
    headers: { 'accept-language': 'de' },
    webhook: 'http://hook.test/secret',
  };
  const site = { seed: HOME, areas: [{ from: 'test.site:http/', to: 'test.site:http/' }], addedAt: 0 };
  await history.sites.save([{ ...site, rules: { keepParams: ['ref'] }, settings: { ...own, ...others } }]);
  await history.record(response('/a', day(1), 'text'));
  await history.db.close();
  const form = load(await html(`/crawls/site?seed=${HOME}`));
  expect(
    form('.flag')
      .toArray()
      .map((flag) => form(flag).text()),
  ).toEqual([
    '--no-assets',
    '--delay 0',
    "--header 'accept-language: de'",
    '--webhook http://hook.test/…',
    '--keep-param ref',
  ]);
  const save = async (...fields) => {
    const body = new URLSearchParams([['seed', HOME], ...fields]);
    expect((await app.request('/crawls/site', { method: 'POST', body })).status).toBe(303);
    await vi.waitFor(async () => expect((await json('/api/crawls')).busy).toBe(false), 30_000);
    return json(`/api/crawls/site?seed=${HOME}`);
  };
  expect(await save(['every', ''])).toMatchObject({ ...own, ...others, webhook: 'http://hook.test' });
  const boxes = form('[name=clear]').toArray();
  const cleared = await save(
    ['scope', 'host'],
    ['maxPages', ''],
    ...boxes.map(({ attribs }) => ['clear', attribs.value]),
  );
  expect(cleared).toMatchObject({ scope: 'host', exclude: ['*/b'], rules: { keepParams: [] } });
  expect(['maxPages', ...Object.keys(others)].filter((name) => name in cleared)).toEqual([]);
});
