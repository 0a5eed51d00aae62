import type { Tables } from '../schema/tables.ts';
import { Sites } from '../sites/sites.ts';
import { Committer } from './committer.ts';
import { Locks } from './locks.ts';
import { RecentTexts } from './recent-texts.ts';

/** What all parts of one open history share. */
export interface Store {
  readonly tables: Tables;
  readonly sites: Sites;
  /** By row key. Hold a page's lock from reading it until its write is committed. */
  readonly locks: Locks;
  readonly committer: Committer;
  readonly recent: RecentTexts;
}

export function newStore(tables: Tables): Store {
  const [sites, committer] = [new Sites(tables), new Committer(tables)];
  return { tables, sites, committer, locks: new Locks(), recent: new RecentTexts() };
}
