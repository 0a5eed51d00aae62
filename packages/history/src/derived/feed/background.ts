// What was known of a page and its site when a change was found. Nothing from a later time is read.
import { analyserName } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { type PastMarks, type SitePage, weighLimits } from '@webtable/content/weigh';
import { unlessLost } from '../../record/bodies.ts';
import { analyseVersion } from '../../record/sources.ts';
import type { Store } from '../../record/store.ts';
import { type Version, withTime } from '../../schema/model.ts';
import type { Tables } from '../../schema/tables.ts';

export interface Past {
  readonly marks: PastMarks;
  /** When the last of those marks was stored, by the database's clock. */
  readonly storedAt: number;
}

/** What the visits before a time found to have changed. */
export async function pastOf({ pages, feed }: Tables, key: string, time: number): Promise<Past> {
  const visits = await pages.versions(key, 'visit', '', { at: time - 1, limit: weighLimits.pastVisits }).toArray();
  const times = visits.filter(({ value }) => value.state).map(({ timestamp }) => timestamp);
  const cells = await feed.columns(key, 'difference', { from: times.at(-1) ?? time, to: time - 1 }).toArray();
  const marked = cells.filter(({ value }) => value.marks);
  const byTime = new Map(marked.map(({ qualifier, value }) => [qualifier, value.marks]));
  return {
    marks: times.map((each) => byTime.get(each) ?? []),
    storedAt: Math.max(...marked.map(({ timestamp }) => timestamp)),
  };
}

/** The search index holds most texts, so they need not be parsed again. */
async function linesOf(store: Store, key: string, version: Version): Promise<readonly string[] | undefined> {
  const isCurrent = version.analyser === analyserName(await store.sites.rulesFor(key));
  const indexed = isCurrent && (await store.tables.search.value(key, 'text', version.fingerprint));
  return indexed ? indexed.split('\n') : (await unlessLost(analyseVersion(store, key, version)))?.lines;
}

/** The pages next to one in row order, as they were at a time. They share its site's template, and often its section's. */
export async function pagesNear(store: Store, key: string, time: number): Promise<SitePage[]> {
  const prefix = key.slice(0, key.indexOf('/') + 1);
  const found: SitePage[] = [];
  for (const side of [{ before: key, reverse: true }, { after: key }]) {
    const wanted = 'after' in side ? weighLimits.sitePages : weighLimits.sitePages / 2;
    let looked = 0;
    for await (const row of store.tables.pages.scan({ prefix, ...side, families: ['version'], at: time })) {
      const version = row.versions('version', '').map(withTime)[0];
      const isPage =
        version?.kind === 'html' && isSuccess(version.status) && version.size <= weighLimits.structuredBytes;
      const lines = isPage ? await linesOf(store, row.key, version) : undefined;
      if (lines) found.push(new Set(lines));
      if (found.length >= wanted || ++looked >= weighLimits.siteRows) break;
    }
  }
  return found;
}
