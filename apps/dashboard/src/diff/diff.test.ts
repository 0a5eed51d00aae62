import { diffSequences } from '@webtable/content/diff';
import { load } from 'cheerio/slim';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../limits.ts';
import { day, HOME, newDashboard, response } from '../testing/dashboards.ts';
import { recordExample } from '../testing/example.ts';
import { readable } from './passages.tsx';
import { diffRows } from './rows.ts';
import { markWords } from './word-diff.tsx';

const line = fc.array(fc.constantFrom('a', 'b', 'c', 'd,', '語'), { maxLength: 5 }).map((words) => words.join(' '));
const lines = fc.array(line, { maxLength: 25 });

test('the rows of a diff hold both sides in order, and number them across gaps', () => {
  fc.assert(
    fc.property(lines, lines, fc.constantFrom(0, 2, Infinity), (a, b, context) => {
      const rows = diffRows(diffSequences(a, b), context);
      let [i, j] = [0, 0];
      for (const row of rows) {
        const skipped = row.lines ?? 0;
        expect(a.slice(i, i + skipped)).toEqual(b.slice(j, j + skipped));
        [i, j] = [i + skipped, j + skipped];
        if (row.before !== undefined) expect([row.before, row.beforeLine]).toEqual([a[i++], i]);
        if (row.after !== undefined) expect([row.after, row.afterLine]).toEqual([b[j++], j]);
      }
      expect(a.slice(i)).toEqual(rows.length > 0 ? [] : b);
      expect(b.slice(j)).toEqual(rows.length > 0 ? [] : a);
    }),
    { seed: 1 },
  );
});

test('the parts of a reworded line spell both of its sides', () => {
  fc.assert(
    fc.property(line, line, (a, b) => {
      const parts = markWords(`same start ${a}`, `same start ${b}`);
      const side = (without: string) => parts.flatMap(({ kind, text }) => (kind === without ? [] : text)).join('');
      expect([side('added'), side('removed')]).toEqual([`same start ${a}`, `same start ${b}`]);
    }),
    { seed: 1 },
  );
});

test('a reworded paragraph is paired with its rewording, past one that is new', () => {
  const rows = diffRows(diffSequences(['we keep it for a year'], ['something else', 'we keep it for five years']), 0);
  expect(rows.map(({ kind }) => kind)).toEqual(['added', 'changed']);
});

test('links are compared by their targets and texts', async () => {
  const { history, json } = await newDashboard();
  await recordExample(history);
  expect((await json('/api/diff?url=site.test&mode=links&from=2024-01-01&to=2024-01-10')).items).toEqual([
    { kind: 'changed', role: 'link', url: 'http://site.test/terms', before: 'Terms', after: 'Our terms' },
    { kind: 'added', role: 'link', url: 'http://site.test/moved', after: 'Moved' },
  ]);
});

test('a long minified page that was wholly rewritten comes a screenful at a time', async () => {
  const { history, json } = await newDashboard();
  const body = (word: string) => Array.from({ length: 2000 }, (_, n) => `<p>${word}${n}</p>`).join('');
  await history.record(response('/', day(1), body('old')));
  await history.record(response('/', day(2), body('new')));
  const first = await json('/api/diff?url=site.test&mode=source');
  expect(first).toMatchObject({ removed: 2000, added: 2000, items: { length: limits.screenLines } });
  const rest = await json(`/api/diff?url=site.test&mode=source&cursor=${first.cursor}`);
  expect(rest.items.at(-1)).toMatchObject({ before: '<p>old1999</p>', after: '<p>new1999</p>' });
  expect(rest.cursor).toBeUndefined();
});

test.each([{ ignore: ['aside'] }, { only: ['main'] }])(
  'under %j, neither the links of other parts nor tokens are in the diff of links',
  async (rules) => {
    const { history, json } = await newDashboard();
    await history.sites.save([{ seed: HOME, areas: [{ prefix: 'test.site:' }], rules, settings: {}, addedAt: 0 }]);
    const body = (n: number) =>
      `<main><a href="/terms">Terms ${n}</a><a href="/out?token=${n}">Out</a></main>
      <aside><a href="/ad${n}">Buy</a><a href="/terms">Offer ${n}</a><img src="/ad${n}.png"></aside>`;
    for (const n of [1, 2]) await history.record(response('/', day(n), body(n)));
    expect((await json('/api/diff?url=site.test&mode=links')).items).toEqual([
      { kind: 'changed', role: 'link', url: `${HOME}terms`, before: 'Terms 1', after: 'Terms 2' },
    ]);
  },
);

async function diffOf(before: string, after: string, query = '') {
  const { history, html } = await newDashboard();
  await history.record(response('/', day(1), before));
  await history.record(response('/', day(2), after));
  await history.updateDerived();
  return load(await html(`/diff?url=site.test${query}`));
}

test('a value that moves to another column of a table is shown in both', async () => {
  const table = (cells: string) => `<table><tr><th>Data<th>Kept<th>Sold<tr><td>Location${cells}</table>`;
  const $ = await diffOf(table('<td>X<td>'), table('<td><td>X'));
  const cells = $('.table-row.changed > div > span').toArray();
  expect(cells.map((cell) => [$(cell).find('del').text(), $(cell).find('ins').text()])).toEqual([
    ['', ''],
    ['X', ''],
    ['', 'X'],
  ]);
});

test('a single line with bars is no table', async () => {
  expect((await diffOf('<p>Home | News', '<p>Home | Shop'))('.table-row')).toHaveLength(0);
});

test.each(['inline', 'split'])('%s, each changed line leads to a rule that would ignore it', async (layout) => {
  const $ = await diffOf('<p>Built on Monday<p>Kept<p>Gone', '<p>Built on Friday<p>Kept', `&layout=${layout}`);
  const links = $('.ignore').toArray();
  const versions = { url: HOME, from: '2024-01-01T12:00:00.000Z', to: '2024-01-02T12:00:00.000Z' };
  expect(links.map((link) => Object.fromEntries(new URL(link.attribs.href, HOME).searchParams))).toEqual([
    { ...versions, text: 'Built on Friday', old: 'Built on Monday' },
    { ...versions, old: 'Gone' },
  ]);
});

test.each([
  ['Fees are 5 percent', /its text is that of site.test\/new.*Fees are 35 percent/s],
  ['Fees are 3 percent', /It has moved to http:\/\/site.test\/new, and its text is the same/],
  [undefined, /which was not stored at that time/],
])('a page that moved to one that says "%s" is compared with it', async (text, expected) => {
  const { history, html } = await newDashboard();
  await history.record(response('old', day(1), 'Fees are 3 percent'));
  await history.record(response('old', day(2), '', 301, { location: '/new' }));
  if (text) await history.record(response('new', day(2) + 1, text));
  await history.updateDerived();
  const link = load(await html('/changes?kind=moved'))('a:contains(Compare)').attr('href') as string;
  expect(load(await html(link))('main').text()).toMatch(expected);
});

test.each([
  ['Location | [+| ]X | [-| 1][+2] years', 'Location | [-X] | [+X] | [-1][+2] years'],
  ['We [-never][+may] sell data to [-anyone][+partners].', 'We [-never][+may] sell data to [-anyone][+partners].'],
  ['[+A new item]\nWe [-never][+may] sell.', '[+A new item]\nWe [-never][+may] sell.'],
  [
    'We [-collect names][+keep records] and [-delete them][+share those].',
    'We [-collect names and delete them][+keep records and share those].',
  ],
])('the excerpt "%s" is shown as "%s"', (given, shown) => {
  const marks = { removed: '-', added: '+' };
  const runs = (given.match(/\[.*?\]|[^[]+/g) ?? []).map((run) =>
    run[0] === '['
      ? { kind: run[1] === '-' ? 'removed' : 'added', text: run.slice(2, -1) }
      : { kind: 'same', text: run },
  );
  expect(
    readable(runs)
      .map(({ kind, text }) => (marks[kind] ? `[${marks[kind]}${text}]` : text))
      .join(''),
  ).toBe(shown);
});

test('a major change gives its reason, and its own passages before the menu that comes first on the page', async () => {
  const page = (menu: string, word: string) =>
    `<nav><a href="/">${menu}</a></nav><main><p>We ${word} sell data.</p></main>`;
  const $ = await diffOf(page('Home', 'never'), page('Start', 'may'));
  expect($('.weighing').text()).toMatch(/^major The .*text changed.*only the menu$/);
  expect(
    $('ins')
      .toArray()
      .map((each) => $(each).text()),
  ).toEqual(['may', 'Start', 'may']);
});

test("a page's replaced image is shown as it was and as it is", async () => {
  const { history, html, app } = await newDashboard();
  for (const n of [1, 2]) {
    await history.record(response('/', day(n), '<p>Our chart <img src="/chart.png">'));
    await history.record(response('chart.png', day(n) + 5e6, `picture ${n}`, 200, { 'content-type': 'image/png' }));
    await history.updateDerived();
  }
  const link = load(await html('/changes'))('.fold a:contains(Compare)').attr('href') as string;
  const images = load(await html(link))('main img').toArray();
  const bodies = images.map(async ({ attribs }) => (await app.request(attribs.src)).text());
  expect(await Promise.all(bodies)).toEqual(['picture 1', 'picture 2']);
});

const textsOf = ($, selector: string): string[] =>
  $(selector)
    .toArray()
    .map((each) => $(each).text());

test('an edited paragraph keeps its word marks after new list items', async () => {
  const items = [...'abcdefgh'].map((letter) => `<li>Item ${letter}`).join('');
  const $ = await diffOf('<p>We keep your data for one year.', `<ul>${items}</ul><p>We keep your data for ten years.`);
  expect([textsOf($, '.diff del'), textsOf($, '.changed ins')]).toEqual([['one year'], ['ten years']]);
});

test('one clause added among 250 marks that clause and the numbers of all the later ones', async () => {
  const clauses = Array.from({ length: 250 }, (_, n) => `The customer shall meet obligation ${n} in full.`);
  const page = (texts: string[]) => texts.map((text, n) => `<p>${n + 1}. ${text}`).join('');
  const $ = await diffOf(page(clauses), page(['Disputes go to arbitration.', ...clauses]));
  const numbers = clauses.map((_, n) => String(n + 1));
  expect(textsOf($, '.diff del')).toEqual(numbers);
  expect(textsOf($, '.diff ins')).toEqual(['1. Disputes go to arbitration.', ...numbers.map((n) => String(+n + 1))]);
});

test.each(['text', 'source'])('in the %s of a very long paragraph, only the edits are marked', async (mode) => {
  const sentences = Array.from({ length: 900 }, (_, n) => `Rule ${n} binds every customer of ours.`);
  const added = `Note ${'well '.repeat(60)}this.`;
  const edited = sentences.with(700, 'Rule 700 binds no customer of ours.').toSpliced(2, 0, added);
  const $ = await diffOf(`<p>${sentences.join(' ')}`, `<p>${edited.join(' ')}`, `&mode=${mode}`);
  expect([textsOf($, '.diff del'), textsOf($, '.diff ins').map((text) => text.trim())]).toEqual([
    ['every'],
    [added, 'no'],
  ]);
  expect([textsOf($, '.tally'), $('.diff-gap').length > 0]).toEqual([['+1', '−1'], true]);
});

test('two lines of prose with bars are no table', async () => {
  const $ = await diffOf('<p>Home | News<p>Use a | b here', '<p>Home | Shop<p>Use a | b here');
  expect([$('.table-row').length, textsOf($, '.diff ins')]).toEqual([0, ['Shop']]);
});

test('a major passage leads to the same rule as its line', async () => {
  const page = (menu: string, word: string) =>
    `<nav><a href="/">${menu}</a></nav><main><p>${'Some words. '.repeat(20)}We ${word} sell data.</p></main>`;
  const $ = await diffOf(page('Home', 'never'), page('Start', 'may'));
  expect($('.weighing .ignore').attr('href')).toContain('/rules/ignore');
  expect($('.weighing .ignore').attr('href')).toBe($('.diff .ignore').last().attr('href'));
});

async function restlessPage(body: (visit: number, fee: number) => string) {
  const made = await newDashboard();
  for (let n = 1; n <= 150; n++) await made.history.record(response('/', day(n), body(n, Math.floor(n / 20))));
  await made.history.updateDerived();
  return async (query = '') => load(await made.html(`/diff?url=site.test${query}`));
}

test('where the bytes differ at every visit, every change can be reached', async () => {
  const open = await restlessPage((visit, fee) => `<!-- ${visit} --><p>The fee is ${fee} pounds`);
  const $ = await open();
  expect([textsOf($, '.diff ins'), $('.from [label="Changes (8)"] option').length]).toEqual([['7'], 8]);
  const offer = (await open('&from=2024-02-01&to=2024-02-02'))('.empty p a').attr('href') as string;
  expect(textsOf(await open(offer.replace(/^[^&]*/, '')), '.diff ins')).toEqual(['1']);
});

test('among many minor changes, the major ones are listed first', async () => {
  const open = await restlessPage((visit, fee) => `<p>The fee is ${fee} pounds</p><footer>Build ${visit}</footer>`);
  const $ = await open();
  expect($('.from optgroup').first().attr('label')).toMatch(/^Major changes \([78]\)/);
  expect($('.from option')).toHaveLength(150);
});

test('a diff says when it runs backwards, or past the as-of time', async () => {
  const notice = async (query: string) => (await diffOf('one', 'two', query))('.notice').text();
  expect(await notice('&from=2024-01-02&to=2024-01-01')).toContain('runs backwards');
  expect(await notice('&to=2024-01-02&at=2024-01-01')).toContain('past the as-of time');
  expect(await notice('&from=2024-01-01&to=2024-01-02')).toBe('');
});
