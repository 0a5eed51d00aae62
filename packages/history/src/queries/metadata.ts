import { type Metadata, predatesMetadata, withNoindexHeader } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { unlessLost } from '../record/bodies.ts';
import { noindexHeaderOf } from '../record/noindex-header.ts';
import { analyseVersion } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import type { Version } from '../schema/model.ts';

/** Whether a version's metadata and fragments are only to be had from its body. */
export const needsReading = (version: Version): boolean => version.kind === 'html' && predatesMetadata(version);

/** What a version's body and headers tell search engines. Undefined for a redirect or an error. A lost body tells nothing. */
export async function metadataOf(
  store: Store,
  key: string,
  version: Version,
  at?: number,
): Promise<Metadata | undefined> {
  if (!isSuccess(version.status)) return undefined;
  const read = needsReading(version) ? await unlessLost(analyseVersion(store, key, version)) : version;
  return withNoindexHeader(read?.metadata, await noindexHeaderOf(store.tables, key, version, at));
}
