import type { Anchor } from '@webtable/engine/web';

export interface Link extends Anchor {
  readonly to: string;
}

/** Something other than a link that a page leads to: a part of it, a frame, or where it refreshes to. */
export interface Resource {
  readonly url: string;
  readonly role: 'asset' | 'frame' | 'refresh';
}

export interface Outlinks {
  readonly links: readonly Link[];
  readonly resources: readonly Resource[];
  /** The `#fragments` that it links to on its own site, by URL. Under its own URL are those that it lacks. */
  readonly fragments?: Readonly<Record<string, readonly string[]>>;
  /** Set if a robots meta tag asks that its links not be followed. */
  readonly nofollow?: boolean;
}

export const NO_OUTLINKS: Outlinks = { links: [], resources: [] };
