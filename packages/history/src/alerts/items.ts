// From a note to what a message says of its page.
import type { Weighed } from '@webtable/content';
import { diffLines, hunksOf, passagesOf, unifiedLines } from '@webtable/content/diff';
import { formatTime } from '@webtable/content/input';
import { pageKey, urlOf } from '@webtable/engine/web';
import { changedPart } from '../derived/feed/changed-part.ts';
import { readDifference } from '../derived/feed/difference.ts';
import { limits as historyLimits } from '../limits.ts';
import { describeChange } from '../queries/changes.ts';
import { comparedLines } from '../queries/diff.ts';
import { Pages } from '../queries/pages.ts';
import type { Store } from '../record/store.ts';
import type { Item, Note } from '../schema/alerts.ts';
import type { ChangeKey, Difference } from '../schema/feed.ts';
import { type Version, weightOf, withTime } from '../schema/model.ts';
import { areasOf, inAreas } from '../schema/site.ts';
import { ALL_HOSTS } from '../schema/tables.ts';
import { clip, clipPassage } from './clip.ts';
import { limits } from './limits.ts';
import { lastContent } from './readings.ts';
import type { Redirects } from './redirects.ts';
import type { Watcher } from './watchers.ts';

export interface Weighing {
  readonly item: Item;
  readonly difference?: Difference;
}

/** The diff that a site's webhook gets of a page's change at a time. */
export async function unifiedDiff(
  pages: Pages,
  url: string,
  time: number,
): Promise<Pick<Item, 'part' | 'diff' | 'diffCut' | 'lost'>> {
  const [to, from] = await pages.versions(url, { at: time, limit: 2 }).toArray();
  if (to?.time !== time || !from) return {};
  const changed = await changedPart((version) => pages.read(url, version), await pages.comparable(url, from, to));
  if (!changed) return { lost: true };
  const { part, before, after } = changed;
  const edits = diffLines(before, after);
  const diff = [...unifiedLines(hunksOf(edits, 1), formatTime(from.time), formatTime(time))].join('\n');
  const diffCut = diff.length > historyLimits.webhookDiffChars || undefined;
  return { part, diff: diff.slice(0, historyLimits.webhookDiffChars).toWellFormed(), diffCut };
}

/** A page that cannot be compared is still told of, without its words. `updateDerived` reports the cause. */
const unlessFailed = <T>(reading: Promise<T>): Promise<T | undefined> => reading.catch(() => undefined);

/** Undefined if the watcher is not to hear of it: it is minor, new rules have made it no change, or the page is erased. */
async function weighChange(
  store: Store,
  { alert }: Watcher,
  [time, key, cause]: ChangeKey,
  note: Note,
): Promise<Weighing | undefined> {
  const { changes, pages } = store.tables;
  const stored = await changes.value(ALL_HOSTS, 'change', [time, key, cause]);
  if (!stored) {
    if (!(await pages.value(key, 'summary', ''))) return undefined;
    // A change that retention has removed since the crawl is still news.
    if (!note.finding && cause === 'version' && (await pages.version(key, 'version', '', { since: time, at: time })))
      return undefined;
  }
  const place = { url: urlOf(key), time };
  // A crawl on a schedule may not have waited for its changes to be weighed.
  const compares = alert && stored?.kind === 'changed' && !stored.weight;
  const difference = compares ? await unlessFailed(readDifference(store, key, time)) : undefined;
  const { weight, reason } = difference ?? stored ?? note;
  const weighed: Weighed =
    note.kind === 'broken'
      ? { weight: 'major', reason: 'the watch is broken' }
      : weightOf({ kind: note.kind, weight, reason });
  if (weighed.weight === 'minor' && alert && !alert.minor && !note.finding) return undefined;
  return { item: { ...place, ...note, ...weighed }, difference };
}

/** What a watcher is to hear of a note. That of an asset stands for the changes of the pages that show it. */
export async function weigh(
  store: Store,
  watcher: Watcher,
  column: ChangeKey,
  note: Note,
  redirects: Redirects,
): Promise<Weighing[]> {
  const [time, , cause] = column;
  if (cause !== 'asset') return [(await weighChange(store, watcher, column, note)) ?? []].flat();
  const areas = areasOf(watcher.alert?.under);
  const changes = await store.tables.changes.columns(ALL_HOSTS, 'change', { group: [time] }).toArray();
  const weighings: Weighing[] = [];
  for (const { qualifier, value } of changes) {
    const [, key, made] = qualifier;
    if (
      made === 'image' &&
      (inAreas(areas, key) || (await redirects.namesOf(key)).some((name) => inAreas(areas, name)))
    )
      weighings.push({ item: { url: urlOf(key), time, ...value, ...weightOf(value) } });
  }
  return weighings;
}

function wordsOf({ part, passages, more, edits, lost }: Difference, { weight }: Item): Partial<Item> {
  const deciding = edits?.filter((edit) => edit.weight === weight).map(({ passage }) => passage);
  const shown = (deciding?.length ? deciding : passages).slice(0, limits.passages).map(clipPassage);
  const total = Math.max(passages.length + more, edits?.length ?? 0);
  return { part, passages: shown, more: total - shown.length, lost };
}

/** For a page that has moved or come back: how what it now leads to differs from the text that it last had. */
async function wordsAcross(store: Store, url: string, to: Version): Promise<Partial<Item>> {
  const from = await lastContent(store, pageKey(url), to.time);
  if (!from) return {};
  const { before, after } = await comparedLines(new Pages(store), url, { from, to });
  const all = [...passagesOf(before, after)];
  const passages = all.slice(0, limits.passages).map(clipPassage);
  // The diff of a page that is back would show all of it as new.
  return {
    part: to.change === 'moved' && all.length > 0 ? 'text' : undefined,
    passages,
    more: all.length - passages.length,
  };
}

async function wordsFor(store: Store, { item, difference }: Weighing): Promise<Partial<Item>> {
  const { url, time, kind } = item;
  const key = pageKey(url);
  const cell = await store.tables.pages.version(key, 'version', '', { since: time, at: time });
  const change = cell?.value.change;
  if (cell && change === kind && (kind === 'moved' || kind === 'back')) return wordsAcross(store, url, withTime(cell));
  if (change !== 'changed' || (kind !== 'changed' && kind !== 'broken')) return {};
  return wordsOf(difference ?? (await readDifference(store, key, time)), item);
}

/** Adds the page's title, and what went and came. */
export async function addDetail(store: Store, { alert }: Watcher, weighing: Weighing): Promise<Item> {
  const { item } = weighing;
  const { url, time, kind } = item;
  const { title, lastSeen } = await describeChange(store.tables, { url, time, kind: 'changed' });
  if (alert)
    return { ...item, title: title && clip(title), lastSeen, ...(await unlessFailed(wordsFor(store, weighing))) };
  const diff = kind === 'changed' ? await unlessFailed(unifiedDiff(new Pages(store), url, time)) : undefined;
  return { ...item, title, lastSeen, ...diff };
}
