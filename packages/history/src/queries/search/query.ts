import { invalid, quote } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { wordsOf } from '../../derived/search/words.ts';
import { limits } from '../../limits.ts';
import { type Area, rangesUnder } from '../../schema/site.ts';

/** Words that must follow one another. An empty word stands for punctuation. */
export type Phrase = readonly string[];

export interface Query {
  readonly wanted: readonly Phrase[];
  readonly unwanted: readonly Phrase[];
  /** The rows that `site:` names. */
  readonly areas?: readonly Area[];
}

const CLAUSE = /(-?)(?:["“”„「]([^"“”」]*)["“”」]?|([^\s"“”„「]+))/g;

/** Reads words, `"phrases"`, `-exclusions` and `site:example.org`. Throws `INVALID_ARGUMENT` if there is nothing to find. */
export function parseQuery(typed: string): Query {
  if (typed.length > limits.queryChars) throw invalid(`A search may be at most ${limits.queryChars} characters long.`);
  const [wanted, unwanted] = [new Map<string, Phrase>(), new Map<string, Phrase>()];
  let areas: Area[] | undefined;
  for (const [whole, minus, quoted, bare = ''] of typed.matchAll(CLAUSE)) {
    if (/^site:./i.test(whole)) areas = [...(areas ?? []), ...rangesUnder(whole.slice('site:'.length))];
    else {
      const phrase = wordsOf(quoted ?? bare);
      // Two hyphens start the name of an option, which is something to find.
      if (phrase.length > 0) (minus && !bare.startsWith('-') ? unwanted : wanted).set(phrase.join(' '), phrase);
    }
  }
  if (wanted.size === 0) throw invalid(`The search ${quote(typed)} has no word to look for.`);
  if ([...wanted.values(), ...unwanted.values()].flat().length > limits.queryWords)
    throw invalid(`A search may have at most ${limits.queryWords} words.`);
  return { wanted: [...wanted.values()], unwanted: [...unwanted.values()], areas };
}

/** Why a search for this would be refused, if it would. */
export function queryProblem(typed: string): string | undefined {
  try {
    parseQuery(typed);
    return undefined;
  } catch (error) {
    if (error instanceof WebtableError) return error.message;
    throw error;
  }
}
