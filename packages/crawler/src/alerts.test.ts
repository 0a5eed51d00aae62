import { expect, test, vi } from 'vitest';
import { limits } from '../../history/src/alerts/limits.ts';
import { sendAlerts, testAlerts } from './alerts.ts';
import { HOME, links, prose, redirect, serveWeb, typed, world } from './testing/web.ts';

const HOUR = 3600_000;

const page = (text: string, more = '') => `<title>Terms</title><main><p>${prose(1)}</p><p>${text}</p></main>${more}`;

/** Answers with each of `replies` in turn, and then with `status`. It keeps the messages that it takes. */
async function receiver() {
  const state = { status: 200, replies: [], messages: [], attempts: 0 };
  const { port } = await serveWeb({
    async '*'(request) {
      const message = JSON.parse(Buffer.concat(await request.toArray()).toString());
      state.attempts++;
      const reply = (await state.replies.shift()) ?? { status: state.status };
      if (reply.status === 200) state.messages.push(message);
      return reply;
    },
  });
  const words = () =>
    state.messages.map(({ changes }) =>
      changes
        .flatMap(
          ({ finding, passages = [], kind }) =>
            finding ?? passages.flat().find((run) => run.kind === 'added')?.text ?? kind,
        )
        .join(' | '),
    );
  return Object.assign(state, { target: `http://127.0.0.1:${port}/hunter2`, words });
}

async function watched(alert = {}, rules = undefined, first = page('We never sell.')) {
  const [web, hook] = [await world({ '/': first }), await receiver()];
  await web.history.alerts.add({ target: hook.target, ...alert });
  await web.crawl({}, { rules });
  const edit = (route, options = {}) => {
    web.routes['/'] = route;
    return web.crawl({}, options);
  };
  const info = async () => (await web.history.alerts.list())[0];
  return { web, hook, edit, info, history: web.history };
}

test('a first crawl sends nothing, and a later one sends one message for all that it finds under the URL', async () => {
  const routes = { '/': links('/a/1', '/a/2', '/b'), '/a/1': page('one'), '/a/2': page('two'), '/b': page('three') };
  const [web, hook] = [await world(routes), await receiver()];
  await web.history.alerts.add({ target: hook.target, under: 'site.test/a/', dashboard: 'https://watch.test/x' });
  await web.crawl();
  Object.assign(web.routes, { '/a/1': page('uno'), '/a/2': { status: 404 }, '/b': page('tres') });
  await web.crawl();
  await web.crawl();
  expect(hook.words()).toEqual(['uno | gone']);
  const [{ url, title, time, link }] = hook.messages[0].changes;
  expect([url, title]).toEqual([`${HOME}a/1`, 'Terms']);
  expect(link).toBe(`https://watch.test/x/diff?url=${encodeURIComponent(url)}&to=${time}`);
});

test('an import, a reindex and new rules send nothing', async () => {
  const { web, hook, history, edit } = await watched({ minor: true }, undefined, page('Fees', '<aside>Hello</aside>'));
  const body = Buffer.from(page('Long ago'));
  await history.record({ url: HOME, time: 1e15, status: 200, headers: [['content-type', 'text/html']], body });
  await history.reindex();
  await web.crawl({}, { rules: { only: ['main'] } });
  await edit(page('Fees', '<aside>Goodbye</aside>'));
  await web.crawl({}, { rules: { only: [] } });
  expect(hook.attempts).toBe(0);
});

test('messages outlive an outage, go in order across the alerts of a target, and the failure is shown meanwhile', async () => {
  const { web, hook, edit, info, history } = await watched();
  await history.alerts.add({ target: hook.target, appears: 'second' });
  hook.status = 404;
  for (const word of ['first', 'second', 'third']) await edit(page(`We ${word} sell.`));
  expect(await info()).toMatchObject({ waiting: 3, failure: { attempts: 3, message: expect.stringContaining('404') } });
  expect(web.events).toContainEqual({ type: 'warning', message: expect.stringContaining('wait in the outbox') });
  expect(JSON.stringify([await history.alerts.failing(), web.events])).not.toContain('hunter2');
  hook.status = 200;
  await web.crawl();
  await web.crawl();
  expect(hook.words().toSpliced(1, 2, ...hook.words().slice(1, 3).sort())).toEqual([
    'first',
    '"second" has appeared.',
    'second',
    'third',
  ]);
  expect([(await info()).waiting, await history.alerts.failing()]).toEqual([0, []]);
});

test('a passing fault is tried again within the crawl, and nothing is tried before Retry-After', async () => {
  const { web, hook, edit } = await watched();
  hook.replies.push({ status: 502 }, { status: 429, headers: { 'retry-after': '3600' } });
  await edit(page('We gladly sell.'));
  await web.crawl();
  expect([hook.attempts, hook.words()]).toEqual([2, []]);
  web.wait(HOUR);
  await sendAlerts(web.history, { backOff: true });
  expect(hook.words()).toEqual(['gladly']);
});

test('a message that is refused for what it says gives way to its counts, and blocks no other', async () => {
  const { hook, edit, info } = await watched();
  hook.replies.push({ status: 413 });
  await edit(page('We gladly sell.'));
  expect(hook.messages).toMatchObject([{ purpose: 'refused', counts: { changed: 1 }, changes: [], omitted: 1 }]);
  hook.status = 400;
  await edit(page('We sadly sell.'));
  expect((await info()).waiting).toBe(1);
});

test('a full outbox gathers later changes into one message, and drops none', async () => {
  // A number that moves at every visit soon weighs as minor.
  const { web, hook, edit, info } = await watched({ minor: true });
  hook.status = 403;
  for (let n = 0; n < limits.outboxMessages + 3; n++) await edit(page(`We w${n} sell.`));
  expect(await info()).toMatchObject({ waiting: limits.outboxMessages, gathered: 3 });
  hook.status = 200;
  await testAlerts(web.history);
  expect(hook.words().slice(-2)).toEqual(['w49', 'w52 | w51 | w50']);
  expect(hook.messages).toHaveLength(limits.outboxMessages + 2);
});

test('a target that hangs delays no other, and what a stopped crawl was sending is sent by the next', async () => {
  const { web, hook, edit, history } = await watched();
  const other = await receiver();
  await history.alerts.add({ target: other.target });
  hook.replies.push(new Promise(() => {}));
  const stopper = new AbortController();
  const crawling = edit(page('We gladly sell.'), { signal: stopper.signal });
  await vi.waitFor(
    async () => expect([hook.attempts, (await history.alerts.list())[1].sentAt > 0]).toEqual([1, true]),
    10_000,
  );
  stopper.abort();
  expect((await crawling).stopped).toBe(true);
  await web.crawl();
  expect([hook.words(), other.words()]).toEqual([['gladly'], ['gladly']]);
});

test('the changes of a crawl that was stopped are told once, even if retention has removed them', async () => {
  const { web, hook, edit, history } = await watched({ vanishes: 'never' });
  const stopper = new AbortController();
  await edit(page('We sell.'), { signal: stopper.signal, onEvent: ({ type }) => type === 'visit' && stopper.abort() });
  expect(hook.attempts).toBe(0);
  await history.retain({ ...(await history.sites.get(HOME)), retention: { maxVersions: 1 } });
  await Promise.all([sendAlerts(history), sendAlerts(history), web.crawl()]);
  expect(hook.words()).toEqual(['"never" has vanished.']);
});

test('a digest gathers a day of changes, and is sent at its time without a crawl', async () => {
  const digest = new Date(Date.now() + 5 * HOUR).toISOString().slice(11, 16);
  const { web, hook, edit, history, info } = await watched({ digest });
  await edit(page('We gladly sell.'));
  web.wait(4 * HOUR);
  await edit(page('We sadly sell.'));
  expect([hook.attempts, (await info()).gathered]).toEqual([0, 2]);
  expect(new Date((await history.alerts.due())[0].dueAt / 1000).toISOString()).toContain(`T${digest}:00`);
  web.wait(HOUR);
  await sendAlerts(history);
  await edit(page('We madly sell.'));
  expect(hook.words()).toEqual(['sadly | gladly']);
});

test('a phrase is told when it appears or vanishes, whatever its case and markup, and not after an absence', async () => {
  const { hook, edit } = await watched({ appears: 'in stock', vanishes: 'in stock' }, undefined, page('Sold out'));
  for (const route of [page('Soon'), page('In <b>STOCK</b>'), page('Still in stock'), { status: 404 }])
    await edit(route);
  for (const route of [page('Still in stock'), page('Sold out')]) await edit(route);
  expect(hook.words()).toEqual(['"in stock" has appeared.', 'gone', 'back', '"in stock" has vanished.']);
});

test('a field is told each time that it crosses its value, even outside the watched part', async () => {
  const priced = (price: string) => page('Kettle', `<b>${price}</b>`);
  const rules = { only: ['main'], fields: { price: 'b' } };
  const { hook, edit } = await watched({ field: 'price', below: 1000 }, rules, priced('£1,200.00'));
  for (const price of ['£1,000.00', '£950.50', '£900', '£1,100', '£999', 'Ask us']) await edit(priced(price));
  expect(hook.words()).toEqual([
    'price is now "£950.50", and was "£1,000.00". It has gone below 1000.',
    'price is now "£999", and was "£1,100". It has gone below 1000.',
    'price is now "Ask us", and was "£999". It no longer has a number to compare.',
  ]);
});

test.each([
  ['its selector matches nothing', { only: ['main'] }, '<p>Redesigned', 'The selector "main" now matches nothing.'],
  ['its text is gone', undefined, '<div id="app"></div>', "The page's text is gone."],
  [
    'its field is lost',
    { fields: { fee: 'main' } },
    '<p>New',
    'The selector "main" of the field fee now matches nothing.',
  ],
  ['it is blocked', undefined, { status: 403 }, 'blocked'],
])('even a narrowed alert says once that a watch is broken because %s', async (_, rules, route, said) => {
  const { hook, edit } = await watched({ appears: 'unicorn' }, rules);
  for (let n = 0; n < 4; n++) await edit(typeof route === 'string' ? `${route}<!-- ${n} -->` : route);
  expect(hook.words()).toEqual([said]);
});

test('an ignored part that goes away is no broken watch', async () => {
  const { hook, edit } = await watched({}, { ignore: ['aside'] }, page('Fees', '<aside>Cookies</aside>'));
  await edit(page('Fees'));
  expect(hook.attempts).toBe(0);
});

test('a minor change is told only to an alert that asks for those', async () => {
  const footed = (year: number) => page('Fees', `<img src="/logo.png"><footer>© ${year} Harbour</footer>`);
  const { web, hook, edit, history } = await watched({}, undefined, footed(2023));
  const all = await receiver();
  await history.alerts.add({ target: all.target, minor: true });
  await edit(footed(2024));
  for (const bytes of ['one', 'two']) {
    web.routes['/logo.png'] = typed('image/png', bytes);
    await web.crawl();
  }
  expect(hook.attempts).toBe(0);
  expect(all.messages.map(({ changes }) => changes)).toMatchObject([
    [{ url: HOME, weight: 'minor' }],
    [{ url: HOME, weight: 'minor', reason: expect.stringContaining('logo.png') }],
  ]);
});

test('a page that moves or comes back is told with the words that differ from its last text', async () => {
  const { web, hook, edit } = await watched();
  await edit({ status: 404 });
  await edit(page('We gladly sell.'));
  web.routes['/new'] = page('We sadly sell.');
  await edit(redirect('/new'));
  expect(hook.words()).toEqual(['gone', 'gladly', 'sadly | new']);
});

test("a site's webhook keeps its message through an outage, and says so if it is removed meanwhile", async () => {
  const [web, hook] = [await world({ '/': 'Tea costs four' }), await receiver()];
  hook.status = 404;
  await web.crawl({}, { schedule: { webhook: hook.target } });
  web.routes['/'] = 'Tea costs nine';
  await web.crawl();
  hook.status = 200;
  await web.crawl();
  expect(hook.messages).toMatchObject([
    { counts: { new: 1 }, omitted: 0 },
    { changes: [{ url: HOME, kind: 'changed', part: 'text', diff: expect.stringContaining('+Tea costs nine') }] },
  ]);
  expect(Object.keys(hook.messages[1])).toEqual(['text', 'since', 'counts', 'changes', 'omitted']);
  [hook.status, web.routes['/']] = [404, 'Tea is free'];
  await web.crawl();
  await web.crawl({}, { schedule: { webhook: null } });
  expect(web.events).toContainEqual({ type: 'warning', message: expect.stringContaining('are dropped') });
  expect(await web.history.alerts.due()).toEqual([]);
});

test('a removed alert leaves nothing behind', async () => {
  const { hook, edit, history } = await watched();
  hook.status = 404;
  await edit(page('We gladly sell.'));
  expect(await history.alerts.remove(hook.target)).toMatchObject({ waiting: 1 });
  await edit(page('We sadly sell.'));
  expect(await (await history.db.table('webtable.alerts')).keys().toArray()).toEqual([]);
});

test('what waits for a wrong webhook goes to its corrected URL, however often it is corrected', async () => {
  const [web, wrong, hook] = [await world({ '/': 'Tea costs four' }), await receiver(), await receiver()];
  wrong.status = 404;
  await web.crawl({}, { schedule: { webhook: wrong.target } });
  await web.crawl({}, { schedule: { webhook: `${wrong.target}2` } });
  web.routes['/'] = 'Tea costs nine';
  await web.crawl({}, { schedule: { webhook: hook.target } });
  expect(hook.words()).toEqual(['new', 'changed']);
  expect(await web.history.alerts.due()).toEqual([]);
});

test.each([
  ['the page', `${HOME}legal/terms`, '/legal/terms', 'page'],
  ['its folder', `${HOME}legal/`, '/legal/', 'prefix'],
  ['a folder of its site', `${HOME}legal/`, '/', 'prefix'],
])('an alert under %s follows a seed that redirects to another host', async (_, under, seed, scope) => {
  const www = 'http://www.site.test';
  const [web, hook] = [await world({ [seed]: redirect(www + seed, 301) }), await receiver()];
  await web.history.alerts.add({ target: hook.target, under });
  for (const word of ['never', 'gladly']) {
    web.routes[`${www}/`] = links('/legal/', '/news');
    web.routes[`${www}/legal/`] = links('terms');
    web.routes[`${www}/legal/terms`] = page(`We ${word} sell.`);
    web.routes[`${www}/news`] = page(`Other ${word}`);
    await web.crawl({ scope }, { seeds: [new URL(seed, HOME).href] });
  }
  expect(hook.messages.map(({ changes }) => changes)).toMatchObject([[{ url: `${www}/legal/terms` }]]);
});

test('an alert follows a page that moves out from under its URL, but not to the home page', async () => {
  const routes = { '/': links('/a/1', '/a/2'), '/a/1': page('one'), '/a/2': page('two') };
  const [web, hook] = [await world(routes), await receiver()];
  await web.history.alerts.add({ target: hook.target, under: `${HOME}a/` });
  await web.crawl();
  Object.assign(web.routes, { '/a/1': redirect('/b', 301), '/b': page('one'), '/a/2': redirect('/', 301) });
  await web.crawl();
  Object.assign(web.routes, { '/b': page('uno'), '/': page('Welcome', routes['/']) });
  await web.crawl();
  expect(hook.words().slice(1)).toEqual(['uno']);
});

test('an alert says so if its page redirects to where no site is crawled', async () => {
  const web = await world({ '/': links('/a'), '/a': redirect('http://other.test/a', 301) });
  await web.crawl();
  const { doubt } = await web.history.alerts.add({ target: 'me@site.test', under: `${HOME}a` });
  expect(doubt).toContain('redirects to http://other.test/a');
});

test.each(['/', '/hub'])('the pages behind %s are no news if it failed at the first crawl', async (failing) => {
  const routes = { '/': links('/hub'), '/hub': links('/a'), '/a': page('one'), '/b': page('two') };
  const [web, hook] = [await world({ ...routes, [failing]: { status: 500 } }), await receiver()];
  await web.history.alerts.add({ target: hook.target });
  await web.crawl();
  Object.assign(web.routes, routes);
  await web.crawl();
  expect(hook.attempts).toBe(0);
  web.routes['/hub'] = links('/a', '/b');
  await web.crawl();
  expect(hook.messages[0].counts).toEqual({ changed: 1, new: 1 });
});

test.each([
  ['a check for robots', '<title>Just a moment...</title><p>Checking your browser', undefined],
  ['a page that has nothing of it', '<p>Einen Augenblick', { fields: { price: 'b' } }],
])('conditions are not met by %s, nor again after it', async (_, challenge, rules) => {
  const real = page('Sold out', '<b>£80</b>');
  const alert = { field: 'price', below: 90, appears: 'sold out', vanishes: 'sold out' };
  const { hook, edit } = await watched(alert, rules, real);
  for (const route of [`${challenge} 1`, `${challenge} 2`, real, `${challenge} 3`, page('Buy', '<b>£80</b>')])
    await edit(route);
  expect(hook.messages.map(({ changes }) => changes)).toMatchObject([
    [{ kind: 'broken', finding: expect.not.stringContaining('vanished') }],
    [{ kind: 'broken' }],
    [{ finding: '"sold out" has vanished.' }],
  ]);
});

test('a phrase is still followed while only a field is lost', async () => {
  const [stocked, alert] = [page('In stock', '<b>£80</b>'), { appears: 'in stock', vanishes: 'in stock' }];
  const { hook, edit } = await watched(alert, { fields: { price: 'b' } }, stocked);
  for (const route of [page('Sold out'), stocked]) await edit(route);
  expect(hook.words()).toEqual([expect.stringContaining('"in stock" has vanished.'), '"in stock" has appeared.']);
});

test('a replaced image is told to an alert for minor changes under a page that shows it, and to no other', async () => {
  const routes = { '/': links('/a'), '/a': page('Kettle', '<img src="/i.png">'), '/i.png': typed('image/png', 'one') };
  const [web, hook, other] = [await world(routes), await receiver(), await receiver()];
  await web.history.alerts.add({ target: hook.target, minor: true, under: `${HOME}a` });
  await web.history.alerts.add({ target: other.target, minor: true, under: `${HOME}b` });
  await web.crawl();
  web.routes['/i.png'] = typed('image/png', 'two');
  await web.crawl();
  expect(hook.messages).toMatchObject([{ changes: [{ url: `${HOME}a`, weight: 'minor' }] }]);
  expect(other.attempts).toBe(0);
});
