import { isSuccess } from '@webtable/content/http';
import { invalid, quote } from '@webtable/content/input';
import type { Page, Snapshot } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import { type Documents, Field, type KeptDocuments } from '../../derived/search/documents.ts';
import { anchorTextIn, type Interval, unite } from '../../derived/search/page-documents.ts';
import { WORD_RULES, wordRulesOf } from '../../derived/search/words.ts';
import { hasPending } from '../../schema/pending.ts';
import { readManifest } from '../../schema/search.ts';
import { areasOf, inAreas } from '../../schema/site.ts';
import type { Tables } from '../../schema/tables.ts';
import type { ListOptions } from '../pages.ts';
import { findMatches, has } from './matches.ts';
import { type Phrase, parseQuery, type Query } from './query.ts';
import { type Candidate, type Found, Ranking } from './ranking.ts';
import { type Snippet, snippetOf } from './snippets.ts';

export interface SearchOptions extends Pick<ListOptions, 'under' | 'at' | 'limit' | 'cursor'> {
  /** Also finds pages that had the words at any time up to `at`, and have lost them since. Links then do not count. */
  readonly ever?: boolean;
}

/** A stretch of time in which a page's own text matched. */
export interface Presence {
  readonly appearedAt: number;
  /** When the page was first found without the words, or gone. */
  readonly vanishedAt?: number;
}

/** `appearedAt` and `vanishedAt` are those of the stretch that the version shown is in. */
export interface Hit extends Snippet, Partial<Presence> {
  readonly url: string;
  readonly title: string;
  /** The time of the version that the title and the snippet are from. */
  readonly time: number;
  readonly score: number;
  /** Over all of the page's history, oldest first. It is empty if the page matched only with the help of links. */
  readonly presence: readonly Presence[];
  /** The text of links to the page, if the words are only there. */
  readonly anchorText?: string;
}

export interface SearchResults extends Page<Hit> {
  readonly total: number;
  /** Set if there are pages that `updateDerived` has yet to index, so that results may be missing or out of date. */
  readonly pending: boolean;
  /**
   * Set if an earlier release built the index. Until `reindex` builds it again, `C++` is read as "c", a dotless ı differs
   * from its capital, and Korean matches across spaces.
   */
  readonly outdated?: true;
}

/** For each of the pages, when its own text had all that is wanted and nothing unwanted. */
function presences(
  { wanted, unwanted }: Found,
  documents: Documents,
  shown: readonly Candidate[],
): Map<number, Interval[]> {
  const intervals = new Map(shown.map(({ page }): [number, Interval[]] => [page, []]));
  for (const document of wanted[0]?.documents ?? []) {
    const list = intervals.get(documents.get(document, Field.page));
    if (!list || documents.get(document, Field.size) <= 0) continue;
    if (wanted.every((matches) => has(matches, document)) && !unwanted.some((matches) => has(matches, document)))
      list.push({ from: documents.get(document, Field.from), until: documents.get(document, Field.until) });
  }
  return intervals;
}

/** Undefined if the version that was indexed has been removed since. */
async function hitOf(
  [tables, snapshot]: readonly [Tables, Snapshot],
  query: Query,
  documents: Documents,
  { document, score }: Candidate,
  intervals: readonly Interval[],
  at: number,
): Promise<Hit | undefined> {
  const search = snapshot.of(tables.search);
  const key = documents.key(document);
  const own = documents.get(document, Field.size) > 0;
  const [version] = await snapshot
    .of(tables.pages)
    .versions(key, 'version', '', { at: own ? documents.get(document, Field.from) : at, limit: 1 })
    .toArray();
  if (!version || !isSuccess(version.value.status)) return undefined;
  const time = version.timestamp;
  const { title = '', fingerprint } = version.value;
  const anchor = own ? undefined : (await search.value(key, 'page', ''))?.anchors.find(([, id]) => id === document);
  const presence = unite(intervals).map(({ from, until }) => ({
    appearedAt: from,
    vanishedAt: until < Infinity ? until : undefined,
  }));
  return {
    url: urlOf(key),
    title,
    time,
    score,
    ...snippetOf((await search.value(key, 'text', fingerprint)) ?? '', query),
    ...presence.find(({ appearedAt, vanishedAt = Infinity }) => appearedAt <= time && time < vanishedAt),
    presence,
    anchorText: anchor && anchorTextIn(anchor[0]),
  };
}

/** The wanted phrases as one. */
function together({ wanted, rules }: Query): Phrase {
  const isKorean = (word: string | undefined): boolean => rules > 1 && /\p{sc=Hangul}/u.test(word ?? '');
  return wanted.flatMap((phrase, index) =>
    isKorean(wanted[index - 1]?.at(-1)) && isKorean(phrase[0]) ? [' ', ...phrase] : phrase,
  );
}

/** Best first. It reads the postings of the query's words, and only the pages that it returns. */
export async function searchPages(
  tables: Tables,
  kept: KeptDocuments,
  typed: string,
  options: SearchOptions,
): Promise<SearchResults> {
  const { at = Number.MAX_SAFE_INTEGER, ever = false, limit = 10, cursor = '0' } = options;
  if (!/^\d{1,9}$/.test(cursor)) throw invalid(`${quote(cursor)} is not a cursor for a search.`);
  const pending = await hasPending(tables.pending, 'page', 'rules');
  using snapshot = tables.db.snapshot();
  const search = snapshot.of(tables.search);
  const manifest = await readManifest(search);
  const query = parseQuery(typed, wordRulesOf(manifest));
  const state = { pending, ...(query.rules !== WORD_RULES && { outdated: true as const }) };
  const filters = [areasOf(options.under), query.areas].filter((areas) => areas !== undefined);
  const { wanted, unwanted, excludedAreas } = query;
  const phrases = [...wanted, ...unwanted, ...(wanted.length > 1 ? [together(query)] : [])];
  const matches = await findMatches(search, manifest.segments, phrases);
  const found: Found = {
    // The rarest phrase first, since only its documents can make a page a candidate.
    wanted: matches.splice(0, wanted.length).sort((a, b) => a.documents.length - b.documents.length),
    unwanted: matches.splice(0, unwanted.length),
    together: matches[0],
  };
  if (found.wanted[0]?.documents.length === 0) return { items: [], cursor: undefined, total: 0, ...state };
  const documents = await kept.of(search);
  for (const each of [...found.wanted, ...found.unwanted]) await documents.load(each.documents);

  const ranking = new Ranking(found, documents, manifest, at, ever);
  if (filters.length > 0 || excludedAreas.length > 0) await documents.loadKeys(ranking.matched());
  for (const areas of filters) ranking.keep((document) => inAreas(areas, documents.key(document)));
  if (excludedAreas.length > 0) ranking.keep((document) => !inAreas(excludedAreas, documents.key(document)));

  const end = Number(cursor) + limit;
  const shown = ranking.best(end).slice(Number(cursor));
  await documents.loadKeys(shown.map(({ document }) => document));
  const intervals = presences(found, documents, shown);
  const items: Hit[] = [];
  for (const candidate of shown) {
    const hit = await hitOf([tables, snapshot], query, documents, candidate, intervals.get(candidate.page) ?? [], at);
    if (hit) items.push(hit);
  }
  return { items, cursor: end < ranking.total ? `${end}` : undefined, total: ranking.total, ...state };
}
