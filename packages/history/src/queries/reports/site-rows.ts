import { isGone, isSuccess } from '@webtable/content/http';
import { urlOf } from '@webtable/engine/web';
import { isAsset, type StoredVersion, type Visit } from '../../schema/model.ts';
import type { Area } from '../../schema/site.ts';
import type { Tables } from '../../schema/tables.ts';
import type { Pace } from './background.ts';
import { reportLimits } from './limits.ts';

/** What a URL's latest visit found. */
export interface PageState {
  /** Its status or, if there was no response, a word such as `timeout`. */
  readonly outcome: string;
  readonly broken: boolean;
  readonly location?: string;
}

/** Visits that failed by the crawler's own choice say nothing against the page. */
const DECLINED = new Set(['robots', 'too-large']);

function stateOf(visit: Visit, version: { timestamp: number; value: StoredVersion } | undefined): PageState {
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

/** A URL of one host that had been visited by some time, with what its report counts. */
export interface SiteRow extends PageState {
  readonly key: string;
  /** Whether it is a page with content, as opposed to an asset, a redirect or an error. */
  readonly readable: boolean;
  /** The site's other pages that link to it. */
  links: number;
  linksFromOtherHosts: number;
}

/** The rows in order, whether they are all that the site has, and when the last of them was visited. */
export async function readSiteRows(
  { pages }: Tables,
  areas: readonly Area[],
  at: number | undefined,
  onRow: (count: number) => ReturnType<Pace>,
): Promise<{ rows: SiteRow[]; complete: boolean; visitedAt: number }> {
  const rows: SiteRow[] = [];
  let bytes = 0;
  let visitedAt = -Infinity;
  for await (const row of pages.scan({ ranges: areas, families: ['version', 'visit'], at })) {
    const [[visit], [version]] = [row.versions('visit', ''), row.versions('version', '')];
    if (!visit) continue;
    visitedAt = Math.max(visitedAt, visit.timestamp);
    const { outcome, broken, location } = stateOf(visit.value, version);
    bytes += row.key.length + (location?.length ?? 0);
    if (rows.length === reportLimits.pages || bytes > reportLimits.keyBytes)
      return { rows, complete: false, visitedAt };
    const readable = version !== undefined && isSuccess(version.value.status) && !isAsset(version.value);
    // A row's key is a slice of a longer string, and a copy takes half the memory.
    rows.push({ key: structuredClone(row.key), outcome, broken, location, readable, links: 0, linksFromOtherHosts: 0 });
    await onRow(rows.length);
  }
  return { rows, complete: true, visitedAt };
}

/** The place of the first row whose key is not less than `key`. */
export function seek(rows: readonly SiteRow[], key: string): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rows[middle] as SiteRow).key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A folder, which has `urls`, or else a page. */
export interface TreeEntry {
  /** Its last part. At the top it is a scheme and a host. */
  readonly name: string;
  readonly key: string;
  readonly url: string;
  readonly urls?: number;
  readonly outcome?: string;
}

/** What lies directly in a folder, from the key `from` on. The folder `''` holds one for each scheme and port. */
export function* folderEntries(rows: readonly SiteRow[], folder: string, from = folder): Generator<TreeEntry> {
  for (let place = seek(rows, from > folder ? from : folder); rows[place]?.key.startsWith(folder); ) {
    const { key, outcome } = rows[place] as SiteRow;
    const part = /^[^/?]*\//.exec(key.slice(folder.length))?.[0];
    const end = part ? seek(rows, `${folder}${part}\uffff`) : place + 1;
    // A folder with one page in it is shown as that page.
    if (part && (end - place > 1 || !folder)) {
      const url = urlOf(folder + part);
      yield { name: folder ? part : url, key: folder + part, url, urls: end - place };
    } else yield { name: key.slice(folder.length), key, url: urlOf(key), outcome };
    place = end;
  }
}
