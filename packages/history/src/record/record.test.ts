import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellsOf, day, drawn, failure, HOME, newHistory, response } from '../testing/histories.ts';

const kinds = async (history) => (await history.changes().toArray()).map(({ kind }) => kind).reverse();
const hosts = async (history) => {
  const found = [];
  for await (const host of history.hosts()) found.push(host);
  return found;
};

async function recordAll(history, captures) {
  const outcomes = [];
  for (const capture of captures) outcomes.push((await history.record(capture)).outcome);
  return outcomes;
}

describe('a page over time', () => {
  const ok = (body) => (time) => response('/', time, body);
  const status = (code, headers) => (time) => response('/', time, '', code, headers);
  const moved = (location) => status(301, { location });
  const fails = (error) => (time) => failure('/', time, error);
  const image = (body) => (time) => response('/', time, body, 200, { 'content-type': 'image/png' });

  test.each([
    ['the same bytes are one version', [ok('a'), ok('a')], 'new unchanged', 'new', 1],
    ['other text is a change', [ok('a'), ok('b'), ok('a')], 'new changed changed', 'new changed changed', 3],
    [
      'other markup is a version and no change',
      [ok('a b'), ok('<b>a</b>  b<script>1</script>')],
      'new unchanged',
      'new',
      2,
    ],
    [
      'another link target is a change',
      [ok('<a href=/x>a</a>'), ok('<a href=/y>a</a>')],
      'new changed',
      'new changed',
      2,
    ],
    ['another image is a change', [ok('<img src=x>'), ok('<img src=y>')], 'new changed', 'new changed', 2],
    ['a 304 is a visit', [ok('a'), status(304)], 'new unchanged', 'new', 1],
    ['a 304 of nothing fails', [status(304)], 'failed', '', 0],
    [
      'it goes once and comes back',
      [ok('a'), status(404), status(410), ok('a')],
      'new gone unchanged changed',
      'new gone back',
      4,
    ],
    ['it is new when it first has content', [status(404), ok('a')], 'new new', 'new', 2],
    [
      'it moves when its target does',
      [ok('a'), moved('/x'), status(302, { location: '/x' }), moved('/y'), ok('a')],
      'new changed unchanged changed changed',
      'new moved moved back',
      5,
    ],
    [
      'failures are no version',
      [ok('a'), status(500), fails('timeout'), ok('a')],
      'new failed failed unchanged',
      'new',
      1,
    ],
    ['part of a body is a failure', [ok('a'), status(206)], 'new failed', 'new', 1],
    [
      'three failures make it unreachable, once',
      [ok('a'), status(500), status(500), fails('timeout'), status(500), ok('a')],
      'new failed failed failed failed changed',
      'new unreachable back',
      1,
    ],
    [
      'three refusals make it blocked',
      [ok('a'), status(403), status(403), fails('robots')],
      'new failed failed failed',
      'new blocked',
      1,
    ],
    ['an image has versions and no changes', [image('a'), image('b'), status(404)], 'new unchanged gone', '', 3],
  ])('%s', async (_, steps, outcomes, changes, versions) => {
    const history = await newHistory();
    const captures = steps.map((step, index) => step(day(index)));
    expect((await recordAll(history, captures)).join(' ')).toBe(outcomes);
    expect((await kinds(history)).join(' ')).toBe(changes);
    expect(await history.pages.versions(HOME).toArray()).toHaveLength(versions);
    expect(await history.pages.visits(HOME).toArray()).toHaveLength(steps.length);
  });
});

test('a removed link is a version of its anchor, unlike a link without text', async () => {
  const history = await newHistory();
  await recordAll(
    history,
    ['<a href=/x>One</a><a href=/x#b>Two</a>', '<a href=/x></a>', 'none'].map((body, n) => response('/', day(n), body)),
  );
  const at = async (n) =>
    (await history.links.to(`${HOME}x`, { at: day(n) }).toArray()).map(({ from, texts }) => [from, texts]);
  expect([await at(-1), await at(0), await at(1), await at(2)]).toEqual([
    [],
    [[HOME, ['One', 'Two']]],
    [[HOME, []]],
    [],
  ]);
});

test('a page that is gone takes its links with it, and those of its error page do not count', async () => {
  const history = await newHistory();
  await recordAll(history, [response('/', day(0), '<a href=/x>x</a>'), response('/', day(1), '<a href=/x>x</a>', 404)]);
  expect(await history.links.to(`${HOME}x`).toArray()).toEqual([]);
  expect(await history.links.from(HOME, day(0))).toMatchObject([{ to: `${HOME}x`, text: 'x' }]);
});

test('two different captures of one instant are both kept, and neither twice', async () => {
  const history = await newHistory();
  const [a, b] = [response('/', day(0), 'a'), response('/', day(0), 'b')];
  await Promise.all([a, b, a, b].map((capture) => history.record(capture)));
  expect((await history.pages.versions(HOME).toArray()).map(({ time }) => time - day(0))).toEqual([1000, 0]);
});

test('cookies are not stored, and validators outlive a 304 that omits them', async () => {
  const history = await newHistory();
  await recordAll(history, [
    response('/', day(0), 'a', 200, { etag: '"1"', 'set-cookie': 'id=secret' }),
    response('/', day(1), '', 304),
  ]);
  expect(JSON.stringify(await cellsOf(history))).not.toContain('secret');
  expect((await history.pages.summary(HOME)).headers).toEqual([['etag', '"1"']]);
});

test('versions are compared under the rules of today, even if one was stored before them', async () => {
  const history = await newHistory();
  const page = (n, text) => response('/', day(n), `<p>${text}</p><p id=clock>${n}</p>`);
  await history.record(page(0, 'same'));
  await history.sites.save([
    { seed: HOME, areas: [{ prefix: 'test.site:http/' }], rules: { ignore: ['#clock'] }, settings: {}, addedAt: 0 },
  ]);
  expect(await recordAll(history, [page(1, 'same'), page(2, 'other')])).toEqual(['unchanged', 'changed']);
  expect((await history.diff(HOME)).edits).toEqual([
    { kind: 'removed', items: ['same'] },
    { kind: 'added', items: ['other'] },
  ]);
});

const CAPTURES = [
  (time) => response('/', time, '<a href=/x>one</a>'),
  (time) => response('/', time, '<a href=/x>one</a> '),
  (time) => response('/', time, '<title>T</title><a href=/x>two</a><a href=/y>y</a>'),
  (time) => response('/', time, 'no links'),
  (time) => response('/', time, 'no links', 404),
  (time) => response('/', time, '', 410),
  (time) => response('/', time, '', 301, { location: '/x' }),
  (time) => response('/', time, 'png', 200, { 'content-type': 'image/png' }),
  (time) => response('/', time, '', 403),
  (time) => failure('/', time),
  (time) => failure('/', time),
];
// A visit that draws nothing keeps the drawing before it if the served page is the same, so order would matter for that.
const DRAWINGS = [
  (time) => drawn(response('/', time, 'shell'), '<a href=#/x>one</a>'),
  (time) => drawn(response('/', time, 'shell'), '<a href=#/x>one</a> '),
  (time) => drawn(response('/', time, 'shell '), '<a href=#/x>one</a>'),
  (time) => drawn(response('/', time, 'shell'), '<a href=/y>two</a>'),
  (time) => response('/', time, 'plain'),
  (time) => response('/', time, 'plain '),
  (time) => response('/', time, '', 404),
  (time) => failure('/', time),
];
const storiesOf = (captures) =>
  fc
    .array(fc.constantFrom(...captures), { minLength: 2, maxLength: 9 })
    .map((steps) => steps.map((step, n) => step(day(n))));
const STORIES = [
  ['captures', storiesOf(CAPTURES)],
  ['drawings', storiesOf(DRAWINGS)],
];

test.each(STORIES)('any order and repetition of %s stores the same cells', async (_, stories) => {
  const shuffled = stories.chain((story) =>
    fc.tuple(fc.constant(story), fc.shuffledSubarray([...story, ...story], { minLength: story.length * 2 })),
  );
  const [inOrder, mixed] = [await newHistory(), await newHistory()];
  const property = fc.asyncProperty(shuffled, async ([story, order]) => {
    await Promise.all([inOrder.erase(HOME), mixed.erase(HOME)]);
    await recordAll(inOrder, story);
    await recordAll(mixed, order);
    expect(await cellsOf(mixed)).toEqual(await cellsOf(inOrder));
    expect(await hosts(mixed)).toEqual(await hosts(inOrder));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each(STORIES)('erasing a page of %s leaves the history as if it had never been fetched', async (_, stories) => {
  const history = await newHistory();
  await history.record(response('http://other.test/', day(0), `<a href="${HOME}">home</a>`));
  const before = [await cellsOf(history), await hosts(history)];
  const property = fc.asyncProperty(stories, async (story) => {
    await recordAll(history, story);
    expect(await history.erase(HOME)).toBe(true);
    expect([await cellsOf(history), await hosts(history)]).toEqual(before);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test('a 206 with the whole file is the same version as a 200 with it', async () => {
  const history = await newHistory();
  const first = await history.record(response('/', day(1), 'ferry', 206, { 'content-range': 'bytes 0-4/5' }));
  const second = await history.record(response('/', day(2), 'ferry'));
  expect([first.outcome, second.outcome]).toEqual(['new', 'unchanged']);
  expect(await history.pages.versions(HOME).toArray()).toMatchObject([{ time: day(1), status: 200, size: 5 }]);
});
