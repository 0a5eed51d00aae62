// What a page leads to, where the answer is in the history and not in the visit.
import { WebtableError } from '@webtable/engine';
import { type History, header, isOutdated, isSuccess, type Version } from '@webtable/history';
import type { Found } from './follow.ts';
import { readFeed } from './sitemaps.ts';

/** A body that is lost is for `check` to report. It does not stop a crawl. */
function unlessLost(error: unknown): undefined {
  if (!(error instanceof WebtableError && (error.code === 'CORRUPT' || error.code === 'NOT_FOUND'))) throw error;
}

/** The links and the `Refresh` header of a version that an earlier release stored, as they are read today. */
async function readAgain({ pages }: History, url: string, version: Version): Promise<Partial<Found>> {
  const hasLinks = version.kind === 'html' || version.kind === 'stylesheet';
  const analysis = hasLinks ? await pages.read(url, version).catch(unlessLost) : undefined;
  const [visit] = await pages.visits(url, { at: version.time, limit: 1 }).toArray();
  return { outlinks: analysis?.outlinks, refresh: header(visit?.headers, 'refresh') };
}

/** Adds what the stored links lack: those that an earlier release missed, and the entries of a feed that is a seed. */
export async function withStoredLeads(history: History, url: string, isSeed: boolean, found: Found): Promise<Found> {
  const { version } = found;
  if (!version || !isSuccess(version.status)) return found;
  const again = isOutdated(version) ? await readAgain(history, url, version) : {};
  const body = isSeed && version.kind === 'text' && (await history.pages.body(url, version).catch(unlessLost));
  return {
    ...found,
    outlinks: again.outlinks ?? found.outlinks,
    refresh: found.refresh ?? again.refresh,
    entries: body ? readFeed(url, body, version.type) : undefined,
  };
}
