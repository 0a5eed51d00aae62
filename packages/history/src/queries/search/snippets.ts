import { eachWord, fold, type Word, type WordRules } from '../../derived/search/words.ts';
import type { Phrase, Query } from './query.ts';

export interface Snippet {
  /** One line of the page's text, around the best match. */
  readonly snippet: string;
  /** Where in it the matches start and end, in UTF-16 units. */
  readonly marks: readonly (readonly [start: number, end: number])[];
}

const CHARS = 220;
const LEAD_CHARS = 60;
/** A long text is looked through in overlapping windows, of which only those that may match are split into words. */
const WINDOW_CHARS = 4000;
const OVERLAP_CHARS = 1000;
const WINDOWS_COMPARED = 4;

interface Mark {
  readonly start: number;
  readonly end: number;
  readonly phrase: Phrase;
}

/** In order. A word that touches an edge of the window may have been cut, and does not count. */
function marksIn(text: string, from: number, to: number, phrases: readonly Phrase[], rules: WordRules): Mark[] {
  const words: (Word & { signed: Word | undefined })[] = [];
  eachWord(text.slice(from, to), rules, (word, start, end, signed) => {
    if ((start > 0 || from === 0) && (from + end < to || to >= text.length)) words.push({ word, start, end, signed });
  });
  const found = (word: string | undefined, index: number): Word | undefined => {
    const own = words[index];
    return !word || own?.word === word ? own : own?.signed?.word === word ? own.signed : undefined;
  };
  return words.flatMap((_, index) =>
    phrases
      .filter((phrase) => phrase.every((word, offset) => found(word, index + offset)))
      .map((phrase) => ({
        start: from + (found(phrase[0], index) as Word).start,
        end: from + (found(phrase.at(-1), index + phrase.length - 1) as Word).end,
        phrase,
      }))
      .sort((a, b) => a.start - b.start),
  );
}

/** Highest for a stretch with all the phrases, and then for a sentence rather than an item of a menu. */
function merit(text: string, marks: readonly Mark[]): number {
  const { start } = marks[0] as Mark;
  const lineBreaks = text.slice(Math.max(0, start - 20), start + CHARS / 2).split('\n').length;
  return 100 * new Set(marks.map(({ phrase }) => phrase)).size - lineBreaks;
}

function bestMarks(text: string, { wanted: phrases, rules }: Query): Mark[] {
  let [chosen, highest, compared]: [Mark[], number, number] = [[], 0, 0];
  for (let from = 0; from < text.length && compared < WINDOWS_COMPARED; from += WINDOW_CHARS) {
    const to = from + WINDOW_CHARS + OVERLAP_CHARS;
    const folded = fold(text.slice(from, to), rules);
    const possible = phrases.filter((phrase) => phrase.every((word) => folded.includes(word.trim())));
    // Once there is a match, a window with fewer of the phrases cannot improve on it.
    if (possible.length === 0 || 100 * possible.length <= highest) continue;
    const marks = marksIn(text, from, to, possible, rules);
    if (marks.length > 0) compared++;
    for (const [index, first] of marks.entries()) {
      const near = marks.slice(index, index + 20).filter(({ start }) => start < first.start + CHARS - LEAD_CHARS);
      const value = merit(text, near);
      if (value > highest) [chosen, highest] = [near, value];
    }
  }
  return chosen;
}

/** The stretch of a text that best shows the wanted phrases, or its start if it has none of them. */
export function snippetOf(text: string, query: Query): Snippet {
  const found = bestMarks(text, query);
  const first = found[0]?.start ?? 0;
  const last = Math.max(first, ...found.map(({ end }) => end));
  const lead = text.slice(Math.max(0, first - LEAD_CHARS), first);
  const whole = lead.includes('\n') || lead.length === first;
  const start = first - lead.length + (whole ? lead.lastIndexOf('\n') : lead.indexOf(' ')) + 1;
  const tail = text.slice(last, Math.max(last, start + CHARS));
  const ends = last + tail.length === text.length;
  const space = ends ? -1 : tail.search(/\s\S{0,30}$/);
  const end = last + (space < 0 ? tail.length : space);
  const before = whole ? '' : '…';
  const marks: [number, number][] = [];
  for (const mark of found) {
    const [from, to] = [mark.start - start + before.length, mark.end - start + before.length];
    const previous = marks.at(-1);
    if (previous && from <= previous[1]) previous[1] = Math.max(previous[1], to);
    else marks.push([from, to]);
  }
  return {
    snippet: `${before}${text.slice(start, end).replaceAll('\n', ' ').toWellFormed()}${ends ? '' : '…'}`,
    marks,
  };
}
