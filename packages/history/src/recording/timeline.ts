import { urlOf } from '@webtable/engine/web';
import { analyse } from '../analysis/analyse.ts';
import { analyserName, type Rules } from '../analysis/rules.ts';
import {
  type ChangeKind,
  isAsset,
  isGone,
  isSuccess,
  NO_OUTLINKS,
  sameState,
  type Version,
  type Visit,
} from '../model.ts';
import { bodyAt, type Tables } from '../tables.ts';
import type { Entry, PageWrite } from './page-write.ts';

/** One page's stored versions, and how a new one fits among them. */
export class Timeline {
  readonly #pages: Tables['pages'];
  readonly #key: string;
  readonly #rules: Rules;

  constructor({ pages }: Tables, key: string, rules: Rules) {
    this.#pages = pages;
    this.#key = key;
    this.#rules = rules;
  }

  /** The version in force at a time. */
  async at(time: number): Promise<Entry | undefined> {
    const version = await this.#pages.version(this.#key, 'version', '', { at: time });
    return version && this.#entry({ ...version.value, time: version.timestamp });
  }

  /** The versions after a time, oldest first. */
  async *after(time: number): AsyncGenerator<Entry> {
    for await (const { timestamp, value } of this.#pages.versions(this.#key, 'version', '', {
      since: time + 1,
      reverse: true,
    })) {
      yield await this.#entry({ ...value, time: timestamp });
    }
  }

  /**
   * Adds a version that differs from `before`, the one in force at its time, and returns it with its change.
   * If the page was visited later too, the next version is backdated to it, or `before` is split around it.
   */
  async insert(write: PageWrite, before: Entry | undefined, entry: Entry, late: boolean): Promise<Entry> {
    const { time } = entry.version;
    const wanted = [entry];
    const next = late ? await this.#nextAnswer(time) : undefined;
    if (next && before && sameState(next.visit.state, before.version)) wanted.push(retimed(before, next.time));
    if (next) {
      let previous = before;
      for await (const old of this.after(time)) {
        write.remove(previous, old);
        if (old.version.time === next.time && sameState(old.version, entry.version)) wanted[0] = retimed(old, time);
        else wanted.push(old);
        // What a version is called depends on the one before it, and on the last one that had content.
        if (isSuccess(old.version.status) || !isSuccess(entry.version.status)) break;
        previous = old;
      }
    }
    let [previous, lived] = [before, await this.#lastContent(before)];
    for (const [index, each] of wanted.entries()) {
      const named = { ...each, version: { ...each.version, change: await this.change(previous, each, lived) } };
      await write.add(previous, named);
      wanted[index] = named;
      previous = named;
      if (isSuccess(each.version.status)) lived = each.version;
    }
    return wanted[0] as Entry;
  }

  async #entry(version: Version): Promise<Entry> {
    return {
      version,
      outlinks: (await this.#pages.value(this.#key, 'outlinks', '', { at: version.time })) ?? NO_OUTLINKS,
      body: () => bodyAt(this.#pages, this.#key, version.time),
    };
  }

  async #nextAnswer(time: number): Promise<{ time: number; visit: Visit } | undefined> {
    for await (const { timestamp, value } of this.#pages.versions(this.#key, 'visit', '', {
      since: time + 1,
      reverse: true,
    })) {
      if (value.state) return { time: timestamp, visit: value };
    }
    return undefined;
  }

  /** The newest version up to `entry` that was neither a redirect nor gone. */
  async #lastContent(entry: Entry | undefined): Promise<Omit<Version, 'time'> | undefined> {
    if (!entry || isSuccess(entry.version.status)) return entry?.version;
    for await (const { value } of this.#pages.versions(this.#key, 'version', '', { at: entry.version.time })) {
      if (isSuccess(value.status)) return value;
    }
    return undefined;
  }

  /** How `after` differs from `before`, given the last version up to that one which had content. */
  async change(
    before: Entry | undefined,
    after: Entry,
    lived: Omit<Version, 'time'> | undefined,
  ): Promise<ChangeKind | undefined> {
    const [old, now] = [before?.version, after.version];
    const content = isSuccess(now.status) ? now : lived;
    if (content && isAsset(content)) return undefined;
    if (isGone(now.status)) return old && !isGone(old.status) ? 'gone' : undefined;
    if (!before || !old || (isGone(old.status) && !lived)) return 'new';
    if (!isSuccess(now.status))
      return isSuccess(old.status) || isGone(old.status) || old.location !== now.location ? 'moved' : undefined;
    if (!isSuccess(old.status)) return lived ? 'back' : 'changed';
    return (await this.#fingerprint(before)) === (await this.#fingerprint(after)) ? undefined : 'changed';
  }

  /** Under today's analyser and rules, whichever it was stored with. */
  async #fingerprint({ version: { analyser, fingerprint, type }, body }: Entry): Promise<string> {
    if (analyser === analyserName(this.#rules)) return fingerprint;
    return (await analyse({ url: urlOf(this.#key), type, body: await body() }, this.#rules)).fingerprint;
  }
}

function retimed(entry: Entry, time: number): Entry {
  return { ...entry, version: { ...entry.version, time } };
}
