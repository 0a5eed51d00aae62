import { isGone, isSuccess } from '@webtable/content/http';
import type { StoredVersion, Visit } from '../model.ts';
import type { Tables } from '../tables.ts';

/** What a URL's latest visit found. */
export interface PageState {
  /** Its status or, if there was no response, a word such as `timeout`. */
  readonly outcome: string;
  readonly broken: boolean;
  readonly location?: string;
}

/** Visits that failed by the crawler's own choice say nothing against the page. */
const DECLINED = new Set(['robots', 'too-large']);

export function stateOf(visit: Visit, version: { timestamp: number; value: StoredVersion } | undefined): PageState {
  if (!visit.state || !version) {
    const outcome = visit.error === 'status' ? String(visit.status) : (visit.error ?? 'failed');
    return { outcome, broken: !DECLINED.has(outcome) };
  }
  const { status, location } = version.value;
  return { outcome: String(status), broken: isGone(status), location };
}

export async function readState({ pages }: Tables, key: string, at?: number): Promise<PageState | undefined> {
  const row = await pages.get(key, { families: ['visit', 'version'], at });
  const visit = row?.value('visit', '');
  return visit && stateOf(visit, row?.versions('version', '')[0]);
}

/** When a page that is gone stopped answering, or undefined if it never had content. */
export async function removalTime({ pages }: Tables, key: string, at?: number): Promise<number | undefined> {
  let since: number | undefined;
  let gone = true;
  for await (const { timestamp, value } of pages.versions(key, 'version', '', { at })) {
    if (isSuccess(value.status)) return since;
    gone &&= isGone(value.status);
    if (gone) since = timestamp;
  }
  return undefined;
}
