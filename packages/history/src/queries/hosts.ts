import { urlOf } from '@webtable/engine/web';
import { HOST_COUNTS, type HostCounts, noHostCounts } from '../schema/counters.ts';
import type { Tables } from '../schema/tables.ts';

/** `pages` counts fetched URLs, `changes` leaves out new pages, and `bytes` is all that was fetched. */
export interface HostInfo extends Readonly<HostCounts> {
  readonly host: string;
  /** The reversed name, which its rows start with. */
  readonly key: string;
  readonly lastVisit: number;
}

/** The hosts that have been visited, in row order, from the first after the key `after`. */
export async function* listHosts({ hosts }: Tables, after?: string): AsyncGenerator<HostInfo> {
  for await (const row of hosts.scan({ after })) {
    const counts = noHostCounts();
    for (const name of HOST_COUNTS) counts[name] = row.value('count', name) ?? 0;
    if (counts.visits === 0) continue;
    const lastVisit = row.versions('visited', '')[0]?.timestamp ?? 0;
    yield { host: new URL(urlOf(`${row.key}/`)).hostname, key: row.key, ...counts, lastVisit };
  }
}
