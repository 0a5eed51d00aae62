import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellsOf, day, drawn, HOME, newHistory, response } from '../testing/histories.ts';

const SITE = { seed: HOME, areas: [{ prefix: 'test.site:http/' }], rules: {}, settings: {}, addedAt: 0 };
const served = (body, status) => (time) => response('/', time, body, status);
const draws =
  (html, body = '<div></div>', status = 200) =>
  (time) =>
    drawn(response('/', time, body, status), html, `png of ${html}`);
const drawsAtLast = (html, body) => (time) => {
  const capture = draws(html, body)(time);
  return { ...capture, drawn: { ...capture.drawn, wasPassedOver: true } };
};
const fails = (body) => (time) => ({ ...response('/', time, body), drawError: 'It never stopped.' });
const shell = served('<div></div>');

async function historyOf(steps) {
  const history = await newHistory();
  const outcomes = [];
  for (const [n, step] of steps.entries()) outcomes.push((await history.record(step(day(n)))).outcome);
  return Object.assign(history, { outcomes: outcomes.join(' ') });
}

const textOf = async ({ pages }, url = HOME) => (await pages.read(url, await pages.version(url))).lines.join('|');
const pictureOf = async ({ pages }, at) => {
  const screenshot = await pages.screenshot(HOME, await pages.version(HOME, at));
  return screenshot && String(await pages.png(HOME, screenshot));
};
const found = async (history, query) => (await history.search(query)).items.map(({ url }) => url);

describe('a drawn page over time', () => {
  test.each([
    ['drawing it twice is no change', [draws('a'), draws('a')], 'new unchanged', 'a'],
    ['an edit behind the same shell is one', [draws('a'), draws('b')], 'new changed', 'b'],
    ['so is an edit behind a 304', [draws('a'), draws('b', '', 304)], 'new changed', 'b'],
    ['a new shell is none', [draws('a'), draws('a', 'Loading')], 'new unchanged', 'a'],
    ['hidden text is not read', [draws('a'), draws('a<p data-webtable-hidden>b')], 'new unchanged', 'a'],
    ['turning drawing on is no change', [shell, draws('a')], 'new unchanged', 'a'],
    ['turning it off keeps the drawing', [draws('a'), shell, served('<p></p>')], 'new unchanged unchanged', 'a'],
    ['an edit while it was off is found', [draws('a'), shell, draws('b')], 'new unchanged changed', 'b'],
    ['an edit as it is turned on is found', [served('x'), draws('y<p>a', 'y')], 'new changed', 'y|a'],
    ['an edit as it is turned off is found', [draws('x<p>a', 'x'), served('y')], 'new changed', 'y'],
    ['and is not found twice', [draws('x<p>a', 'x'), served('y'), draws('y<p>a', 'y')], 'new changed unchanged', 'y|a'],
    ['nor hides another', [draws('x<p>a', 'x'), served('y'), draws('y<p>b', 'y')], 'new changed changed', 'y|b'],
    [
      'nor one to the metadata that scripts add',
      [draws('a', 'x'), served('y'), draws('<meta name=robots content=noindex>a', 'y')],
      'new changed changed',
      'a',
    ],
    [
      'a page that was passed over changes when drawing alters it',
      [served('x'), drawsAtLast('y', 'x')],
      'new changed',
      'y',
    ],
    [
      'and not when only its way of saying it does',
      [served('x'), drawsAtLast('x', '<div></div>')],
      'new unchanged',
      'x',
    ],
    ['a failed drawing replaces no drawing', [draws('a'), fails('other')], 'new failed', 'a'],
    ['nor replaces text with none', [served('x'), fails('<div></div>')], 'new failed', 'x'],
    ['otherwise the served page counts', [fails('x'), fails('y')], 'new changed', 'y'],
  ])('%s', async (_, steps, outcomes, text) => {
    const history = await historyOf(steps);
    expect([history.outcomes, await textOf(history)]).toEqual([outcomes, text]);
    const cells = await cellsOf(history, ['webtable', 'webtable.drawings']);
    await history.reindex();
    expect(await cellsOf(history, ['webtable', 'webtable.drawings'])).toEqual(cells);
  });
});

test('the body stays as it was served', async () => {
  const { pages } = await historyOf([draws('a'), draws('b', '', 304)]);
  const version = await pages.version(HOME);
  expect([String(await pages.body(HOME, version)), String(await pages.drawn(HOME, version))]).toEqual([
    '<div></div>',
    'b',
  ]);
  expect(await pages.bodyWith(version.sha1)).toEqual(Buffer.from('<div></div>'));
});

test.each([
  ['served', [served('old'), draws('new<p>extra', 'new')], ['old', 'new']],
  ['passed-over', [served('old'), drawsAtLast('<p>new', 'old')], ['old', 'new']],
  ['drawn', [draws('<p>old', 'x'), served('y'), draws('<p>new', 'y')], ['old', 'new']],
])('a change at a switch shows only the edit to the %s page', async (_, steps, words) => {
  const history = await historyOf(steps);
  const { passages } = await history.difference(HOME, day(steps.length - 1));
  expect(
    passages
      .flat()
      .map(({ text }) => text.trim())
      .filter(Boolean),
  ).toEqual(words);
});

test('a late drawing is kept by the visits after it that drew nothing', async () => {
  const history = await newHistory();
  for (const capture of [draws('a')(day(0)), shell(day(2)), draws('b')(day(1))]) await history.record(capture);
  expect(await cellsOf(history)).toEqual(await cellsOf(await historyOf([draws('a'), draws('b'), shell])));
});

test('drawn words are found after drawing stops, where the rules ignore what differs in the served page', async () => {
  const history = await newHistory();
  await history.sites.save([{ ...SITE, rules: { ignore: ['time'] } }]);
  for (const capture of [draws('ferry', '<time>1</time>')(day(0)), served('<time>2</time>')(day(1))])
    await history.record(capture);
  await history.updateDerived();
  expect(await found(history, 'ferry')).toEqual([HOME]);
});

test('a field keeps its value while its page is not drawn, unless the served page changes it', async () => {
  const history = await newHistory();
  await history.sites.save([{ ...SITE, rules: { fields: { price: 'b', stock: 'i' } } }]);
  const page = (price, stock) => `<b>${price}</b><i>${stock}</i>`;
  const steps = [
    draws(page(12, 'many'), page('…', 'many')),
    served(page('…', 'few')),
    draws(page(12, 'few'), page('…', 'few')),
    served(page('…', 'none')),
    draws(page(20, 'none'), page('…', 'none')),
  ];
  for (const [n, step] of steps.entries()) await history.record(step(day(n)));
  const texts = async (field) => (await history.values({ field })).map(({ text }) => text);
  expect([await texts('price'), await texts('stock')]).toEqual([
    ['20', '12'],
    ['none', 'few', 'many'],
  ]);
});

test('a screenshot is kept for the first drawing that has one, and for each change', async () => {
  const bare = (time) => drawn(shell(time), 'a');
  const history = await historyOf([bare, draws('a'), draws('a '), draws('b'), (time) => drawn(shell(time), 'c')]);
  expect((await history.pages.screenshots(HOME)).map(({ time }) => time)).toEqual([day(3), day(1)]);
  const pictures = await Promise.all([0, 2, 3, 4].map((n) => pictureOf(history, day(n))));
  expect(pictures).toEqual(['png of a', 'png of a', 'png of b', undefined]);
});

test('retention leaves each remaining version its drawn page and its screenshot, and nothing else', async () => {
  const steps = [draws('a'), draws('a '), draws('a', '<p></p>'), draws('b'), shell, served('x'), served('', 404)];
  const limits = [{ maxVersions: 1 }, { maxVersions: 3 }, { maxChanges: 1 }, { maxChanges: 3 }];
  const history = await newHistory();
  const { pages } = history;
  const shown = async (version) => [
    version.time,
    [version.drawn && String(await pages.drawn(HOME, version)), await pictureOf(history, version.time)],
  ];
  const all = async () => Promise.all((await pages.versions(HOME).toArray()).map(shown));
  const stories = fc.array(fc.constantFrom(...steps), { minLength: 2, maxLength: 9 });
  await history.sites.save([SITE]);
  const property = fc.asyncProperty(stories, fc.constantFrom(...limits), async (story, retention) => {
    await history.erase(HOME);
    expect(await cellsOf(history, ['webtable.drawings'])).toEqual([]);
    for (const [n, step] of story.entries()) await history.record(step(day(n)));
    const before = new Map(await all());
    await history.retain({ ...SITE, retention });
    const after = await all();
    for (const [time, kept] of after) expect(kept).toEqual(before.get(time));
    const older = await (await history.db.table('webtable.drawings')).get('test.site:http/', {
      at: after.at(-1)[0] - 1,
    });
    expect(older).toBeUndefined();
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
});

test('a lost drawn page or screenshot is reported, is never replaced by an older one, and is stored again', async () => {
  const history = await historyOf([draws('a'), draws('b')]);
  const table = await history.db.table('webtable.drawings');
  for (const family of ['html', 'png'])
    await table.delete('test.site:http/', { family, qualifier: '', timestamp: day(1) });
  expect((await history.damaged().next()).value).toMatchObject({ lostBodies: [day(1)], lostScreenshots: [day(1)] });
  await expect(textOf(history)).rejects.toThrow(/drawn page .* is lost/);
  await expect(pictureOf(history)).rejects.toThrow(/screenshot .* is lost/);
  expect(await history.record(draws('b')(day(2)))).toMatchObject({ outcome: 'unchanged', restored: true });
  expect((await history.damaged().next()).done).toBe(true);
});

test('redating moves drawn pages, screenshots and routes', async () => {
  const history = await newHistory();
  const [url, ahead] = [`${HOME}#/fees`, (Date.now() + 400 * 86_400_000) * 1000];
  await history.record(drawn(response(url, ahead, 'shell'), 'a', 'one'));
  await history.record(drawn(response(url, ahead + 1e6, '', 304), 'b', 'two'));
  await history.redate({ at: day(1) });
  const screenshots = await history.pages.screenshots(url);
  expect(screenshots.map(({ time }) => time)).toEqual([day(1) + 1000, day(1)]);
  expect([await textOf(history, url), String(await history.pages.png(url, screenshots[0]))]).toEqual(['b', 'two']);
});

describe('what a page loaded', () => {
  const data = (n, body, status = 200, type = 'text/markdown') =>
    response('/fees.md', day(n), body, status, { 'content-type': type });
  const loaded = (...given) => ({ ...data(...given), loaded: true });
  const kinds = async (history) => (await history.changes().toArray()).map(({ kind }) => kind).reverse();

  test('is no change and no search hit, until it is crawled as a page', async () => {
    const history = await newHistory();
    const failing = [4, 5, 6].map((n) => loaded(n, '', 500));
    for (const capture of [loaded(0, '', 301), loaded(1, 'ten'), loaded(2, '', 404), loaded(3, 'twenty'), ...failing])
      await history.record(capture);
    await history.reindex();
    expect([await kinds(history), await found(history, 'twenty')]).toEqual([[], []]);
    await history.record(data(7, '', 304));
    await history.record(loaded(8, 'thirty'));
    await history.updateDerived();
    expect([await kinds(history), await found(history, 'thirty')]).toEqual([['new', 'changed'], [`${HOME}fees.md`]]);
  });

  test('never replaces a page with the data that a script is sent at its URL', async () => {
    const history = await newHistory();
    await history.record(data(0, 'page', 200, 'text/html'));
    await history.record(loaded(1, '{}', 200, 'application/json'));
    expect(await textOf(history, `${HOME}fees.md`)).toBe('page');
  });
});

describe('routes', () => {
  const LINKS = '<a href="#/fees">Fees</a><a href="#!/old#top">Old</a><a href="#top">Top</a><a href="#/">Home</a>';
  const targets = async (history, url) => (await history.links.from(url)).map(({ to }) => to.replace(HOME, '/'));

  test('are pages of their own, with links and search hits', async () => {
    const history = await historyOf([draws(LINKS)]);
    await history.record(drawn(response('/#/fees', day(1), 'shell'), `twenty ${LINKS}`));
    await history.updateDerived();
    expect(await targets(history, HOME)).toEqual(['/#/fees', '/#!/old']);
    expect(await targets(history, `${HOME}#/fees`)).toEqual(['/#!/old', '/']);
    expect(await history.links.to(`${HOME}#/fees`).toArray()).toMatchObject([{ from: HOME, text: 'Fees' }]);
    expect(await found(history, 'twenty')).toEqual([`${HOME}#/fees`]);
    expect(await history.pages.resolve('site.test/#/fees?id=heading')).toBe(`${HOME}#/fees`);
    expect((await history.pages.list({ under: 'site.test/#/fees' })).items).toHaveLength(1);
    expect([await history.erase(`${HOME}#/fees`), await history.erase(`${HOME}#/fees`)]).toEqual([true, false]);
  });

  test('mean the page without them where nothing is drawn', async () => {
    const history = await newHistory();
    expect((await history.record(response('/#/fees', day(0), '<a href="/a#/x">a</a>'))).url).toBe(HOME);
    expect(await targets(history, `${HOME}#/x`)).toEqual(['/a']);
    expect(await history.pages.resolve(`${HOME}#/x`)).toBe(HOME);
    expect(await history.pages.versions(`${HOME}#/x`).toArray()).toHaveLength(1);
    expect(await history.pages.exact.version(`${HOME}#/x`)).toBeUndefined();
  });

  test.each([
    ['a heading', '<h1 id="top"><a href="#/?id=top">Top</a></h1>', '/#/item'],
    ['a page', '<h1 id="top">Top</h1>', '/#/item?id=3'],
  ])('may have an id that names %s', async (_, html, target) => {
    expect(await targets(await historyOf([draws(`${html}<a href="#/item?id=3">x</a>`)]), HOME)).toEqual([target]);
  });
});
