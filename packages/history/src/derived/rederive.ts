// Makes a page's versions, links, changes and summary again from its visits and bodies, in batches of a bounded size.
// After each batch the page is whole, with its older versions read anew and the rest as they were.

import { analyserName, kindOf, type Rules } from '@webtable/content';
import { header, isSuccess } from '@webtable/content/http';
import { LostBody } from '../record/bodies.ts';
import { isSwitch } from '../record/drawing-switch.ts';
import { entryOf } from '../record/entry.ts';
import { momentsOf } from '../record/moments.ts';
import { outageOf } from '../record/outages.ts';
import { type Entry, WritePlanner } from '../record/page-write.ts';
import { withVisit } from '../record/record.ts';
import type { Store } from '../record/store.ts';
import { Timeline } from '../record/timeline.ts';
import { type PageSummary, type State, sameAnswer, stateIn, type Version, type Visit } from '../schema/model.ts';
import { hostKey, type Tables } from '../schema/tables.ts';
import type { Failures } from './failures.ts';

export interface Rederiving {
  readonly rules: Rules;
  /** Reads every version again. Otherwise, those already read under these rules are skipped. */
  readonly afresh?: boolean;
  /** Marks versions that the new rules make no change, so that a limit on changes does not then remove them. */
  readonly sparesChanges?: boolean;
  readonly failures: Failures;
}

/** Whether any version of a page was read by another analyser, or under other rules. */
export async function isStale({ pages }: Tables, key: string, rules: Rules): Promise<boolean> {
  const name = analyserName(rules);
  for await (const { value } of pages.versions(key, 'version', '')) if (value.analyser !== name) return true;
  return false;
}

/** Stands in for a version's own visit once that is lost, since exports and replay find versions by their visits. */
function visitFor(version: Version): Visit {
  const { status, location, type, size } = version;
  const headers = Object.entries({ 'content-type': type, ...(location && { location }) });
  return { status, headers, size, state: stateIn(version), drew: version.drawn ? true : undefined };
}

class Rederivation {
  readonly #store: Store;
  readonly #key: string;
  readonly #options: Rederiving;
  readonly #timeline: Timeline;
  #plan: WritePlanner;
  /** Reports of outages are committed apart, since any number of them may lie between two versions. */
  #outages: WritePlanner;
  #stored: PageSummary | undefined;
  /** The version before, as it is stored and as it will be, and the last one that had content. */
  #oldBefore: Entry | undefined;
  #before: Entry | undefined;
  #lastContent: Version | undefined;
  /** Set until a write has asked for the page to be indexed from scratch. */
  #afresh: true | undefined;

  constructor(store: Store, key: string, options: Rederiving) {
    this.#store = store;
    this.#key = key;
    this.#options = options;
    this.#timeline = new Timeline(store.tables, key, options.rules);
    this.#plan = new WritePlanner(key);
    this.#outages = new WritePlanner(key);
    this.#afresh = options.afresh || undefined;
  }

  async run(): Promise<number> {
    this.#stored = await this.#store.tables.pages.value(this.#key, 'summary', '');
    let summary: PageSummary | undefined;
    let versions = 0;
    for await (const moment of momentsOf(this.#store.tables.pages, this.#key)) {
      const { time, version, missing, visit = visitFor(version as Version) } = moment;
      const old = version ?? (missing && (await this.#unread(time, missing, visit)));
      if (old) {
        await this.#version(await this.#timeline.entry(old), !version);
        versions++;
      }
      if (!moment.visit) this.#plan.addVisit(time, visit);
      if (this.#options.afresh) await this.#outage(time, visit, summary?.failures ?? 0);
      summary = withVisit(summary, time, visit, versions);
    }
    await this.#commitOutages();
    await this.#commit(summary);
    return versions;
  }

  /** Rebuilds a version whose own cell is lost, as far as its visit allows. */
  async #unread(time: number, state: State, { status, headers, size = 0 }: Visit): Promise<Version> {
    const { changes, pages } = this.#store.tables;
    // A 304 starts a version only where it was drawn or a late capture has split an earlier one, and says nothing of the body.
    if (status === 304)
      for await (const { value } of pages.versions(this.#key, 'visit', '', { at: time }))
        if (value.status !== 304 && sameAnswer(value.state, state)) return this.#unread(time, state, value);
    const type = header(headers, 'content-type') ?? '';
    const change = (await changes.value(hostKey(this.#key), 'change', [time, this.#key, 'version']))?.kind;
    const kind = kindOf(type, Buffer.alloc(0));
    return { ...state, time, type, size, sha1: '', kind, fingerprint: state.digest, analyser: '', change };
  }

  async #version(old: Entry, missing: boolean): Promise<void> {
    const { afresh, sparesChanges } = this.#options;
    const { time, change: oldChange, wasChange } = old.version;
    if (this.#plan.isFull) {
      this.#plan.replaceStep(time, [this.#oldBefore, old], [this.#before, old]);
      await this.#commit(this.#stored);
      this.#oldBefore = this.#before;
    }
    const read = await this.#read(old);
    const isRead = read.version !== old.version;
    // The oldest versions keep their kind of change, since it may depend on content that retention has removed.
    // So does a change where drawing starts again, unless the rules differ: it may be from a drawn page that is removed.
    const stands =
      oldChange &&
      this.#before &&
      isSwitch(this.#before.version, old.version) &&
      old.version.analyser === read.version.analyser;
    const change =
      (this.#lastContent && !stands) || (missing && !oldChange)
        ? await this.#timeline.change(this.#before, read, this.#lastContent, missing || oldChange !== undefined)
        : oldChange;
    const spared = (!change && (wasChange || (sparesChanges && oldChange !== undefined))) || undefined;
    const entry = { ...read, version: { ...read.version, change, wasChange: spared } };
    this.#plan.replaceStep(time, [this.#oldBefore, old], [this.#before, entry], afresh);
    if (isRead || change !== oldChange || afresh || missing) {
      // The oldest version's change cannot be weighed again, since the version before it is gone.
      const { changes } = this.#store.tables;
      const isOrphan = change === 'changed' && !this.#before;
      const kept = isOrphan
        ? await changes.value(hostKey(this.#key), 'change', [time, this.#key, 'version'])
        : undefined;
      this.#plan.replaceVersion(oldChange, entry.version, kept);
    }
    if (afresh && isRead && entry.version.digest !== this.#before?.version.digest) this.#plan.listBody(entry.version);
    [this.#oldBefore, this.#before] = [old, entry];
    if (isSuccess(entry.version.status)) this.#lastContent = entry.version;
  }

  /** A version whose body is lost stays as it was last read, less any field that has been removed. */
  async #read(old: Entry): Promise<Entry> {
    const { rules, afresh, failures } = this.#options;
    const { time, type, analyser } = old.version;
    if (!afresh && analyser === analyserName(rules)) return old;
    const [body, drawn] = [await old.body(), await old.drawn()];
    if (!body || (old.version.drawn && !drawn)) {
      failures.add(this.#key, 'read', new LostBody(this.#key, time, body ? 'drawn page' : 'body'));
      const kept = Object.entries(old.fields ?? {}).filter(([name]) => Object.hasOwn(rules.fields ?? {}, name));
      return { ...old, fields: Object.fromEntries(kept) };
    }
    const { text, version, outlinks, fields } = await entryOf(
      this.#key,
      time,
      old.version,
      { type, body, drawn },
      rules,
    );
    this.#store.recent.keep(this.#key, version, text);
    return { ...old, version, outlinks, fields };
  }

  async #outage(time: number, visit: Visit, failures: number): Promise<void> {
    const kind = outageOf(visit, failures);
    if (!kind) return;
    this.#outages.removeChange(time, 'outage', kind);
    this.#outages.addChange(time, 'outage', { kind, status: visit.status, message: visit.message });
    if (this.#outages.isFull) await this.#commitOutages();
  }

  async #commitOutages(): Promise<void> {
    if (!this.#outages.isEmpty)
      this.#stored = await this.#store.committer.commit(this.#outages.finish(this.#stored, this.#stored));
    this.#outages = new WritePlanner(this.#key);
  }

  async #commit(summary: PageSummary | undefined): Promise<void> {
    this.#stored = await this.#store.committer.commit(this.#plan.finish(this.#stored, summary, this.#afresh));
    [this.#plan, this.#afresh] = [new WritePlanner(this.#key), undefined];
    this.#options.failures.signal?.throwIfAborted();
  }
}

/** Resolves to the page's number of versions. */
export function rederive(store: Store, key: string, options: Rederiving): Promise<number> {
  return new Rederivation(store, key, options).run();
}
