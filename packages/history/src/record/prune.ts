// Removes part of a page's history in batches of a bounded size. The page is consistent after every batch, so an
// interrupted run can be run again.
import type { PageSummary, Visit } from '../schema/model.ts';
import { hostKey } from '../schema/tables.ts';
import { momentsOf } from './moments.ts';
import { type Entry, WritePlanner } from './page-write.ts';
import { readPng, screenshotAt } from './screenshots.ts';
import { wasEverDrawn } from './sources.ts';
import type { Store } from './store.ts';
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
  readonly #store: Store;
  readonly #key: string;
  readonly #pruning: Pruning;
  #summary: PageSummary | undefined;
  #plan: WritePlanner;
  /** The version whose visits are being read. If it is to be removed, that happens after them, with its own visit. */
  #current: { readonly entry: Entry; readonly visit: Visit | undefined } | undefined;
  /** The version that the current one is stored as a difference from, and the one that will come before it. */
  #base: Entry | undefined;
  #kept: Entry | undefined;

  constructor(store: Store, key: string, summary: PageSummary, pruning: Pruning) {
    this.#store = store;
    this.#key = key;
    this.#pruning = pruning;
    this.#summary = summary;
    this.#plan = new WritePlanner(key);
  }

  async run(): Promise<void> {
    const { since, before, dropped = [] } = this.#pruning;
    const timeline = new Timeline(this.#store.tables, this.#key, {});
    const last = [...dropped].reduce((a, b) => Math.max(a, b), before - 1);
    const erases = since === undefined && before === Infinity;
    const wasDrawn = await wasEverDrawn(this.#store.tables, this.#key);
    if (wasDrawn && !erases) await this.#pruneScreenshots();
    let afterFailure = true;
    for await (const { time, version, visit } of momentsOf(this.#store.tables.pages, this.#key)) {
      if (version) {
        await this.#leaveVersion();
        this.#current = { entry: await timeline.entry(version), visit };
      }
      if (this.#plan.isFull) await this.#commit();
      // A page that answers again is reported as back only after the failures that come before it.
      if (visit && (afterFailure || !visit.state) && (this.#isCut(time) || time === before))
        await this.#removeOutage(time);
      afterFailure = !visit?.state;
      if (version && time > last) break;
      if (visit && !version) this.#passVisit(time, visit);
    }
    await this.#leaveVersion();
    if (wasDrawn && erases) this.#plan.removeDrawings();
    await this.#commit(erases);
  }

  /** The screenshot that the first remaining version shares with earlier ones moves to that version's time. */
  async #pruneScreenshots(): Promise<void> {
    const [{ tables }, key, { since, before }] = [this.#store, this.#key, this.#pruning];
    const isBounded = before < Infinity;
    const shared = isBounded ? await screenshotAt(tables, key, before) : undefined;
    const png = shared && this.#isCut(shared.time) && (await readPng(tables, key, shared));
    if (png) this.#plan.putScreenshot(before, png);
    const times = { since, at: isBounded ? before - 1 : undefined };
    for await (const { timestamp } of tables.drawings.table.versions(key, 'screenshot', '', times)) {
      this.#plan.removeScreenshot(timestamp);
      if (this.#plan.isFull) await this.#commit();
    }
  }

  #isCut(time: number): boolean {
    const { since = -Infinity, before } = this.#pruning;
    return time >= since && time < before;
  }

  #isDropped(): boolean {
    return this.#current !== undefined && this.#pruning.dropped?.has(this.#current.entry.version.time) === true;
  }

  #passVisit(time: number, visit: Visit): void {
    if (this.#isCut(time)) this.#plan.removeVisit(time, visit);
    else if (visit.state && !visit.dropped && this.#isDropped()) this.#plan.putVisit(time, { ...visit, dropped: true });
  }

  async #removeOutage(time: number): Promise<void> {
    const outage = await this.#store.tables.changes.value(hostKey(this.#key), 'change', [time, this.#key, 'outage']);
    if (outage) this.#plan.removeChange(time, 'outage', outage.kind);
  }

  async #leaveVersion(): Promise<void> {
    if (!this.#current) return;
    const { entry, visit } = this.#current;
    const { time } = entry.version;
    if (visit) this.#passVisit(time, visit);
    if (this.#isCut(time) || this.#isDropped()) this.#plan.remove(this.#base, entry);
    else {
      await this.#rebase();
      this.#kept = entry;
    }
    [this.#base, this.#current] = [entry, undefined];
  }

  async #rebase(): Promise<void> {
    if (this.#current && this.#base !== this.#kept)
      await this.#plan.rebase(this.#base, this.#kept, this.#current.entry);
    this.#base = this.#kept;
  }

  async #commit(erased = false): Promise<void> {
    await this.#rebase();
    const old = this.#summary as PageSummary;
    const summary = erased ? undefined : { ...old, versions: old.versions + this.#plan.counts.versions };
    this.#summary = await this.#store.committer.commit(this.#plan.finish(old, summary));
    this.#plan = new WritePlanner(this.#key);
    this.#pruning.signal?.throwIfAborted();
  }
}

/**
 * Removes versions with their bodies, links and changes. Links to the page stay. Resolves to whether anything was stored
 * of it. With `since`, the summary still counts the removed visits until `rederive` has run.
 */
export async function prune(store: Store, key: string, pruning: Pruning): Promise<boolean> {
  const summary = await store.tables.pages.value(key, 'summary', '');
  if (summary) await new Pruner(store, key, summary, pruning).run();
  return summary !== undefined;
}
