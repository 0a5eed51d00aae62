// Makes a page's versions, links, changes and summary again from its visits and bodies, in batches of a bounded size.
// After each batch the page is whole, with its older versions read anew and the rest as they were.

import { analyserName, kindOf, type Rules } from '@webtable/content';
import { header, isSuccess } from '@webtable/content/http';
import { urlOf } from '@webtable/engine/web';
import { LostBody } from '../bodies.ts';
import { type PageSummary, type State, sameState, type Version, type Visit } from '../model.ts';
import { momentsOf } from '../recording/moments.ts';
import { outageOf } from '../recording/outages.ts';
import { type Entry, linkStep, PageWrite } from '../recording/page-write.ts';
import { entryOf } from '../recording/record.ts';
import { withVisit } from '../recording/summary.ts';
import { Timeline } from '../recording/timeline.ts';
import type { RecentTexts } from '../search/recent-texts.ts';
import { hostKey, type Tables } from '../tables.ts';
import type { Failures } from './failures.ts';

export interface Rederiving {
  readonly rules: Rules;
  /** Trusts no derived cell. Otherwise the versions that were read under these rules are not read again. */
  readonly afresh?: boolean;
  /** Marks the versions that cease to be changes, so that a new rule never removes one by itself. */
  readonly sparesChanges?: boolean;
  readonly recent: RecentTexts;
  readonly failures: Failures;
}

/** Whether any version of a page was read by another analyser, or under other rules. */
export async function isStale({ pages }: Tables, key: string, rules: Rules): Promise<boolean> {
  const name = analyserName(rules);
  for await (const { value } of pages.versions(key, 'version', '')) if (value.analyser !== name) return true;
  return false;
}

class Rederivation {
  readonly #tables: Tables;
  readonly #key: string;
  readonly #options: Rederiving;
  readonly #timeline: Timeline;
  #write: PageWrite;
  /** Reports of outages are committed apart, since any number of them may lie between two versions. */
  #outages: PageWrite;
  #stored: PageSummary | undefined;
  /** The version before, as it is stored and as it will be, and the last one that had content. */
  #oldBefore: Entry | undefined;
  #before: Entry | undefined;
  #lived: Version | undefined;
  /** Set until the index has been told to trust nothing that it has of the page. */
  #afresh: true | undefined;

  constructor(tables: Tables, key: string, options: Rederiving) {
    this.#tables = tables;
    this.#key = key;
    this.#options = options;
    this.#timeline = new Timeline(tables, key, options.rules);
    this.#write = new PageWrite(tables, key);
    this.#outages = new PageWrite(tables, key);
    this.#afresh = options.afresh || undefined;
  }

  async run(): Promise<number> {
    this.#stored = await this.#tables.pages.value(this.#key, 'summary', '');
    let summary: PageSummary | undefined;
    let versions = 0;
    for await (const { time, version, visit, missing } of momentsOf(this.#tables.pages, this.#key)) {
      const old = version ?? (missing && (await this.#unread(time, missing, visit as Visit)));
      if (old) {
        await this.#version(await this.#timeline.entry(old), !version);
        versions++;
      }
      if (visit && this.#options.afresh) await this.#outage(time, visit, summary?.failures ?? 0);
      summary = visit
        ? withVisit(summary, time, visit, versions)
        : { versions, lastVisit: time, lastSeen: time, failures: 0 };
    }
    await this.#commitOutages();
    await this.#commit(summary);
    return versions;
  }

  /** What a visit tells of a version whose own cell is lost. */
  async #unread(time: number, state: State, { status, headers, size = 0 }: Visit): Promise<Version> {
    const { changes, pages } = this.#tables;
    // A 304 starts a version only where a late capture has split an earlier one, and says nothing of the body.
    if (status === 304)
      for await (const { value } of pages.versions(this.#key, 'visit', '', { at: time }))
        if (value.status !== 304 && sameState(value.state, state)) return this.#unread(time, state, value);
    const type = header(headers, 'content-type') ?? '';
    const change = (await changes.value(hostKey(this.#key), 'change', [time, this.#key, 'version']))?.kind;
    const kind = kindOf(type, Buffer.alloc(0));
    return { ...state, time, type, size, sha1: '', kind, fingerprint: state.digest, analyser: '', change };
  }

  async #version(old: Entry, missing: boolean): Promise<void> {
    const { afresh, sparesChanges } = this.#options;
    const { time, change: oldChange, wasChange } = old.version;
    if (this.#write.isFull) {
      this.#write.replaceLinks(time, linkStep(this.#oldBefore, old), linkStep(this.#before, old));
      await this.#commit(this.#stored);
      this.#oldBefore = this.#before;
    }
    const read = await this.#read(old);
    // What the oldest versions are called may rest on content that retention has removed.
    const change =
      this.#lived || (missing && !oldChange)
        ? await this.#timeline.change(this.#before, read, this.#lived, missing || oldChange !== undefined)
        : oldChange;
    const spared = (!change && (wasChange || (sparesChanges && oldChange !== undefined))) || undefined;
    const entry = { ...read, version: { ...read.version, change, wasChange: spared } };
    this.#write.replaceLinks(time, linkStep(this.#oldBefore, old), linkStep(this.#before, entry), afresh);
    if (read !== old || change !== oldChange || afresh || missing) this.#write.replaceVersion(oldChange, entry.version);
    if (afresh && read !== old && entry.version.digest !== this.#before?.version.digest)
      this.#write.listBody(entry.version);
    [this.#oldBefore, this.#before] = [old, entry];
    if (isSuccess(entry.version.status)) this.#lived = entry.version;
  }

  /** A version whose body is lost stays as it was last read. */
  async #read(old: Entry): Promise<Entry> {
    const { rules, afresh, recent, failures } = this.#options;
    const { time, type, status, digest, location, analyser } = old.version;
    if (!afresh && analyser === analyserName(rules)) return old;
    const body = await old.body();
    if (!body) {
      failures.add(this.#key, 'read', new LostBody(this.#key, time));
      return old;
    }
    const source = { url: urlOf(this.#key), type, body };
    const { text, version, outlinks } = await entryOf(source, time, { status, digest, location }, rules);
    recent.keep(this.#key, version, text);
    return { version, outlinks, body: old.body };
  }

  async #outage(time: number, visit: Visit, failures: number): Promise<void> {
    const kind = outageOf(visit, failures);
    if (!kind) return;
    this.#outages.removeChange(time, 'outage', kind);
    this.#outages.addChange(time, 'outage', { kind, status: visit.status, message: visit.message });
    if (this.#outages.isFull) await this.#commitOutages();
  }

  async #commitOutages(): Promise<void> {
    if (!this.#outages.isEmpty) this.#stored = await this.#outages.commit(this.#stored, this.#stored);
    this.#outages = new PageWrite(this.#tables, this.#key);
  }

  async #commit(summary: PageSummary | undefined): Promise<void> {
    this.#stored = await this.#write.commit(this.#stored, summary, { afresh: this.#afresh });
    [this.#write, this.#afresh] = [new PageWrite(this.#tables, this.#key), undefined];
    this.#options.failures.signal?.throwIfAborted();
  }
}

/** Resolves to the page's number of versions. */
export function rederive(tables: Tables, key: string, options: Rederiving): Promise<number> {
  return new Rederivation(tables, key, options).run();
}
