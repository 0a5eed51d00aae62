// Removes part of a page's history in batches of a bounded size. After each of them the page is whole, with less of its
// past, so work that is cut off goes on when it is asked for again.
import type { PageSummary, Visit } from '../model.ts';
import { hostKey, type Tables } from '../tables.ts';
import { momentsOf } from './moments.ts';
import { type Entry, PageWrite } from './page-write.ts';
import { Timeline } from './timeline.ts';

export interface Pruning {
  /** The versions and visits from `since`, and before `before`, go. */
  readonly since?: number;
  readonly before: number;
  /** The times of other versions that go. Their visits stay, marked as `dropped`. */
  readonly dropped?: ReadonlySet<number>;
  readonly signal?: AbortSignal;
}

class Pruner {
  readonly #tables: Tables;
  readonly #key: string;
  readonly #pruning: Pruning;
  #summary: PageSummary | undefined;
  #write: PageWrite;
  /** The version whose visits are being passed. It goes after them, together with its own visit. */
  #current: { readonly entry: Entry; readonly visit: Visit | undefined } | undefined;
  /** The version that the current one is stored as a difference from, and the one that will come before it. */
  #base: Entry | undefined;
  #kept: Entry | undefined;

  constructor(tables: Tables, key: string, summary: PageSummary, pruning: Pruning) {
    this.#tables = tables;
    this.#key = key;
    this.#pruning = pruning;
    this.#summary = summary;
    this.#write = new PageWrite(tables, key);
  }

  async run(): Promise<void> {
    const { since, before, dropped = [] } = this.#pruning;
    const timeline = new Timeline(this.#tables, this.#key, {});
    const last = [...dropped].reduce((a, b) => Math.max(a, b), before - 1);
    let afterFailure = true;
    for await (const { time, version, visit } of momentsOf(this.#tables.pages, this.#key)) {
      if (version) {
        await this.#leaveVersion();
        this.#current = { entry: await timeline.entry(version), visit };
      }
      if (this.#write.isFull) await this.#commit();
      // A page that answers again is reported as back only after the failures that come before it.
      if (visit && (afterFailure || !visit.state) && (this.#isCut(time) || time === before))
        await this.#removeOutage(time);
      afterFailure = !visit?.state;
      if (version && time > last) break;
      if (visit && !version) this.#passVisit(time, visit);
    }
    await this.#leaveVersion();
    await this.#commit(since === undefined && before === Infinity);
  }

  #isCut(time: number): boolean {
    const { since = -Infinity, before } = this.#pruning;
    return time >= since && time < before;
  }

  #isDropped(): boolean {
    return this.#current !== undefined && this.#pruning.dropped?.has(this.#current.entry.version.time) === true;
  }

  #passVisit(time: number, visit: Visit): void {
    if (this.#isCut(time)) this.#write.removeVisit(time, visit);
    else if (visit.state && !visit.dropped && this.#isDropped())
      this.#write.putVisit(time, { ...visit, dropped: true });
  }

  async #removeOutage(time: number): Promise<void> {
    const outage = await this.#tables.changes.value(hostKey(this.#key), 'change', [time, this.#key, 'outage']);
    if (outage) this.#write.removeChange(time, 'outage', outage.kind);
  }

  async #leaveVersion(): Promise<void> {
    if (!this.#current) return;
    const { entry, visit } = this.#current;
    const { time } = entry.version;
    if (visit) this.#passVisit(time, visit);
    if (this.#isCut(time) || this.#isDropped()) this.#write.remove(this.#base, entry);
    else {
      await this.#rebase();
      this.#kept = entry;
    }
    [this.#base, this.#current] = [entry, undefined];
  }

  async #rebase(): Promise<void> {
    if (this.#current && this.#base !== this.#kept)
      await this.#write.rebase(this.#base, this.#kept, this.#current.entry);
    this.#base = this.#kept;
  }

  async #commit(erased = false): Promise<void> {
    await this.#rebase();
    const [write, old] = [this.#write, this.#summary as PageSummary];
    this.#summary = await write.commit(
      old,
      erased ? undefined : { ...old, versions: old.versions + write.versionsAdded },
    );
    this.#write = new PageWrite(this.#tables, this.#key);
    this.#pruning.signal?.throwIfAborted();
  }
}

/**
 * Removes versions with their bodies, links and changes. Links to the page stay. Resolves to whether anything was stored
 * of it. With `since`, the summary still tells of the visits that went, until the page is derived again.
 */
export async function prune(tables: Tables, key: string, pruning: Pruning): Promise<boolean> {
  const summary = await tables.pages.value(key, 'summary', '');
  if (summary) await new Pruner(tables, key, summary, pruning).run();
  return summary !== undefined;
}
