import type { Page } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import { readAhead } from '../../cluster.ts';
import { areasOf } from '../../schema/site.ts';
import type { Tables } from '../../schema/tables.ts';
import type { ListOptions, PageInfo, Pages } from '../pages.ts';
import { readState } from './site-rows.ts';

/** A URL with what its latest visit found. It has a version unless every visit so far had failed. */
export interface VisitedUrl extends Partial<PageInfo> {
  readonly url: string;
  readonly key: string;
  readonly outcome: string;
}

export interface VisitedOptions extends ListOptions {
  /** With `false`, the URLs that have no version are left out. */
  readonly failed?: boolean;
}

/** A page of the URLs that had been visited by `at`, in row order. */
export async function listVisited(
  tables: Tables,
  pages: Pages,
  { under, failed = true, limit = 1000, ...options }: VisitedOptions,
): Promise<Page<VisitedUrl>> {
  const families = failed ? (['version', 'visit'] as const) : (['version'] as const);
  const { items: keys, cursor } = await tables.pages
    .keys({ ranges: areasOf(under), families, limit, ...options })
    .page();
  // This starts where `keys` does, and so has the versions of all of them.
  const stored = new Map((await pages.list({ under, limit, ...options })).items.map((page) => [page.key, page]));
  const items: VisitedUrl[] = [];
  for await (const [key, state] of readAhead(tables.db, keys, (key) => readState(tables, key, options.at))) {
    const page = stored.get(key);
    items.push({ url: urlOf(key), key, ...page, outcome: state?.outcome ?? String(page?.status) });
  }
  return { items, cursor };
}
