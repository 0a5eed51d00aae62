import { type Link, NO_OUTLINKS, type Outlinks } from '@webtable/content';
import { type Batch, WebtableError } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import type { ChangeKind, PageSummary, StoredChange, Version, Visit } from '../model.ts';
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
  /** Gives undefined if it is lost. */
  readonly body: () => Promise<Buffer | undefined>;
}

/** A version's links are stored as their difference from those of the version before. */
export type LinkStep = readonly [before: Outlinks, after: Outlinks];

export const linkStep = (before: Entry | undefined, { outlinks }: Entry): LinkStep => [
  before?.outlinks ?? NO_OUTLINKS,
  outlinks,
];

const NO_STEP: LinkStep = [NO_OUTLINKS, NO_OUTLINKS];

/** A page that changed while it could not be reached has an entry of each sort at one time. */
type Cause = 'version' | 'outage';

function asOvertaken(error: unknown): never {
  throw error instanceof WebtableError && error.code === 'CONFLICT' ? new Overtaken() : error;
}

const anchorOf = ({ texts, kind, rel }: Link): Omit<Link, 'to'> => ({ texts, kind, rel });

const sameOutlinks = (a: Outlinks, b: Outlinks): boolean =>
  a === b || (a.links.length === b.links.length && JSON.stringify(a) === JSON.stringify(b));

type AnchorEdit = readonly [target: string, anchor: Omit<Link, 'to'> | null];

/** The row key of each page whose links from here differ, with what they have become. */
function anchorEdits([before, after]: LinkStep): AnchorEdit[] {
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
  /** What `settle` must look at. There is a list, if only an empty one, once a version has been written or removed. */
  readonly #targets: string[][] = [];
  #bytes = 0;

  constructor(tables: Tables, key: string) {
    this.#tables = tables;
    this.#key = key;
    this.#host = hostKey(key);
  }

  get isEmpty(): boolean {
    return this.#steps.length === 0;
  }

  /** Whether work on a long history should commit this, and go on in another. */
  get isFull(): boolean {
    return this.#bytes + this.#steps.length * (this.#key.length + limits.cellOverheadBytes) >= limits.pieceBytes;
  }

  async add(before: Entry | undefined, entry: Entry): Promise<void> {
    const { version } = entry;
    if (version.digest !== before?.version.digest) this.putBody(version, await entry.body());
    this.replaceLinks(version.time, NO_STEP, linkStep(before, entry));
    this.#putVersion(version);
    this.#countVersion(before, version.time, 1);
  }

  /** Undoes `add` with the same arguments. */
  remove(before: Entry | undefined, entry: Entry): void {
    const { pages, bodies } = this.#tables;
    const { time: timestamp, sha1, change } = entry.version;
    this.replaceLinks(timestamp, linkStep(before, entry), NO_STEP);
    this.#withdrawChange(timestamp, change);
    this.#steps.push((batch) => batch.delete(bodies, sha1, { family: 'page', qualifier: this.#key, timestamp }));
    for (const family of ['contents', 'version'] as const)
      this.#steps.push((batch) => batch.delete(pages, this.#key, { family, qualifier: '', timestamp }));
    this.#countVersion(before, timestamp, -1);
  }

  /** Makes a version that came after `old`, which has been removed, come after `before`. */
  async rebase(old: Entry | undefined, before: Entry | undefined, entry: Entry): Promise<void> {
    const { version } = entry;
    if (version.digest === old?.version.digest && version.digest !== before?.version.digest)
      this.putBody(version, await entry.body());
    this.replaceLinks(version.time, linkStep(old, entry), linkStep(before, entry));
    this.replaceVersion(version.change, version);
    if (!before) this.#tally('pages', version.time, 1);
  }

  putBody(version: Version, body: Buffer | undefined): void {
    if (!body) return;
    const { time: timestamp } = version;
    this.#bytes += body.length;
    this.#steps.push((batch) => batch.put(this.#tables.pages, this.#key, { contents: { '': body } }, { timestamp }));
    this.listBody(version);
  }

  /** Lets the body that is stored at a version's time be found by its SHA-1. */
  listBody({ time: timestamp, sha1, size }: Version): void {
    if (size > 0 && sha1)
      this.#steps.push((batch) => batch.put(this.#tables.bodies, sha1, { page: [[this.#key, '']] }, { timestamp }));
  }

  /** Puts back a lost body, and has `settle` read the page again. */
  restoreBody(version: Version, body: Buffer): void {
    const key = this.#key;
    this.putBody(version, body);
    this.#targets.push([]);
    this.#sums.push((totals) => totals.noteChange(version.time));
    this.#steps.push((batch) => batch.put(this.#tables.pending, key, { rules: { '': [{ from: key, to: key }] } }));
  }

  /** Turns the cells that one step left at a time into those of another. With `always`, even if they should be alike. */
  replaceLinks(timestamp: number, old: LinkStep, now: LinkStep, always = false): void {
    if (!always && sameOutlinks(old[0], now[0]) && sameOutlinks(old[1], now[1])) return;
    const { pages } = this.#tables;
    const edits = anchorEdits(now);
    const put = edits.map(([target]) => target);
    const left = new Set(anchorEdits(old).map(([target]) => target));
    if (left.size > 0) for (const target of put) left.delete(target);
    for (const targets of [put, [...left]]) {
      if (targets.length > 0) this.#targets.push(targets);
      for (const target of targets) this.#bytes += target.length + this.#key.length + limits.cellOverheadBytes;
    }
    this.#steps.push((batch) => {
      for (const target of left) batch.delete(pages, target, { family: 'anchor', qualifier: this.#key, timestamp });
      for (const [target, anchor] of edits) batch.put(pages, target, { anchor: [[this.#key, anchor]] }, { timestamp });
    });
    const [before, outlinks] = now;
    if (!sameOutlinks(before, outlinks)) {
      for (const { to, texts } of outlinks.links) this.#bytes += to.length + (texts[0]?.length ?? 0);
      for (const { url } of outlinks.resources) this.#bytes += url.length;
      this.#steps.push((batch) => batch.put(pages, this.#key, { outlinks: { '': outlinks } }, { timestamp }));
    } else if (!sameOutlinks(...old))
      this.#steps.push((batch) => batch.delete(pages, this.#key, { family: 'outlinks', qualifier: '', timestamp }));
  }

  /** Stores a version's own cell and its change, in place of one whose change was `old`. */
  replaceVersion(old: ChangeKind | undefined, version: Version): void {
    this.#withdrawChange(version.time, old);
    this.#putVersion(version);
  }

  #putVersion({ time: timestamp, ...version }: Version): void {
    const { change: kind, status, location } = version;
    this.#targets.push([]);
    if (kind) this.addChange(timestamp, 'version', { kind, status, location });
    this.#steps.push((batch) => batch.put(this.#tables.pages, this.#key, { version: { '': version } }, { timestamp }));
  }

  #withdrawChange(time: number, change: ChangeKind | undefined): void {
    this.#targets.push([]);
    if (change) this.removeChange(time, 'version', change);
    if (change === 'changed')
      this.#steps.push((batch) =>
        batch.delete(this.#tables.feed, this.#key, { family: 'difference', qualifier: time }),
      );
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

  /** In place of one that is counted already. */
  putVisit(timestamp: number, visit: Visit): void {
    this.#steps.push((batch) => batch.put(this.#tables.pages, this.#key, { visit: { '': visit } }, { timestamp }));
  }

  addVisit(timestamp: number, visit: Visit): void {
    this.putVisit(timestamp, visit);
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

  /** `after` is undefined once the page has no visits left. Resolves to the summary as it is stored. */
  async commit(
    before: PageSummary | undefined,
    after: PageSummary | undefined,
    { beforeCommit, ...note }: Pick<PageNote, 'afresh'> & Pick<Write, 'beforeCommit'> = {},
  ): Promise<PageSummary | undefined> {
    const { db, pages, pending, writes } = this.#tables;
    if (db.shared) {
      this.#steps.push((batch) => batch.expect(pages, this.#key, 'summary', '', before));
      // A late capture may leave the rest of the summary as it was.
      if (before && after?.lastVisit === before.lastVisit) after = { ...after, edits: (before.edits ?? 0) + 1 };
    }
    const targets = this.#targets.length > 0 && [...new Set(this.#targets.flat())];
    if (targets) this.#steps.push((batch) => batch.put(pending, this.#key, { page: { '': { targets, ...note } } }));
    this.#count('pages', Math.sign(after?.versions ?? 0) - Math.sign(before?.versions ?? 0));
    if (!after || (before && after.lastVisit < before.lastVisit))
      this.#steps.push((batch) => batch.delete(pages, this.#key, { family: 'summary' }));
    if (after)
      this.#steps.push((batch) =>
        batch.put(pages, this.#key, { summary: { '': after } }, { timestamp: after.lastVisit }),
      );
    await writes.commit({ steps: this.#steps, sums: this.#sums, beforeCommit }).catch(asOvertaken);
    return after;
  }

  #countVersion(before: Entry | undefined, time: number, sign: number): void {
    this.versionsAdded += sign;
    this.#count('versions', sign);
    this.#tally('versions', time, sign);
    if (!before) this.#tally('pages', time, sign);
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
