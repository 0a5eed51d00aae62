import { header, isSuccess } from '@webtable/content/http';
import type { PageSummary, Visit } from '../model.ts';

const REVISIT_HEADERS = new Set(['etag', 'last-modified', 'refresh', 'x-robots-tag']);

/** A page's summary after one more visit, which no visit that got an answer comes after. */
export function withVisit(old: PageSummary | undefined, time: number, visit: Visit, versions: number): PageSummary {
  const lastVisit = Math.max(time, old?.lastVisit ?? time);
  if (!visit.state) return { ...old, versions, lastVisit, failures: (old?.failures ?? 0) + 1 };
  // An error page's date says nothing of the page, which may come back with an older one.
  const fresh = (isSuccess(visit.state.status) && visit.headers?.filter(([name]) => REVISIT_HEADERS.has(name))) || [];
  // A 304 need not repeat what still holds.
  const kept = visit.status === 304 ? (old?.headers?.filter(([name]) => header(fresh, name) === undefined) ?? []) : [];
  return { versions, lastVisit, lastSeen: time, failures: 0, headers: [...kept, ...fresh] };
}
