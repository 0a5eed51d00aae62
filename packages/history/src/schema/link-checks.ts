import { json, type Schema } from '@webtable/engine';

/** What came of trying a link that a crawl does not follow. */
export interface LinkCheck {
  /** Its status or, if there was no response, a word such as `timeout`. */
  readonly outcome: string;
  readonly location?: string;
}

/** A row for each URL that has been tried, and a cell for each time. */
export const LINK_CHECKS = {
  check: { value: json<LinkCheck>(), compression: 'deflate' },
  /** In the row of all hosts: how many cells have been written. */
  written: { value: 'counter' },
} as const satisfies Schema;
