import { diffArrays } from 'diff';
import { limits } from '../limits.ts';
import { heaviestChain, type Match } from './chain.ts';

/** A stretch that two sequences share, or that only one has. */
export interface Edit {
  readonly kind: 'same' | 'removed' | 'added';
  readonly items: string[];
}

/** How often a stretch between anchors is searched for anchors of its own. */
const ANCHOR_ROUNDS = 4;
/** Anchors are trusted if there is one for this many shared items. */
const ITEMS_PER_ANCHOR = 16;
/** The search for the fewest edits takes their number squared in steps, and may take this many for each item. */
const STEPS_PER_ITEM = 200;

type Emit = (kind: Edit['kind'], items: readonly string[]) => void;

/** Of the items that each side has once, those with the most text that both have in the same order. */
function anchors(a: readonly string[], b: readonly string[]): Match[] {
  const once = (items: readonly string[]): Map<string, number> => {
    const places = new Map<string, number>();
    for (const [index, item] of items.entries()) places.set(item, places.has(item) ? -1 : index);
    return places;
  };
  const inB = once(b);
  const matches: Match[] = [];
  for (const [item, i] of once(a)) {
    const j = inB.get(item) ?? -1;
    if (i >= 0 && j >= 0) matches.push({ i, j, weight: item.length + 1 });
  }
  return heaviestChain(matches, b.length);
}

/** How many items the two have in common, in any order. */
function countShared(a: readonly string[], b: readonly string[]): number {
  const left = new Map<string, number>();
  for (const item of a) left.set(item, (left.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of b) {
    const count = left.get(item);
    if (!count) continue;
    left.set(item, count - 1);
    shared++;
  }
  return shared;
}

/** Emits the fewest edits and returns true, unless it would take too long to find them. */
function emitShortest(a: string[], b: string[], shared: number, emit: Emit): boolean {
  const length = a.length + b.length;
  const maxEditLength = Math.min(limits.diffEdits, Math.ceil(Math.sqrt(STEPS_PER_ITEM * length)));
  const changes = length - 2 * shared <= maxEditLength ? diffArrays(a, b, { maxEditLength }) : undefined;
  for (const { added, removed, value } of changes ?? []) emit(added ? 'added' : removed ? 'removed' : 'same', value);
  return changes !== undefined;
}

function compareMiddle(a: string[], b: string[], rounds: number, emit: Emit): void {
  const shared = a.length > 0 && b.length > 0 ? countShared(a, b) : 0;
  const fixed = rounds > 0 && shared > 0 ? anchors(a, b) : [];
  // A few anchors among many repeated items may be items that moved, and would pull all the others apart.
  const isDoubtful = fixed.length * ITEMS_PER_ANCHOR < shared;
  if (isDoubtful && emitShortest(a, b, shared, emit)) return;
  if (fixed.length === 0) {
    emit('removed', a);
    emit('added', b);
    return;
  }
  let [i, j] = [0, 0];
  for (const next of [...fixed, { i: a.length, j: b.length }]) {
    if (next.i > i || next.j > j) compare(a.slice(i, next.i), b.slice(j, next.j), rounds - 1, emit);
    emit('same', a.slice(next.i, next.i + 1));
    [i, j] = [next.i + 1, next.j + 1];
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

/** Joins it to the last edit of its kind where it can, and keeps what is removed before what replaces it. */
export function appendEdit(edits: Edit[], kind: Edit['kind'], items: readonly string[]): void {
  if (items.length === 0) return;
  const place = kind === 'removed' && edits.at(-1)?.kind === 'added' ? edits.length - 1 : edits.length;
  const open = edits[place - 1];
  if (open?.kind === kind) for (const item of items) open.items.push(item);
  else edits.splice(place, 0, { kind, items: [...items] });
}

/**
 * The edits that turn `a` into `b`, with what is removed before what replaces it. It anchors on items that occur once
 * and bounds the search between them, so its time stays near linear however little the two share.
 */
export function diffSequences(a: readonly string[], b: readonly string[]): Edit[] {
  const edits: Edit[] = [];
  compare(a, b, ANCHOR_ROUNDS, (kind, items) => appendEdit(edits, kind, items));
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
