import { expect, test } from 'vitest';
import { pdf } from '../../../../content/src/testing/pdfs.ts';
import type { History } from '../../history.ts';
import { limits } from '../../limits.ts';
import { cellsOf, day, HOME, newHistory, response } from '../../testing/histories.ts';
import type { SearchOptions } from './search.ts';

async function historyOf(pages: Record<string, string>) {
  const history = await newHistory();
  for (const [path, body] of Object.entries(pages)) await history.record(response(path, day(1), body));
  await history.updateDerived();
  return history;
}

const found = async (history: History, query: string, options?: SearchOptions) =>
  (await history.search(query, options)).items.map(({ url }) => url.replace(HOME, ''));

test.each([
  ['Café crème', 'CAFE creme', true],
  ['Straße', 'strasse', true],
  ['ΟΔΟΣ', 'οδος', true],
  ['ｆｕｌｌ ﬁle', '"full file"', true],
  ['hy\u00adphen', 'hyphen', true],
  ['It’s here', "it's", true],
  ['call os.path.join now', 'os.path', true],
  ['path to the os', 'os.path', false],
  ['use --force here', '--force', true],
  ['compaction', 'compact', false],
  ['never sell', '“never sell”', true],
  ['sell never', '"never sell', false],
  ['to be or not to be', '"not to be"', true],
  ['one two', 'one -two', false],
  ['one two', 'one -"two one"', true],
  ['分散データベースの修行', 'データベース', true],
  ['ﾃﾞｰﾀ', 'データ', true],
  ['ガラス', 'カラス', false],
  ['東京都', '京', true],
  ['Python入門', 'python 入門', true],
  ['数据模型', '型模', false],
  ['规模。型号', '模型', false],
  ['规模。型号', '模。型', true],
  ['𠮷野家 﨑', '𠮷野', true],
  ['데이터베이스를 만든다', '데이터베이스', true],
  ['ภาษาไทยง่าย', 'ไทย', true],
  ['हिन्दी भाषा', 'हिन्दी', true],
  ['yapılandırma', 'YAPILANDIRMA', true],
  ['YAPILANDIRMA', 'yapılandırma', true],
  ['İSTANBUL', 'istanbul', true],
  ['GROẞE', 'große', true],
  ['Learn C++ now', 'c++', true],
  ['Learn C++ now', 'C#', false],
  ['Learn C++ now', 'C', false],
  ['Learn C now', 'C++', false],
  ['In C/C++17, or F♯.', 'c c++ f#', true],
  ['Ｃ＃の本', 'C#', true],
  ['a+b and n+1 on page#top', '"a b and n 1 on page top"', true],
  ['Notepad++ editor', '"notepad editor" "notepad++ editor"', true],
  ['A notepad', 'notepad++', false],
  ['The .NET runtime', '"the .net runtime" "the net runtime"', true],
  ['ASP.NET Core', '.NET asp.net', true],
  ['A fishing net', '.NET', false],
  ['Wait...net', '.NET', false],
  ['아버지가 방에 들어간다', '가방', false],
  ['아버지가 방에 들어간다', '"아버지가 방에"', true],
  ['아버지가방에', '"아버지 방에"', false],
  ['规模大型', '模。型', false],
  ['数据 模型', '据模', true],
  ['__proto__ constructor', 'constructor', true],
  [`${'a'.repeat(300)} end`, 'a'.repeat(300), true],
])('in %j, a search for %j gives %j', async (text, query, expected) => {
  const { items } = await (await historyOf({ a: `<p>${text}</p>` })).search(query);
  expect(items.map(({ marks }) => marks.length > 0)).toEqual(expected ? [true] : []);
});

test('the title, the words being together, and links each raise a page', async () => {
  const filler = 'and so on '.repeat(5);
  const history = await historyOf({
    plain: `<title>A</title>ferry ${filler} times`,
    together: `<title>A</title>ferry times ${filler}`,
    titled: `<title>Ferry</title>A ${filler} times`,
    linked: `<title>A</title>ferry ${filler} times`,
    'http://other.test/': `<a href="${HOME}linked">ferry</a>`,
  });
  const order = await found(history, 'ferry times', { under: 'site.test' });
  expect([order.length, order.at(-1)]).toEqual([4, 'plain']);
});

test('anchor text counts for its target only while the link and the page are both there', async () => {
  const history = await newHistory();
  await history.record(response('a', day(1), '<a href="b">housekeeping</a>'));
  await history.updateDerived();
  await history.record(response('b', day(2), 'Compaction'));
  await history.updateDerived();
  await history.record(response('b', day(3), '', 404));
  await history.record(response('b', day(4), 'Compaction'));
  await history.updateDerived();
  await history.record(response('a', day(5), 'Nothing'));
  await history.updateDerived();
  const counts = [];
  for (const n of [1, 2, 3, 4, 5]) counts.push((await history.search('housekeeping compaction', { at: day(n) })).total);
  expect(counts).toEqual([0, 1, 0, 1, 0]);
  expect((await history.search('housekeeping', { at: day(4), under: `${HOME}b` })).items).toMatchObject([
    { anchorText: 'housekeeping', snippet: 'Compaction', presence: [] },
  ]);
});

test('a hit says when its phrase appeared and vanished, and "ever" finds it afterwards', async () => {
  const history = await newHistory();
  const texts = ['We care', 'We never sell', 'We never sell it', 'We sell, never mind', 'We never sell', 'We share'];
  for (const [index, text] of texts.entries()) await history.record(response('a', day(index + 1), text));
  await history.updateDerived();
  const presence = [
    { appearedAt: day(2), vanishedAt: day(4) },
    { appearedAt: day(5), vanishedAt: day(6) },
  ];
  const hits = async (options: SearchOptions) => (await history.search('"never sell"', options)).items;
  expect(await hits({})).toEqual([]);
  expect(await hits({ at: day(3) })).toMatchObject([{ snippet: 'We never sell it', presence, ...presence[0] }]);
  expect(await hits({ ever: true })).toMatchObject([{ time: day(5), presence, ...presence[1] }]);
  expect(await hits({ ever: true, at: day(1) })).toEqual([]);
});

test('a snippet marks the words where they are together, however far down a long page', async () => {
  const history = await historyOf({
    a: `<p>A ferry.</p>${'<p>Nothing of note happens here.</p>'.repeat(2000)}<p>${'Much later '.repeat(20)}the Férry left the harbour.</p>`,
  });
  const [{ snippet, marks }] = (await history.search('harbour ferry')).items as [never];
  expect(snippet).toMatch(/^….* the Férry left the harbour\.$/);
  expect((marks as number[][]).map((mark) => (snippet as string).slice(...mark))).toEqual(['Férry', 'harbour']);
});

test('results page without gaps or repeats, and keep to a site', async () => {
  const paths = Array.from({ length: 25 }, (_, index) => `p${index}`);
  const history = await historyOf(Object.fromEntries([...paths, 'http://other.test/'].map((path) => [path, 'same'])));
  const seen = [];
  let cursor: string | undefined;
  do {
    const page = await history.search('same site:site.test', { cursor });
    expect(page.total).toBe(25);
    seen.push(...page.items.map(({ url }) => url.replace(HOME, '')));
    cursor = page.cursor;
  } while (cursor);
  expect(seen.sort()).toEqual(paths.sort());
});

test('"-site:" leaves out a domain or a folder', async () => {
  const history = await historyOf({ a: 'word', 'old/b': 'word', 'http://www.other.test/': 'word' });
  expect(await found(history, 'word -site:site.test')).toEqual(['http://www.other.test/']);
  expect(await found(history, 'word -site:other.test -SITE:"site.test/old/"')).toEqual(['a']);
});

test('a word is marked with its signs if they were asked for', async () => {
  const history = await historyOf({ a: 'Use .NET or C++ in Notepad++.' });
  const [{ snippet, marks }] = (await history.search('.net c++ notepad')).items;
  expect(marks.map((mark) => snippet.slice(...mark))).toEqual(['.NET', 'C++', 'Notepad']);
});

test('a search says when pages wait to be indexed, and never shows an erased one', async () => {
  const history = await historyOf({ a: 'word', b: 'word' });
  expect((await history.search('word')).pending).toBe(false);
  await history.record(response('c', day(2), 'word'));
  await history.erase(`${HOME}a`);
  await history.updateDerived({ index: false });
  expect(await history.search('word')).toMatchObject({ pending: true, items: [{ url: `${HOME}b` }] });
  await history.updateDerived();
  expect(await found(history, 'word')).toEqual(['b', 'c']);
});

test('a search does not go by what an earlier one read of an index that has changed since', async () => {
  const history = await historyOf({ a: 'apple' });
  expect(await found(history, 'apple')).toEqual(['a']);
  await history.record(response('a', day(2), 'pear'));
  await history.updateDerived();
  expect([await found(history, 'apple'), await found(history, 'pear')]).toEqual([[], ['a']]);
});

test('the words of an erased page leave the index', async () => {
  const history = await historyOf({ a: 'secret <a href="b">hushed</a>', b: 'public' });
  const stored = async () => {
    const rows = await (await history.db.table('webtable.search')).scan().toArray();
    const values = rows.flatMap((row) => row.cells().map(({ value }) => value));
    return values.map((value) => (value instanceof Uint8Array ? Buffer.from(value) : JSON.stringify(value))).join();
  };
  expect(await stored()).toMatch(/secret/);
  await history.erase(`${HOME}a`);
  await history.updateDerived();
  expect(await stored()).not.toMatch(/secret|hushed|http\/a/);
  expect(await found(history, 'public')).toEqual(['b']);
});

test('many small crawls leave few segments, and lose nothing', async () => {
  const history = await newHistory();
  for (let n = 0; n < 70; n++) {
    const own = Array.from({ length: 600 }, (_, index) => `n${n}x${index}`).join(' ');
    await history.record(response(`p${n}`, day(n), `shared words ${own}`));
    await history.updateDerived();
  }
  expect((await history.search('"shared words"')).total).toBe(70);
  for (const n of [0, 33, 69]) expect(await found(history, `"n${n}x598 n${n}x599"`)).toEqual([`p${n}`]);
  expect((await cellsOf(history, ['webtable.search'])).length - 70).toBeLessThan(20);
});

test('a page whose versions fill several segments is found at each time', async () => {
  const history = await newHistory();
  const filler = 'a b c d '.repeat(limits.segmentWords / 8);
  for (const n of [1, 2, 3, 4]) await history.record(response('a', day(n), `${filler} edition${n}`));
  await history.updateDerived();
  for (const n of [1, 2, 3, 4])
    expect((await history.search(`edition${n}`, { ever: true })).items).toMatchObject([{ appearedAt: day(n) }]);
});

test.each([
  ['  ', /no word to look for/],
  ['-only', /no word to look for/],
  ['a site:http://', /not an http or https URL/],
  ['a'.repeat(2000), /at most 1000 characters/],
  [Array.from({ length: 70 }, (_, index) => index).join(' '), /at most 64 words/],
])('a search that cannot be run is refused with its reason (%#)', async (query, reason) => {
  await expect((await newHistory()).search(query)).rejects.toThrow(reason);
});

test('a PDF is searched and diffed by its text, and saving it again is no change', async () => {
  const history = await newHistory();
  const files = [
    pdf(['Fares', 'A ticket costs five', 'pounds'], '/Title(Fare table)'),
    pdf(['Fares', 'A ticket costs five', 'pounds'], '/Title(Fare table)/ModDate(D:2024)'),
    pdf(['Fares', 'A ticket costs six', 'pounds'], '/Title(Fare table)'),
  ];
  const outcomes = [];
  for (const [index, file] of files.entries())
    outcomes.push((await history.record(response('fares.pdf', day(index + 1), file))).outcome);
  await history.updateDerived();
  expect(outcomes).toEqual(['new', 'unchanged', 'changed']);
  expect((await history.search('"six pounds"')).items).toMatchObject([{ title: 'Fare table' }]);
  expect((await history.diff(`${HOME}fares.pdf`)).edits.filter(({ kind }) => kind !== 'same')).toEqual([
    { kind: 'removed', items: ['A ticket costs five'] },
    { kind: 'added', items: ['A ticket costs six'] },
  ]);
});
