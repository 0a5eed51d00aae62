import { NO_OUTLINKS, type Outlinks } from '@webtable/content';
import type { Listing, PagingOptions } from '@webtable/engine';
import { type Anchor, normaliseUrl, rowKey, urlOf } from '@webtable/engine/web';
import type { Tables } from '../schema/tables.ts';

/** The links from one page to another. */
export interface PageLink extends Anchor {
  readonly from: string;
  readonly to: string;
  /** The distinct texts in one line. */
  readonly text: string;
}

export interface Backlink extends PageLink {
  /** When it came to be as it is. */
  readonly time: number;
}

function pageLink(from: string, to: string, { texts, kind, rel }: Anchor): PageLink {
  return { from, to, text: texts.join(' | '), texts, kind, rel };
}

/** Reads the link graph as it was at any time. */
export class Links {
  readonly #pages: Tables['pages'];

  /** @internal */
  constructor({ pages }: Tables) {
    this.#pages = pages;
  }

  /** In the row order of the pages that carry them. The URL need not have been fetched. */
  to(url: string, options: PagingOptions & { at?: number } = {}): Listing<Backlink> {
    const to = normaliseUrl(url);
    return this.#pages
      .columns(rowKey(url), 'anchor', { ...options, filter: { value: (anchor: unknown) => anchor !== null } })
      .map(({ qualifier, timestamp, value }) => ({
        ...pageLink(urlOf(qualifier), to, value as Anchor),
        time: timestamp,
      }));
  }

  /** In document order. */
  async from(url: string, at?: number): Promise<PageLink[]> {
    const from = normaliseUrl(url);
    return (await this.outlinks(url, at)).links.map((link) => pageLink(from, link.to, link));
  }

  /** The page's links together with its assets, frames and refreshes. */
  async outlinks(url: string, at?: number): Promise<Outlinks> {
    return (await this.#pages.value(rowKey(url), 'outlinks', '', { at })) ?? NO_OUTLINKS;
  }
}
