import { invalid, quote } from '@webtable/content/input';
import { WebtableError } from '@webtable/engine';
import { WORD_RULES, type WordRules, wordsOf } from '../../derived/search/words.ts';
import { limits } from '../../limits.ts';
import { type Area, rangesUnder } from '../../schema/site.ts';

/** Words that must follow one another. An empty word stands for any one word. */
export type Phrase = readonly string[];

export interface Query {
  readonly wanted: readonly Phrase[];
  readonly unwanted: readonly Phrase[];
  /** The rows that `site:` names. */
  readonly areas?: readonly Area[];
  /** The rows that `-site:` names. */
  readonly excludedAreas: readonly Area[];
  readonly rules: WordRules;
}

const CLAUSE = /(-?)(site:(?=\S))?(?:["“”„「]([^"“”」]*)["“”」]?|([^\s"“”„「]+))/gi;

/** Reads words, `"phrases"`, `-exclusions`, `site:example.org` and `-site:`. Throws `INVALID_ARGUMENT` if there is nothing to find. */
export function parseQuery(typed: string, rules: WordRules = WORD_RULES): Query {
  if (typed.length > limits.queryChars) throw invalid(`A search may be at most ${limits.queryChars} characters long.`);
  const [wanted, unwanted] = [new Map<string, Phrase>(), new Map<string, Phrase>()];
  let areas: Area[] | undefined;
  const excludedAreas: Area[] = [];
  for (const [, minus, site, quoted, bare = ''] of typed.matchAll(CLAUSE)) {
    if (site && minus) excludedAreas.push(...rangesUnder(quoted ?? bare));
    else if (site) areas = [...(areas ?? []), ...rangesUnder(quoted ?? bare)];
    else {
      const phrase = wordsOf(quoted ?? bare, rules);
      // Two hyphens start the name of an option, which is something to find.
      if (phrase.length > 0) (minus && !bare.startsWith('-') ? unwanted : wanted).set(phrase.join(' '), phrase);
    }
  }
  if (wanted.size === 0) throw invalid(`The search ${quote(typed)} has no word to look for.`);
  if ([...wanted.values(), ...unwanted.values()].flat().filter((word) => word !== ' ').length > limits.queryWords)
    throw invalid(`A search may have at most ${limits.queryWords} words.`);
  return { wanted: [...wanted.values()], unwanted: [...unwanted.values()], areas, excludedAreas, rules };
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
