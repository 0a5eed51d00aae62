// What a page leads to, where the answer is in the history and not in the visit.

import { isOutdated } from '@webtable/content';
import { type Headers, header, isSuccess } from '@webtable/content/http';
import { WebtableError } from '@webtable/engine';
import type { History, Recorded, Version } from '@webtable/history';
import type { Item } from '../frontier/item.ts';
import type { Verdict } from '../traps/novelty.ts';
import type { Context, Target } from './context.ts';

/** A page as it stands after its visit, or without one. */
export interface KnownPage extends Pick<Recorded, 'version' | 'outlinks'> {
  readonly headers: Headers | undefined;
  /** The value of its `Refresh` header. */
  readonly refresh: string | undefined;
  readonly verdict: Verdict;
  /** Where its script went at this visit, if that was another page. */
  readonly goesTo?: string;
}

/** The page as it is stored, for a visit that makes no request. */
export async function storedPage({ history, traps }: Context, { item, summary }: Target): Promise<KnownPage> {
  const { url } = item;
  const page = {
    url,
    version: await history.pages.exact.version(url),
    outlinks: await history.links.exact.outlinks(url),
  };
  const headers = summary?.headers;
  const verdict = await traps.judge({ ...page, outcome: 'unchanged' });
  return withStoredLinks(history, item, { ...page, headers, refresh: header(headers, 'refresh'), verdict });
}

/** A body that is lost is for `check` to report. It does not stop a crawl. */
function unlessLost(error: unknown): undefined {
  if (!(error instanceof WebtableError && (error.code === 'CORRUPT' || error.code === 'NOT_FOUND'))) throw error;
}

/** The links and the `Refresh` header of a version that an earlier release stored, as they are read today. */
async function readAgain({ pages }: History, url: string, version: Version): Promise<Partial<KnownPage>> {
  const hasLinks = ['html', 'text', 'stylesheet'].includes(version.kind);
  const analysis = hasLinks ? await pages.read(url, version).catch(unlessLost) : undefined;
  const [visit] = await pages.visits(url, { at: version.time, limit: 1 }).toArray();
  return { outlinks: analysis?.outlinks, refresh: header(visit?.headers, 'refresh') };
}

/** Adds the links that an earlier release missed to those that are stored. */
export async function withStoredLinks(history: History, { url }: Item, page: KnownPage): Promise<KnownPage> {
  const { version } = page;
  if (!version || !isSuccess(version.status) || !isOutdated(version)) return page;
  const again = await readAgain(history, url, version);
  return { ...page, outlinks: again.outlinks ?? page.outlinks, refresh: page.refresh ?? again.refresh };
}
