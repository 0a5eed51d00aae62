// What has changed on a page before. A change leaves marks, which are short digests of its edits.
import { hash } from 'node:crypto';
import type { BlockEdit } from './edits.ts';
import { shapeOf } from './figures.ts';
import { limits } from './limits.ts';

/** For each of the page's last visits, newest first: the marks of the change that it found, if any. */
export type PastMarks = readonly (readonly string[])[];

const markOf = (...parts: string[]): string => hash('sha1', parts.join('\0'), 'base64url').slice(0, 8);

/** A bare number is told from the page's others by the line before it. */
const figureMark = ({ shape = '', previous = '' }: BlockEdit): string =>
  markOf('figure', shape, /\p{L}{3}/u.test(shape) ? '' : shapeOf(previous));

const blockMarks = ({ removed, added }: BlockEdit): string[] => [...removed, ...added].map(({ text }) => markOf(text));

/** Links and images that differ only in their numbers and queries. */
const targetMarks = ({ added }: BlockEdit): string[] =>
  added.map(({ text }) => markOf('target', shapeOf(text.replace(/\?.*/s, ''))));

export function marksOf(edits: readonly BlockEdit[]): string[] {
  const marks = new Set<string>();
  for (const edit of edits) {
    if (marks.size >= limits.marks) break;
    if (edit.shape) marks.add(figureMark(edit));
    if (edit.part === 'links' || edit.part === 'images') for (const mark of targetMarks(edit)) marks.add(mark);
    for (const mark of blockMarks(edit)) marks.add(mark);
  }
  return [...marks].slice(0, limits.marks);
}

export class Churn {
  readonly #visits: readonly ReadonlySet<string>[];

  constructor(past: PastMarks) {
    this.#visits = past.map((marks) => new Set(marks));
  }

  /** Whether the same figure, or the same address, changed at each of the last few visits as well. */
  movesAtEveryVisit(edit: BlockEdit): boolean {
    const isTarget = edit.part === 'links' || edit.part === 'images';
    const marks = isTarget
      ? edit.added.length === edit.removed.length
        ? targetMarks(edit)
        : []
      : edit.shape
        ? [figureMark(edit)]
        : [];
    const visits = this.#visits.slice(0, limits.counterVisits);
    return (
      marks.length > 0 &&
      visits.length === limits.counterVisits &&
      marks.every((mark) => visits.every((visit) => visit.has(mark)))
    );
  }

  /** Whether each of the edit's blocks has come or gone several times of late. */
  comesAndGoes(edit: BlockEdit): boolean {
    return blockMarks(edit).every((mark) => this.#visits.filter((visit) => visit.has(mark)).length >= limits.flips);
  }
}
