import { limits } from '../limits.ts';
import { diffSequences, type Edit } from './sequences.ts';
import { comparableText, isSameText } from './spacing.ts';

const charsIn = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);

function respaced(before: readonly string[], after: readonly string[]): Edit[] {
  if (isSameText(before, after)) return [{ kind: 'same', items: [...after] }];
  let [i, j] = [0, 0];
  return diffSequences(before.map(comparableText), after.map(comparableText)).map(({ kind, items: { length } }) => {
    if (kind !== 'added') i += length;
    if (kind !== 'removed') j += length;
    return { kind, items: kind === 'removed' ? before.slice(i - length, i) : after.slice(j - length, j) };
  });
}

/**
 * As `diffSequences`, for visible text: lines that were only respaced or rewrapped are the same, and are given as they
 * are in `after`. A replaced stretch too long to compare by words is not searched for such lines.
 */
export function diffLines(before: readonly string[], after: readonly string[]): Edit[] {
  const exact = diffSequences(before, after);
  // Where lines repeat, a rewrapped text can match them in the wrong places.
  if (exact.some(({ kind }) => kind !== 'same') && isSameText(before, after))
    return after.length > 0 ? [{ kind: 'same', items: [...after] }] : [];
  const edits: Edit[] = [];
  for (let index = 0; index < exact.length; index++) {
    const [edit, next] = [exact[index] as Edit, exact[index + 1]];
    const replaced =
      edit.kind === 'removed' &&
      next?.kind === 'added' &&
      charsIn(edit.items) + charsIn(next.items) <= limits.wordDiffChars;
    if (replaced) index++;
    for (const each of replaced ? respaced(edit.items, next.items) : [edit]) {
      const open = edits.at(-1);
      if (open?.kind === each.kind) for (const item of each.items) open.items.push(item);
      else edits.push(each);
    }
  }
  return edits;
}
