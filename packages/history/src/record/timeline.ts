import { analyse, analyserName, NO_OUTLINKS, type Rules } from '@webtable/content';
import { isGone, isSuccess } from '@webtable/content/http';
import type { Listing } from '@webtable/engine';
import { urlOf } from '@webtable/engine/web';
import { type ChangeKind, isAsset, sameState, type Version, type Visit, withTime } from '../schema/model.ts';
import type { Tables } from '../schema/tables.ts';
import { readBody } from './bodies.ts';
import type { Entry, WritePlanner } from './page-write.ts';

const NO_RULES = analyserName({});

/** One page's stored versions, and how a new one fits among them. */
export class Timeline {
  readonly #tables: Tables;
  readonly #pages: Tables['pages'];
  readonly #key: string;
  readonly #rules: Rules;

  constructor(tables: Tables, key: string, rules: Rules) {
    this.#tables = tables;
    this.#pages = tables.pages;
    this.#key = key;
    this.#rules = rules;
  }

  /** The version in force at a time. */
  async at(time: number): Promise<Entry | undefined> {
    const version = await this.#pages.version(this.#key, 'version', '', { at: time });
    return version && this.entry(withTime(version));
  }

  async entry(version: Version): Promise<Entry> {
    return {
      version,
      outlinks: (await this.#pages.value(this.#key, 'outlinks', '', { at: version.time })) ?? NO_OUTLINKS,
      fields: version.analyser === NO_RULES ? undefined : await this.#fieldsAt(version.time),
      body: () => readBody(this.#tables, this.#key, version),
    };
  }

  async #fieldsAt(at: number): Promise<Entry['fields']> {
    const row = await (await this.#tables.fields.find())?.get(this.#key, { at });
    const present = row?.columns('field').flatMap(({ qualifier, value }) => (value ? [[qualifier, value.text]] : []));
    return present && Object.fromEntries(present);
  }

  /** The version with which a body is stored: the first of those in a row that share it. */
  async firstWithBody(version: Version): Promise<Version> {
    let first = version;
    for await (const { timestamp, value } of this.#pages.versions(this.#key, 'version', '', { at: version.time - 1 })) {
      if (value.digest !== version.digest) break;
      first = { ...value, time: timestamp };
    }
    return first;
  }

  /**
   * Adds a version that differs from `before`, the one in force at its time, and returns it with its change.
   * If the page was also visited later, the next version may now start earlier, or `before` may come back after it.
   */
  async insert(plan: WritePlanner, before: Entry | undefined, entry: Entry, late: boolean): Promise<Entry> {
    const { time } = entry.version;
    const wanted = [entry];
    const next = late ? await this.#nextAnswer(time) : undefined;
    const [following] = next ? await this.#after(time, 1).toArray() : [];
    const old = following && (await this.entry(following));
    const adjoins = old !== undefined && old.version.time === next?.time;
    if (next && before && !adjoins && sameState(next.visit.state, before.version))
      wanted.push(retimed(before, next.time));
    if (old) plan.remove(before, old);
    if (adjoins && sameState(old.version, entry.version)) wanted[0] = { ...retimed(old, time), body: entry.body };
    else if (old) wanted.push(old);

    let [previous, lastContent] = [before, await this.#lastContent(before)];
    const name = async (each: Entry): Promise<Entry> => {
      previous = { ...each, version: { ...each.version, change: await this.change(previous, each, lastContent) } };
      if (isSuccess(each.version.status)) lastContent = each.version;
      return previous;
    };
    for (const [index, each] of wanted.entries()) {
      const base = previous;
      wanted[index] = await name(each);
      await plan.add(base, wanted[index]);
    }
    // A version's kind of change depends on the last version with content. So the new one may alter the kinds of those
    // after it, up to the next with content.
    if (old && isSuccess(entry.version.status) && !isSuccess(old.version.status)) {
      for await (const version of this.#after(old.version.time)) {
        const named = await name(await this.entry(version));
        if (named.version.change !== version.change) plan.replaceVersion(version.change, named.version);
        if (isSuccess(version.status)) break;
      }
    }
    return wanted[0] as Entry;
  }

  /** Oldest first. */
  #after(time: number, limit?: number): Listing<Version> {
    return this.#pages.versions(this.#key, 'version', '', { since: time + 1, reverse: true, limit }).map(withTime);
  }

  async #nextAnswer(time: number): Promise<{ time: number; visit: Visit } | undefined> {
    const later = this.#pages.versions(this.#key, 'visit', '', { since: time + 1, reverse: true });
    for await (const { timestamp, value } of later)
      if (value.state && !value.dropped) return { time: timestamp, visit: value };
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

  /**
   * How `after` differs from `before`, given the last version up to that one which had content. `inDoubt` is whether to
   * call it changed if a lost body keeps the two from being compared.
   */
  async change(
    before: Entry | undefined,
    after: Entry,
    lastContent: Omit<Version, 'time'> | undefined,
    inDoubt = true,
  ): Promise<ChangeKind | undefined> {
    const [old, now] = [before?.version, after.version];
    const content = isSuccess(now.status) ? now : lastContent;
    if (content && isAsset(content)) return undefined;
    if (isGone(now.status)) return old && !isGone(old.status) ? 'gone' : undefined;
    if (!before || !old || (isGone(old.status) && !lastContent)) return 'new';
    if (!isSuccess(now.status))
      return isSuccess(old.status) || isGone(old.status) || old.location !== now.location ? 'moved' : undefined;
    if (!isSuccess(old.status)) return lastContent ? 'back' : 'changed';
    const [one, other] = [await this.#fingerprint(before), await this.#fingerprint(after)];
    return (one && other ? one !== other : inDoubt && old.digest !== now.digest) ? 'changed' : undefined;
  }

  /** Under today's analyser and rules, whichever it was stored with. Undefined if that needs a body that is lost. */
  async #fingerprint({ version: { analyser, fingerprint, type }, body: read }: Entry): Promise<string | undefined> {
    if (analyser === analyserName(this.#rules)) return fingerprint;
    const body = await read();
    return body && (await analyse({ url: urlOf(this.#key), type, body }, this.#rules)).fingerprint;
  }
}

function retimed(entry: Entry, time: number): Entry {
  return { ...entry, version: { ...entry.version, time } };
}
