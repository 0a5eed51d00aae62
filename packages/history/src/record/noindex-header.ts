import { hasNoindexHeader, isSuccess } from '@webtable/content/http';
import type { Version } from '../schema/model.ts';
import type { Readers } from '../schema/tables.ts';

/**
 * Whether a version was served with a header that says `noindex`. The first release made no new version when only that
 * header changed. For its versions, the last visit up to `at` decides, unless it is a 304 that leaves the header out.
 */
export async function noindexHeaderOf(
  { pages }: Readers,
  key: string,
  version: Version,
  at?: number,
): Promise<boolean | undefined> {
  if (version.noindexHeader !== undefined || !isSuccess(version.status)) return version.noindexHeader;
  const next = await pages.versions(key, 'version', '', { since: version.time + 1, reverse: true, limit: 1 }).toArray();
  const until = Math.min(at ?? Number.MAX_SAFE_INTEGER, (next[0]?.timestamp ?? Infinity) - 1);
  for await (const { value } of pages.versions(key, 'visit', '', { since: version.time, at: until }))
    if (value.state && (value.status !== 304 || hasNoindexHeader(value.headers)))
      return hasNoindexHeader(value.headers);
  return undefined;
}
