import { json, type Schema } from '@webtable/engine';

/** What came of trying a link that a crawl does not follow. */
export interface LinkCheck {
  /** Its status or, if there was no response, a word such as `timeout`. */
  readonly outcome: string;
  readonly location?: string;
}

export const LINK_CHECKS = {
  /** A row for each URL that has been tried, and a cell for each time that it was. */
  check: { value: json<LinkCheck>(), compression: 'deflate' },
  /** In the row of all hosts: how many of those cells there are in each minute since 1970. */
  minute: { value: 'counter', qualifier: 'integer desc' },
} as const satisfies Schema;
