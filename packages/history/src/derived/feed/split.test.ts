import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../../limits.ts';
import { editedPage, splitByEdit } from './split.ts';

/** An edit is its digest, and a minor one has its reason after a colon. The major ones are given first. */
function split(pages: string[][]) {
  const edited = pages.map((names, index) => {
    const edits = names.slice(0, limits.editsKept).map((name) => {
      const [digest, reason] = name.split(':');
      return { part: 'text', passage: [], digest, weight: reason ? 'minor' : 'major', reason: reason ?? 'text' };
    });
    const difference = { ...edits[0], digest: `${names}`, passages: [], more: names.length, edits };
    return editedPage([index, `page ${index}`, 'version'], difference);
  });
  return [...splitByEdit(edited)];
}

const summary = (pages: string[][]) =>
  split(pages)
    .map(({ weight, reason, members, varies }) => `${weight} ${reason} ${members.length}${varies ? ' varies' : ''}`)
    .sort();

const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));

test('a clock, a footer edit and a rewording are three entries', () => {
  const pages = times(40, (n) => [...(n === 7 ? ['reworded'] : []), `t${n}:clock`, ...(n < 39 ? ['year:footer'] : [])]);
  expect(summary(pages)).toEqual(['major text 1', 'minor clock 40 varies', 'minor footer 39']);
});

test('an edit on most pages is told apart from others with its reason', () => {
  expect(summary(times(6, (n) => ['year:footer', ...(n < 4 ? [`t${n}:footer`] : [])]))).toEqual([
    'minor footer 4 varies',
    'minor footer 6',
  ]);
});

test('minor edits that happen to be equal on a few pages make no more entries', () => {
  expect(summary(times(12, (n) => [`t${n % 4}:clock`]))).toEqual(['minor clock 12 varies']);
});

test('a page that is rewritten is one entry, and so are two copies of it', () => {
  const rewritten = times(200, (n) => `e${n}`);
  expect(summary([rewritten])).toEqual(['major text 1']);
  expect(summary([rewritten, rewritten])).toEqual(['major text 2']);
  expect(summary([[...rewritten.slice(0, 30), 'a:menu'], rewritten.slice(0, 30)])).toContain('major text 2');
});

test('pages that differ only past the edits that are kept are not taken for the same', () => {
  const common = times(limits.editsKept, (n) => `e${n}`);
  expect(summary(times(2, (n) => [...common, `own${n}`]))).toEqual(['major text 1', 'major text 1']);
});

test("a shared major edit is one entry, and the page's own entry leaves it out", () => {
  const entries = split([['notice', 'price', 'x:menu'], ['notice'], ['notice']]);
  expect(entries.map(({ edits, members }) => [edits, members.length])).toEqual([
    [['price'], 1],
    [['notice'], 3],
  ]);
});

test('each page is in a major entry just if it has a major edit, and in only a few', () => {
  const major = fc.subarray(times(12, (n) => `e${n}`));
  const page = fc
    .tuple(major, fc.subarray(['a:menu', 'b:menu', 'c:footer'], { minLength: 1 }))
    .map((two) => two.flat());
  fc.assert(
    fc.property(fc.array(page, { maxLength: 12 }), (pages) => {
      const entries = split(pages);
      for (const [index, names] of pages.entries()) {
        const own = entries.filter(({ members }) => members.some(([time]) => time === index));
        const major = own.filter(({ weight }) => weight === 'major').length;
        expect([own.length > 0, major > 0]).toEqual([true, !names[0].includes(':')]);
        expect(major).toBeLessThanOrEqual(limits.feedSharedEdits + 1);
        expect(entries.filter(({ leads, members }) => leads && members[0][0] === index).length).toBeLessThan(2);
      }
    }),
    { seed: 1 },
  );
});
