// A page's write is planned here as plain data, and `committer.ts` stores it. Planning changes nothing in the database.
import { bodyDigest, type Link, NO_OUTLINKS, type Outlinks, type Weighed } from '@webtable/content';
import { parseNumber } from '@webtable/content/values';
import type { CellsToPut, Deletion, Table } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import { type Counted, type HostCounts, noHostCounts } from '../schema/counters.ts';
import type { StoredValue } from '../schema/fields.ts';
import { mayAlterImageChanges } from '../schema/images.ts';
import type { ChangeKind, PageSummary, StoredChange, Version, Visit } from '../schema/model.ts';
import type { NewerTable } from '../schema/newer-table.ts';
import { ALL_HOSTS, hostKey, type Tables } from '../schema/tables.ts';

export type WrittenTable =
  'pages' | 'bodies' | 'changes' | 'feed' | 'pending' | 'fields' | 'alerts' | 'images' | 'drawings';
export type SchemaOf<Name extends WrittenTable> =
  Tables[Name] extends Table<infer S> ? S : Tables[Name] extends NewerTable<infer S> ? S : never;

/** Cells to put in one row, or to delete from it. */
export type Mutation = {
  [Name in WrittenTable]: { readonly table: Name; readonly row: string } & (
    | { readonly put: CellsToPut<SchemaOf<Name>>; readonly timestamp?: number }
    | { readonly delete: Deletion<SchemaOf<Name>> }
  );
}[WrittenTable];

/** One atomic change to a page's history. */
export interface PageWrite {
  readonly key: string;
  /** In the order in which they apply. */
  readonly mutations: readonly Mutation[];
  /** The summary that the plan was made from, and the one that replaces it. A page with no visits has none. */
  readonly before: PageSummary | undefined;
  readonly after: PageSummary | undefined;
  /** What to add to the host's counters, and to its activity at given times. */
  readonly counts: Readonly<HostCounts>;
  readonly activity: readonly (readonly [name: Counted, time: number, by: number])[];
  /** The time of the visit that it adds, if any. */
  readonly visitedAt: number | undefined;
  /** The times at which changes are added or removed, so that the feed is out of date there. */
  readonly changeTimes: readonly number[];
}

/** A version with all that is stored at its time. */
export interface Entry {
  readonly version: Version;
  readonly outlinks: Outlinks;
  /** The text of each of its rules' fields. */
  readonly fields?: Readonly<Record<string, string>>;
  /** Gives undefined if it is lost. */
  readonly body: () => Promise<Buffer | undefined>;
  /** Gives undefined if it has no drawn page, or that is lost. */
  readonly drawn: () => Promise<Buffer | undefined>;
}

/** A version's links and fields are stored as their difference from those of the version before. */
export type Step = readonly [before: Entry | undefined, after: Entry | undefined];
type LinkStep = readonly [before: Outlinks, after: Outlinks];

const NO_STEP: Step = [undefined, undefined];

const linksOf = ([before, after]: Step): LinkStep => [before?.outlinks ?? NO_OUTLINKS, after?.outlinks ?? NO_OUTLINKS];

function storedValue(text: string, { kind, language }: Version): StoredValue {
  // In JSON a bare number has a decimal point, whatever the language.
  const isBare = kind === 'text' && /^-?[\d.]+$/.test(text);
  return { text, number: parseNumber(text, isBare ? 'en' : language) };
}

/** The name of each field that differs, with what it has become. */
function fieldEdits([before, after]: Step): [name: string, value: StoredValue | null][] {
  const left = new Map(Object.entries(before?.fields ?? {}));
  const edits: [string, StoredValue | null][] = [];
  for (const [name, text] of Object.entries(after?.fields ?? {})) {
    if (left.get(name) !== text) edits.push([name, storedValue(text, (after as Entry).version)]);
    left.delete(name);
  }
  for (const name of left.keys()) edits.push([name, null]);
  return edits;
}

/** What made a change. A page that was edited during an outage has one of each at the same time. */
type Cause = 'version' | 'outage' | 'image';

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
    if (!old || JSON.stringify(old) !== JSON.stringify(link)) edits.push([pageKey(link.to), anchorOf(link)]);
  }
  for (const to of left.keys()) edits.push([pageKey(to), null]);
  return edits;
}

/**
 * Builds a `PageWrite`. A version is stored as its difference from the one before, so `add` and `remove` are given that
 * one too.
 */
export class WritePlanner {
  /** The counters so far. `versions` is how many the page gains or loses. */
  readonly counts = noHostCounts();
  readonly #key: string;
  readonly #mutations: Mutation[] = [];
  readonly #activity: [Counted, number, number][] = [];
  readonly #changeTimes: number[] = [];
  #visitedAt: number | undefined;
  /** Whether the search index must look at the page again, and at the pages that its changed links lead to. */
  #versionsChanged = false;
  readonly #targets = new Set<string>();
  #bytes = 0;

  constructor(key: string) {
    this.#key = key;
  }

  get isEmpty(): boolean {
    return this.#mutations.length === 0;
  }

  /** Whether work on a long history should commit this write, and continue in another. */
  get isFull(): boolean {
    const overhead = this.#mutations.length * (this.#key.length + limits.cellOverheadBytes);
    return this.#bytes + overhead >= limits.pageWriteBytes;
  }

  async add(before: Entry | undefined, entry: Entry): Promise<void> {
    const { version } = entry;
    if (version.digest !== before?.version.digest) this.#putBody(version, await entry.body());
    if (version.drawn && version.drawn !== before?.version.drawn) this.#putDrawn(version, await entry.drawn());
    this.replaceStep(version.time, NO_STEP, [before, entry]);
    this.#putVersion(version);
    this.#countVersion(before, version.time, 1);
    if (mayAlterImageChanges(before?.version, version)) this.#noteImages(version.time);
  }

  /** Undoes `add` with the same arguments. */
  remove(before: Entry | undefined, entry: Entry): void {
    const { time: timestamp, sha1, change } = entry.version;
    this.replaceStep(timestamp, [before, entry], NO_STEP);
    this.#withdrawChange(timestamp, change);
    this.#mutations.push({ table: 'bodies', row: sha1, delete: { family: 'page', qualifier: this.#key, timestamp } });
    this.#deleteOwn('contents', timestamp);
    this.#deleteOwn('version', timestamp);
    if (entry.version.drawn) this.#deleteDrawing('html', timestamp);
    this.#countVersion(before, timestamp, -1);
    this.#noteImages(timestamp);
  }

  /** Makes a version that came after `old`, which has been removed, come after `before`. */
  async rebase(old: Entry | undefined, before: Entry | undefined, entry: Entry): Promise<void> {
    const { version } = entry;
    if (version.digest === old?.version.digest && version.digest !== before?.version.digest)
      this.#putBody(version, await entry.body());
    if (version.drawn && version.drawn === old?.version.drawn && version.drawn !== before?.version.drawn)
      this.#putDrawn(version, await entry.drawn());
    this.replaceStep(version.time, [old, entry], [before, entry]);
    // Its change keeps its weight, but what went and came must be worked out again.
    this.#versionsChanged = true;
    if (version.change) this.#changeTimes.push(version.time);
    this.#forgetDifference(version.time, version.change);
    if (!before) this.#activity.push(['pages', version.time, 1]);
  }

  /** Lets the body that is stored at a version's time be found by its SHA-1. */
  listBody({ time: timestamp, sha1, size }: Version): void {
    if (size > 0 && sha1)
      this.#mutations.push({ table: 'bodies', row: sha1, put: { page: [[this.#key, '']] }, timestamp });
  }

  /** Puts back a lost body or drawn page, and has `updateDerived` read the page again. */
  restore(part: 'digest' | 'drawn', version: Version, bytes: Buffer): void {
    const key = this.#key;
    if (part === 'drawn') this.#putDrawn(version, bytes);
    else this.#putBody(version, bytes);
    this.#versionsChanged = true;
    this.#changeTimes.push(version.time);
    this.#mutations.push({ table: 'pending', row: key, put: { rules: { '': [{ from: key, to: key }] } } });
  }

  /** Replaces the cells of links and fields that step `old` wrote at a time. `always` rewrites equal links too. */
  replaceStep(timestamp: number, old: Step, now: Step, always = false): void {
    this.#replaceLinks(timestamp, linksOf(old), linksOf(now), always);
    const [row, edits] = [this.#key, fieldEdits(now)];
    for (const [qualifier] of fieldEdits(old))
      this.#mutations.push({ table: 'fields', row, delete: { family: 'field', qualifier, timestamp } });
    if (edits.length > 0) this.#mutations.push({ table: 'fields', row, put: { field: edits }, timestamp });
    for (const [, value] of edits) this.#bytes += value?.text.length ?? 0;
  }

  #replaceLinks(timestamp: number, old: LinkStep, now: LinkStep, always: boolean): void {
    if (!always && sameOutlinks(old[0], now[0]) && sameOutlinks(old[1], now[1])) return;
    const stale = new Set(anchorEdits(old).map(([target]) => target));
    for (const [row, anchor] of anchorEdits(now)) {
      if (stale.size > 0) stale.delete(row);
      this.#editAnchor({ table: 'pages', row, put: { anchor: [[this.#key, anchor]] }, timestamp });
    }
    for (const row of stale)
      this.#editAnchor({ table: 'pages', row, delete: { family: 'anchor', qualifier: this.#key, timestamp } });
    const [before, outlinks] = now;
    if (!sameOutlinks(before, outlinks)) {
      for (const { to, texts } of outlinks.links) this.#bytes += to.length + (texts[0]?.length ?? 0);
      for (const { url } of outlinks.resources) this.#bytes += url.length;
      this.#putOwn({ outlinks: { '': outlinks } }, timestamp);
    } else if (!sameOutlinks(...old)) this.#deleteOwn('outlinks', timestamp);
  }

  /** Stores a version's own cell and its change, in place of one whose change was `old`. */
  replaceVersion(old: ChangeKind | undefined, version: Version, weighed?: Partial<Weighed>): void {
    this.#withdrawChange(version.time, old);
    this.#putVersion(version, weighed);
    this.#noteImages(version.time);
  }

  addChange(timestamp: number, cause: Cause, change: StoredChange): void {
    const qualifier = [timestamp, this.#key, cause] as const;
    for (const row of [hostKey(this.#key), ALL_HOSTS])
      this.#mutations.push({ table: 'changes', row, put: { change: [[qualifier, change]] }, timestamp });
    this.#countChange(change.kind, timestamp, 1);
  }

  removeChange(time: number, cause: Cause, kind: ChangeKind): void {
    const qualifier = [time, this.#key, cause] as const;
    for (const row of [hostKey(this.#key), ALL_HOSTS])
      this.#mutations.push({ table: 'changes', row, delete: { family: 'change', qualifier } });
    this.#countChange(kind, time, -1);
  }

  putScreenshot(timestamp: number, png: Uint8Array): void {
    const put = { screenshot: { '': { digest: bodyDigest(png), size: png.length } }, png: { '': png } };
    this.#bytes += png.length;
    this.#mutations.push({ table: 'drawings', row: this.#key, put, timestamp });
  }

  removeScreenshot(timestamp: number): void {
    this.#deleteDrawing('screenshot', timestamp);
    this.#deleteDrawing('png', timestamp);
  }

  /** Removes every drawn page and screenshot, including any that damage has parted from its version. */
  removeDrawings(): void {
    const deletions = [{ family: 'html' }, { family: 'screenshot' }, { family: 'png' }] as const;
    for (const each of deletions) this.#mutations.push({ table: 'drawings', row: this.#key, delete: each });
  }

  /** Overwrites a visit that is counted already. */
  putVisit(time: number, visit: Visit): void {
    this.#putOwn({ visit: { '': visit } }, time);
  }

  addVisit(time: number, visit: Visit): void {
    this.putVisit(time, visit);
    this.#visitedAt = Math.max(time, this.#visitedAt ?? time);
    this.#countVisit(visit, time, 1);
  }

  removeVisit(time: number, visit: Visit): void {
    this.#deleteOwn('visit', time);
    this.#countVisit(visit, time, -1);
  }

  /** Ends the plan. With `afresh`, the page will be indexed again from scratch. */
  finish(before: PageSummary | undefined, after: PageSummary | undefined, afresh?: true): PageWrite {
    // A late visit may show that an image stayed the same for longer than was known.
    if (before && this.#visitedAt !== undefined && this.#visitedAt < before.lastVisit)
      this.#noteImages(this.#visitedAt);
    const [key, mutations, counts, activity] = [this.#key, this.#mutations, this.counts, this.#activity];
    if (this.#versionsChanged || this.#targets.size > 0)
      mutations.push({ table: 'pending', row: key, put: { page: { '': { targets: [...this.#targets], afresh } } } });
    counts.pages = Math.sign(after?.versions ?? 0) - Math.sign(before?.versions ?? 0);
    return {
      key,
      mutations,
      before,
      after,
      counts,
      activity,
      visitedAt: this.#visitedAt,
      changeTimes: this.#changeTimes,
    };
  }

  #putOwn(put: CellsToPut<SchemaOf<'pages'>>, timestamp: number): void {
    this.#mutations.push({ table: 'pages', row: this.#key, put, timestamp });
  }

  #deleteOwn(family: 'contents' | 'version' | 'outlinks' | 'visit', timestamp: number): void {
    this.#mutations.push({ table: 'pages', row: this.#key, delete: { family, qualifier: '', timestamp } });
  }

  /** Has `updateDerived` work out again which replaced images were changes of pages, from this time on. */
  #noteImages(time: number): void {
    this.#mutations.push({ table: 'images', row: this.#key, put: { pending: [[time, '']] } });
  }

  #editAnchor(mutation: Mutation): void {
    this.#mutations.push(mutation);
    this.#targets.add(mutation.row);
    this.#bytes += mutation.row.length;
  }

  #putBody(version: Version, body: Buffer | undefined): void {
    if (!body) return;
    this.#bytes += body.length;
    this.#putOwn({ contents: { '': body } }, version.time);
    this.listBody(version);
  }

  #putDrawn({ time: timestamp }: Version, html: Buffer | undefined): void {
    if (!html) return;
    this.#bytes += html.length;
    this.#mutations.push({ table: 'drawings', row: this.#key, put: { html: { '': html } }, timestamp });
  }

  #deleteDrawing(family: keyof SchemaOf<'drawings'>, timestamp: number): void {
    this.#mutations.push({ table: 'drawings', row: this.#key, delete: { family, qualifier: '', timestamp } });
  }

  #putVersion({ time, ...version }: Version, { weight, reason }: Partial<Weighed> = {}): void {
    const { change: kind, status, location } = version;
    this.#versionsChanged = true;
    if (kind) this.addChange(time, 'version', { kind, status, location, weight, reason });
    this.#putOwn({ version: { '': version } }, time);
  }

  #withdrawChange(time: number, change: ChangeKind | undefined): void {
    this.#versionsChanged = true;
    if (change) this.removeChange(time, 'version', change);
    this.#forgetDifference(time, change);
  }

  #forgetDifference(time: number, change: ChangeKind | undefined): void {
    if (change === 'changed')
      this.#mutations.push({ table: 'feed', row: this.#key, delete: { family: 'difference', qualifier: time } });
  }

  #countVersion(before: Entry | undefined, time: number, sign: number): void {
    this.#count('versions', time, sign);
    if (!before) this.#activity.push(['pages', time, sign]);
  }

  #countChange(kind: ChangeKind, time: number, sign: number): void {
    this.#changeTimes.push(time);
    if (kind !== 'new') this.#count('changes', time, sign);
  }

  #countVisit({ state, size = 0 }: Visit, time: number, sign: number): void {
    this.#count('visits', time, sign);
    if (!state) this.counts.failures += sign;
    this.counts.bytes += sign * size;
  }

  #count(name: Counted, time: number, by: number): void {
    this.counts[name] += by;
    this.#activity.push([name, time, by]);
  }
}
