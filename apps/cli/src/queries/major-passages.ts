// A diff's hunks must stay in order for `patch` and its like. So the passages that made a change major are put in the
// lines before the diff, which those programs pass over, and each hunk in JSON has its weight.
import type { Weighed } from '@webtable/content';
import type { Hunk, Passage } from '@webtable/content/diff';
import type { Difference } from '@webtable/history';

const MARKS = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] } as const;

/** As `git diff --word-diff` writes it. */
const marked = (passage: Passage): string =>
  passage.map(({ kind, text }) => MARKS[kind][0] + text.replaceAll('\n', ' ') + MARKS[kind][1]).join('');

/** There are none unless the change has minor edits too, among which the major ones could be missed. */
export function majorPassages({ edits = [] }: Difference): string[] {
  const major = edits.filter(({ weight }) => weight === 'major');
  if (major.length === 0 || major.length === edits.length) return [];
  return [
    '# What made this change major:',
    ...major.map(({ passage }) => `#   ${marked(passage)}`),
    '# The whole change, with its minor edits:',
  ];
}

/** Whether a hunk has the start of each side of a passage. A long passage is stored cut short, with an ellipsis. */
function holds({ edits }: Hunk, passage: Passage): boolean {
  return (['removed', 'added'] as const).every((side) => {
    const index = passage.findIndex(({ kind }) => kind === side);
    const [start = ''] = passage[index]?.text.trim().split(/[\n…]/, 1) ?? [];
    return index < 0 || edits.some(({ kind, items }) => kind === side && items.some((line) => line.includes(start)));
  });
}

/** That of its weightiest edit or, if none of those that are stored is in it, that of the whole change. */
export function weightOfHunk(hunk: Hunk, difference: Difference): Partial<Weighed> {
  const { weight, reason } = difference.edits?.find(({ passage }) => holds(hunk, passage)) ?? difference;
  return { weight, reason };
}
