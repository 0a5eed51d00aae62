import { limits } from '../limits.ts';
import { appendEdit, diffSequences, type Edit, splitWords } from './sequences.ts';

/** In words and the spaces between them. */
const PHRASE = 8;

type Compare = (before: string[], after: string[]) => Edit[];

/** Takes what is the same from a diff of keys, one for each item, and has `compare` look closer at the rest. */
function refine(coarse: readonly Edit[], a: readonly string[], b: readonly string[], compare: Compare): Edit[] {
  const edits: Edit[] = [];
  let [i, j, startI, startJ] = [0, 0, 0, 0];
  for (const { kind, items } of [...coarse, { kind: 'same', items: [] }]) {
    if (kind === 'same') {
      for (const edit of compare(a.slice(startI, i), b.slice(startJ, j))) appendEdit(edits, edit.kind, edit.items);
      appendEdit(edits, kind, a.slice(i, i + items.length));
    }
    if (kind !== 'added') i += items.length;
    if (kind !== 'removed') j += items.length;
    if (kind === 'same') [startI, startJ] = [i, j];
  }
  return edits;
}

/** Words that only went or only came are put as late as they can be: "One. [Two. ]Three", and not "One[. Two]. Three". */
function asLateAsPossible(edits: readonly Edit[]): Edit[] {
  const moved: Edit[] = [];
  for (let index = 0; index < edits.length; index++) {
    const [{ kind, items }, next] = [edits[index] as Edit, edits[index + 1]];
    if (kind === 'same' || next?.kind !== 'same' || (moved.at(-1)?.kind ?? 'same') !== 'same') {
      appendEdit(moved, kind, items);
      continue;
    }
    const both = [...items, ...next.items];
    let steps = 0;
    while (steps < next.items.length && both[steps] === next.items[steps]) steps++;
    appendEdit(moved, 'same', both.slice(0, steps));
    appendEdit(moved, kind, both.slice(steps, steps + items.length));
    appendEdit(moved, 'same', both.slice(steps + items.length));
    index++;
  }
  return moved;
}

/** Phrases are matched first, since a single word that both texts have once may well be in unrelated places. */
function byPhrases(before: string, after: string): Edit[] {
  const [a, b] = [splitWords(before), splitWords(after)];
  const phrases = (text: string, words: readonly string[]): string[] => {
    const starts = [0];
    for (const word of words) starts.push((starts.at(-1) as number) + word.length);
    // Led by its first word's length, so that equal phrases start with equal words.
    return words.map((word, index) => `${word.length} ${text.slice(starts[index], starts[index + PHRASE])}`);
  };
  return asLateAsPossible(refine(diffSequences(phrases(before, a), phrases(after, b)), a, b, diffSequences));
}

const fits = (before: string, after: string): boolean => before.length + after.length <= limits.wordDiffChars;

/**
 * The words that went and came between two texts. Very long texts are compared by sentences first, and an item may then
 * be a whole sentence. The work is bounded by their length, never by the clock, so the result is always the same.
 */
export function diffWords(before: string, after: string): Edit[] {
  if (fits(before, after)) return byPhrases(before, after);
  const [a = [], b = []] = [before, after].map((text) => text.split(/(?<=[.!?;] |[。\n])/).filter(Boolean));
  return refine(diffSequences(a, b), a, b, (removed, added) => {
    const [old, now] = [removed.join(''), added.join('')];
    if (fits(old, now)) return byPhrases(old, now);
    const isOneSentence = removed.length === 1 && added.length === 1;
    return isOneSentence ? diffSequences(splitWords(old), splitWords(now)) : diffSequences(removed, added);
  });
}
