import type { SkipReason, TrapReason } from '../events.ts';

/** How a URL came to be wanted. A redirect's target takes the role of the URL that led to it. */
export type Role = 'seed' | 'page' | 'listed' | 'document' | 'asset' | 'sitemap';

/** A URL that waits for its visit. It is stored as JSON, so the names of its fields cannot change. */
export interface Item {
  readonly url: string;
  /** The seed of the site whose settings it is fetched with. */
  readonly site: string;
  readonly role: Role;
  readonly depth: number;
  /** How many redirects, refreshes, frames or sitemaps in a row led to it. */
  readonly hops?: number;
  /** For a seed, the URLs that redirected to it. */
  readonly via?: readonly string[];
  /** How many pages in a row with no new content led to it. */
  readonly barren?: number;
  readonly suspect?: TrapReason;
  /** Set on a probe, which goes ahead of its host's queue to find the bottom of a tree. It is the tree's estimated size. */
  readonly scout?: number;
  /** It has been visited, and a shorter way to it was found since. Only its stored links are followed. */
  readonly again?: true;
}

export interface Queued extends Item {
  readonly host: string;
  readonly number: number;
}

/** A URL that a page led to, with why it will not be fetched if it will not. */
export interface Offer {
  readonly item: Item;
  readonly key: string;
  readonly refused?: SkipReason;
}

/** The least depth at which a URL has been found and, where depth is limited, whether it has been visited. */
export interface Seen {
  readonly depth: number;
  readonly done?: true;
}
