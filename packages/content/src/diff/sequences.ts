import { diffArrays } from 'diff';
import { limits } from '../limits.ts';

/** A stretch that two sequences share, or that only one has. */
export interface Edit {
  readonly kind: 'same' | 'removed' | 'added';
  readonly items: string[];
}

/** How often a stretch between anchors is searched for anchors of its own. */
const ANCHOR_ROUNDS = 4;

type Emit = (kind: Edit['kind'], items: readonly string[]) => void;

/** The longest run of items that each side has once and both have in the same order, as pairs of places. */
function anchors(a: readonly string[], b: readonly string[]): [number, number][] {
  const once = (items: readonly string[]): Map<string, number> => {
    const places = new Map<string, number>();
    for (const [index, item] of items.entries()) places.set(item, places.has(item) ? -1 : index);
    return places;
  };
  interface Step {
    readonly pair: [number, number];
    readonly before: Step | undefined;
  }
  const inB = once(b);
  const ends: Step[] = [];
  for (const [item, i] of once(a)) {
    const j = inB.get(item) ?? -1;
    if (i < 0 || j < 0) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] as Step).pair[1] < j) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair: [i, j], before: ends[low - 1] };
  }
  const run: [number, number][] = [];
  for (let step = ends.at(-1); step; step = step.before) run.push(step.pair);
  return run.reverse();
}

function compareMiddle(a: string[], b: string[], rounds: number, emit: Emit): void {
  const fixed = rounds > 0 && a.length > 0 && b.length > 0 ? anchors(a, b) : [];
  if (fixed.length === 0) {
    const shortest = a.length > 0 && b.length > 0 ? diffArrays(a, b, { maxEditLength: limits.diffEdits }) : undefined;
    for (const { added, removed, value } of shortest ?? [
      { removed: true, added: false, value: a },
      { removed: false, added: true, value: b },
    ]) {
      emit(added ? 'added' : removed ? 'removed' : 'same', value);
    }
    return;
  }
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of [...fixed, [a.length, b.length] as const]) {
    if (nextI > i || nextJ > j) compare(a.slice(i, nextI), b.slice(j, nextJ), rounds - 1, emit);
    emit('same', a.slice(nextI, nextI + 1));
    [i, j] = [nextI + 1, nextJ + 1];
  }
}

function compare(a: readonly string[], b: readonly string[], rounds: number, emit: Emit): void {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  emit('same', a.slice(0, head));
  compareMiddle(a.slice(head, a.length - tail), b.slice(head, b.length - tail), rounds, emit);
  emit('same', a.slice(a.length - tail));
}

/**
 * The edits that turn `a` into `b`, with what is removed before what replaces it. It anchors on items that occur once
 * and bounds the search between them, so its time stays near linear however little the two share.
 */
export function diffSequences(a: readonly string[], b: readonly string[]): Edit[] {
  const edits: Edit[] = [];
  compare(a, b, ANCHOR_ROUNDS, (kind, items) => {
    if (items.length === 0) return;
    const place = kind === 'removed' && edits.at(-1)?.kind === 'added' ? edits.length - 1 : edits.length;
    const open = edits[place - 1];
    if (open?.kind === kind) for (const item of items) open.items.push(item);
    else edits.splice(place, 0, { kind, items: [...items] });
  });
  return edits;
}

/** Words, prices, numbers with their separators, single Chinese or Japanese characters, runs of space and single marks. Joined, they are the text again. */
export function splitWords(text: string): string[] {
  return (
    text.match(
      /\p{Sc}\d{1,20}(?:[.,]\d{1,20}){0,8}|\d{1,20}(?:[.,:]\d{1,20}){1,8}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}]){1,200}|\s+|./gsu,
    ) ?? []
  );
}
