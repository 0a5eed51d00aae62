// A very long line is shown in pieces. Cut apart, its two sides would fall out of step after the first edit.
import { appendEdit, diffWords, type Edit, pairLines } from '@webtable/content/diff';
import { limits } from '../limits.ts';
import { shortLines } from '../page/lines.ts';

const isLong = (line: string): boolean => line.length > limits.lineChars;

/** A line and its rewording, cut at the same places: after a sentence where there is one. */
function* alignedPieces(before: string, after: string): Generator<[before: string, after: string]> {
  let [old, now] = ['', ''];
  for (const { kind, items } of diffWords(before, after))
    for (const item of shortLines(items)) {
      const length = Math.max(old.length, now.length);
      const isGoodPlace = length > limits.lineChars / 2 && kind === 'same' && /(?:[.!?] |。)$/.test(now.slice(-2));
      if (isGoodPlace || length + item.length > limits.lineChars) {
        yield [old, now];
        [old, now] = ['', ''];
      }
      if (kind !== 'added') old += item;
      if (kind !== 'removed') now += item;
    }
  yield [old, now];
}

/** The same edits, with no line longer than the limit. What is untouched of an edited line is in pieces that are the same. */
export function inPieces(edits: readonly Edit[]): Edit[] {
  const pieces: Edit[] = [];
  const add = (kind: Edit['kind'], lines: readonly string[]): void => appendEdit(pieces, kind, shortLines(lines));
  const replace = (removed: readonly string[], added: readonly string[]): void => {
    if (removed.length === 0 || added.length === 0 || ![...removed, ...added].some(isLong)) {
      add('removed', removed);
      add('added', added);
      return;
    }
    for (const [old, now] of alignedPieces(removed.join('\n'), added.join('\n'))) {
      const [before = [], after = []] = [old, now].map((text) => text.split('\n').filter(Boolean));
      if (old !== now) add('removed', before);
      add(old === now ? 'same' : 'added', after);
    }
  };
  for (const [index, { kind, items }] of edits.entries()) {
    const next = edits[index + 1];
    if (kind === 'removed' && next?.kind === 'added') {
      const parts = [...items, ...next.items].some(isLong)
        ? pairLines(items, next.items)
        : [{ removed: items, added: next.items }];
      for (const { removed, added } of parts) replace(removed, added);
    } else if (kind !== 'added' || edits[index - 1]?.kind !== 'removed') add(kind, items);
  }
  return pieces;
}
