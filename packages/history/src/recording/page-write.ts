import { type Batch, WebtableError } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import {
  type ChangeKind,
  type Link,
  NO_OUTLINKS,
  type Outlinks,
  type PageSummary,
  type StoredChange,
  type Version,
  type Visit,
} from '../model.ts';
import type { Counted } from '../reports/tally.ts';
import type { PageNote } from '../settling/pending.ts';
import { ALL_HOSTS, hostKey, type Tables } from '../tables.ts';
import type { HostCount, Totals } from './totals.ts';
import { Overtaken } from './turns.ts';
import type { Write } from './write-groups.ts';

/** A version with all that is stored at its time. */
export interface Entry {
  readonly version: Version;
  readonly outlinks: Outlinks;
  readonly body: () => Promise<Buffer>;
}

/** A page that changed while it could not be reached has an entry of each sort at one time. */
type Cause = 'version' | 'outage';

function asOvertaken(error: unknown): never {
  throw error instanceof WebtableError && error.code === 'CONFLICT' ? new Overtaken() : error;
}

const anchorOf = ({ texts, kind, rel }: Link): Omit<Link, 'to'> => ({ texts, kind, rel });

const sameOutlinks = (a: Outlinks, b: Outlinks): boolean =>
  a.links.length === b.links.length && JSON.stringify(a) === JSON.stringify(b);

type AnchorEdit = readonly [target: string, anchor: Omit<Link, 'to'> | null];

/** The row key of each page whose links from here differ, with what they have become. */
function anchorEdits(before: Outlinks, after: Outlinks): AnchorEdit[] {
  const edits: AnchorEdit[] = [];
  const left = new Map(before.links.map((link) => [link.to, link]));
  for (const link of after.links) {
    const old = left.size > 0 && left.get(link.to);
    if (old) left.delete(link.to);
    if (!old || JSON.stringify(old) !== JSON.stringify(link)) edits.push([rowKey(link.to), anchorOf(link)]);
  }
  for (const to of left.keys()) edits.push([rowKey(to), null]);
  return edits;
}

/**
 * One atomic change to a page's history. A version is stored as its difference from the one before, so `add` and
 * `remove` are given that one too. The page's summary is written last.
 */
export class PageWrite {
  readonly #tables: Tables;
  readonly #key: string;
  readonly #host: string;
  readonly #steps: ((batch: Batch) => unknown)[] = [];
  readonly #sums: ((totals: Totals) => void)[] = [];
  /** How many versions this adds to the page, or takes from it. */
  versionsAdded = 0;
  /** What `settle` must look at. There is a list, if only an empty one, for each version added or removed. */
  readonly #targets: string[][] = [];

  constructor(tables: Tables, key: string) {
    this.#tables = tables;
    this.#key = key;
    this.#host = hostKey(key);
  }

  async add(before: Entry | undefined, entry: Entry): Promise<void> {
    const { pages, bodies } = this.#tables;
    const { time: timestamp, digest, size, sha1 } = entry.version;
    if (digest !== before?.version.digest) {
      const body = await entry.body();
      this.#steps.push((batch) => batch.put(pages, this.#key, { contents: { '': body } }, { timestamp }));
      if (size > 0) this.#steps.push((batch) => batch.put(bodies, sha1, { page: [[this.#key, '']] }, { timestamp }));
    }
    this.addDerived(before, entry);
    this.versionsAdded++;
    this.#count('versions', 1);
    this.#tally('versions', timestamp, 1);
    if (!before) this.#tally('pages', timestamp, 1);
  }

  /** Undoes `add` with the same arguments. */
  remove(before: Entry | undefined, entry: Entry): void {
    const { pages, bodies } = this.#tables;
    const { time: timestamp, sha1 } = entry.version;
    this.removeDerived(before, entry);
    this.#steps.push((batch) => batch.delete(bodies, sha1, { family: 'page', qualifier: this.#key, timestamp }));
    this.#steps.push((batch) => batch.delete(pages, this.#key, { family: 'contents', qualifier: '', timestamp }));
    this.versionsAdded--;
    this.#count('versions', -1);
    this.#tally('versions', timestamp, -1);
    if (!before) this.#tally('pages', timestamp, -1);
  }

  /** The part of `add` that depends on how the body is read. */
  addDerived(before: Entry | undefined, { version: { time: timestamp, ...version }, outlinks }: Entry): void {
    const { pages } = this.#tables;
    const { change: kind, status, location } = version;
    const old = before?.outlinks ?? NO_OUTLINKS;
    const edits = this.#anchorEdits(old, outlinks);
    this.#steps.push((batch) => {
      for (const [target, anchor] of edits) batch.put(pages, target, { anchor: [[this.#key, anchor]] }, { timestamp });
    });
    if (kind) this.addChange(timestamp, 'version', { kind, status, location });
    if (!sameOutlinks(outlinks, old))
      this.#steps.push((batch) => batch.put(pages, this.#key, { outlinks: { '': outlinks } }, { timestamp }));
    this.#steps.push((batch) => batch.put(pages, this.#key, { version: { '': version } }, { timestamp }));
  }

  /** Undoes `addDerived` with the same arguments. */
  removeDerived(before: Entry | undefined, { version: { time: timestamp, change }, outlinks }: Entry): void {
    const { pages, feed } = this.#tables;
    for (const [target] of this.#anchorEdits(before?.outlinks ?? NO_OUTLINKS, outlinks))
      this.#steps.push((batch) => batch.delete(pages, target, { family: 'anchor', qualifier: this.#key, timestamp }));
    if (change) this.removeChange(timestamp, 'version', change);
    if (change === 'changed')
      this.#steps.push((batch) => batch.delete(feed, this.#key, { family: 'difference', qualifier: timestamp }));
    for (const family of ['outlinks', 'version'] as const)
      this.#steps.push((batch) => batch.delete(pages, this.#key, { family, qualifier: '', timestamp }));
  }

  addChange(time: number, cause: Cause, change: StoredChange): void {
    this.#sums.push((totals) => totals.noteChange(time));
    for (const row of [this.#host, ALL_HOSTS])
      this.#steps.push((batch) =>
        batch.put(this.#tables.changes, row, { change: [[[time, this.#key, cause], change]] }, { timestamp: time }),
      );
    if (change.kind !== 'new') {
      this.#count('changes', 1);
      this.#tally('changes', time, 1);
    }
  }

  removeChange(time: number, cause: Cause, kind: ChangeKind): void {
    this.#sums.push((totals) => totals.noteChange(time));
    for (const row of [this.#host, ALL_HOSTS])
      this.#steps.push((batch) =>
        batch.delete(this.#tables.changes, row, { family: 'change', qualifier: [time, this.#key, cause] }),
      );
    if (kind !== 'new') {
      this.#count('changes', -1);
      this.#tally('changes', time, -1);
    }
  }

  addVisit(timestamp: number, visit: Visit): void {
    this.#steps.push((batch) => batch.put(this.#tables.pages, this.#key, { visit: { '': visit } }, { timestamp }));
    this.#sums.push((totals) => totals.visit(this.#host, timestamp));
    this.#countVisit(visit, 1);
    this.#tally('visits', timestamp, 1);
  }

  removeVisit(timestamp: number, visit: Visit): void {
    this.#steps.push((batch) =>
      batch.delete(this.#tables.pages, this.#key, { family: 'visit', qualifier: '', timestamp }),
    );
    this.#countVisit(visit, -1);
    this.#tally('visits', timestamp, -1);
  }

  /** `after` is undefined once the page has no visits left. */
  commit(
    before: PageSummary | undefined,
    after: PageSummary | undefined,
    { beforeCommit, ...note }: Pick<PageNote, 'afresh'> & Pick<Write, 'beforeCommit'> = {},
  ): Promise<void> {
    const { db, pages, pending, writes } = this.#tables;
    if (db.shared) {
      this.#steps.push((batch) => batch.expect(pages, this.#key, 'summary', '', before));
      // A late capture may leave the rest of the summary as it was.
      if (before && after?.lastVisit === before.lastVisit) after = { ...after, edits: (before.edits ?? 0) + 1 };
    }
    const targets = this.#targets.length > 1 ? [...new Set(this.#targets.flat())] : this.#targets[0];
    if (targets) this.#steps.push((batch) => batch.put(pending, this.#key, { page: { '': { targets, ...note } } }));
    this.#count('pages', Math.sign(after?.versions ?? 0) - Math.sign(before?.versions ?? 0));
    if (after)
      this.#steps.push((batch) =>
        batch.put(pages, this.#key, { summary: { '': after } }, { timestamp: after.lastVisit }),
      );
    else this.#steps.push((batch) => batch.delete(pages, this.#key, { family: 'summary' }));
    const written = writes.commit({ steps: this.#steps, sums: this.#sums, beforeCommit });
    return db.shared ? written.catch(asOvertaken) : written;
  }

  #anchorEdits(before: Outlinks, after: Outlinks): AnchorEdit[] {
    const edits = anchorEdits(before, after);
    this.#targets.push(edits.map(([target]) => target));
    return edits;
  }

  #countVisit({ state, size = 0 }: Visit, sign: number): void {
    this.#count('visits', sign);
    this.#count('failures', state ? 0 : sign);
    this.#count('bytes', sign * size);
  }

  #count(name: HostCount, by: number): void {
    if (by !== 0) this.#sums.push((totals) => totals.count(this.#host, name, by));
  }

  #tally(name: Counted, time: number, by: number): void {
    this.#sums.push((totals) => totals.tally(this.#host, name, time, by));
  }
}
