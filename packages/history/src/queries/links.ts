import { NO_OUTLINKS, type Outlinks } from '@webtable/content';
import type { Listing, PagingOptions } from '@webtable/engine';
import { type Anchor, urlOf } from '@webtable/engine/web';
import type { Tables } from '../schema/tables.ts';
import { PageKeys } from './page-keys.ts';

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
  readonly #sources: PageKeys;
  readonly #targets: PageKeys;
  /** The same calls, for which a route that is not stored never stands for the page without it. */
  readonly exact: Links;

  /** @internal */
  constructor(tables: Tables, exact = false) {
    const { pages } = tables;
    this.#pages = pages;
    this.#sources = new PageKeys(pages, exact ? 'exact' : ['summary']);
    this.#targets = new PageKeys(pages, exact ? 'exact' : ['summary', 'anchor']);
    this.exact = exact ? this : new Links(tables, true);
  }

  /** In the row order of the pages that carry them. The URL need not have been fetched. */
  to(url: string, options: PagingOptions & { at?: number } = {}): Listing<Backlink> {
    return this.#targets.listing(url, (key) => {
      const to = urlOf(key);
      return this.#pages
        .columns(key, 'anchor', { ...options, filter: { value: (anchor: unknown) => anchor !== null } })
        .map(({ qualifier, timestamp, value }) => ({
          ...pageLink(urlOf(qualifier), to, value as Anchor),
          time: timestamp,
        }));
    });
  }

  /** In document order. */
  async from(url: string, at?: number): Promise<PageLink[]> {
    const from = urlOf(await this.#sources.of(url));
    return (await this.outlinks(url, at)).links.map((link) => pageLink(from, link.to, link));
  }

  /** The page's links together with its assets, frames and refreshes. */
  async outlinks(url: string, at?: number): Promise<Outlinks> {
    return (await this.#pages.value(await this.#sources.of(url), 'outlinks', '', { at })) ?? NO_OUTLINKS;
  }
}
